import { type Facts, listOf, membersOf } from '../../../core/fact.js';
import { bookkeeping, type FactDefinition, type FactGroup, given, unsupported } from '../../../facts/definition.js';
import type { Session } from '../../../facts/session.js';
import { sum } from '../../../support/json.js';
import type { SkillCounts } from './debug-log.js';
import { loggedPluginErrors } from './plugin-log.js';
import { isTerminal, sourcesOf } from './sources.js';

const isBuiltIn = (plugin: string): boolean => /^(cc-plugin-|agents-md$)/.test(plugin);
const countOrZero = (all: Facts, name: string) => all[name] ?? 0;
const countUsersSkills = (all: Facts): number =>
  sum(membersOf(all, 'log.loaded.').map(([, count]) => Number(count ?? 0)));

const counted = (name: string, count: keyof SkillCounts, doc: string): FactDefinition => ({
  ...bookkeeping,
  name,
  type: 'number',
  doc,
  ...(name.startsWith('log.loaded.') && { usersPart: countOrZero }),
  derive: ({ evidence }) => sourcesOf(evidence).log.counts[count],
});

/** Only print mode has the init event. */
const fromInit =
  (list: 'skills' | 'plugins' | 'agents') =>
  ({ evidence }: Session) =>
    isTerminal(evidence) ? unsupported : sourcesOf(evidence).events[list];

export const facts: FactGroup = {
  title: "From Claude Code's events and debug log",
  harness: 'claude-code',
  notes: `Present, registered, offered, callable and delivered are different things. A report's "Loaded but not offered"
lists the registered skills that were not offered, and counts those that only the log's totals show. That count is a
lower bound, because the listing can hold commands that the log doesn't count.

From 2.1.277 on, Claude Code logs why it refuses a Skill call:

| Code | Cause |
| --- | --- |
| 1 | The name is empty |
| 2 | The skill is unknown, as a removed bundled skill is |
| 4 | It has \`disable-model-invocation\` |
| 5 | It is a built-in command |
| 7 | \`skillOverrides\` or \`disableBundledSkills\` turned it off |`,
  definitions: [
    {
      ...bookkeeping,
      name: 'skills.registered',
      usersPart: (all, name) => [
        countUsersSkills(all),
        ...(listOf(all, name) ?? []).filter((skill) => skill.includes(':') && !isBuiltIn(skill)),
      ],
      explainedBy: ['skills.offered'],
      type: 'list',
      doc: "The harness's own list of skills, `init.skills`",
      derive: fromInit('skills'),
    },
    {
      ...bookkeeping,
      name: 'plugins.loaded',
      usersPart: (all, name) => (listOf(all, name) ?? []).filter((plugin) => !isBuiltIn(plugin)),
      type: 'list',
      doc: 'Names of plugins, the built-in ones included',
      derive: fromInit('plugins'),
    },
    {
      ...bookkeeping,
      revision: 2,
      name: 'plugins.errors',
      usersPart: (all, name) => all[name] ?? [],
      type: 'list',
      doc: 'The kinds of error in loading them, from the init event and, for installed plugins, the log. `null` before 2.1.141',
      derive({ evidence }) {
        if (isTerminal(evidence)) return unsupported;
        const announced = sourcesOf(evidence).events.pluginErrors;
        return announced && [...announced, ...loggedPluginErrors(evidence).map(({ type }) => String(type))];
      },
    },
    {
      ...given,
      name: 'agents',
      wording: { noun: 'agent', verb: 'offers' },
      type: 'list',
      doc: 'Names of the agents that can be started',
      derive: fromInit('agents'),
    },
    {
      ...given,
      name: 'mcp.<server>',
      isConfigured: true,
      type: 'text',
      doc: 'Its status as the session starts',
      deriveMembers: ({ evidence }) => sourcesOf(evidence).events.servers,
    },
    counted('log.loaded.user', 'user', "The user's skills, from `Loaded N unique skills (…)`"),
    counted('log.loaded.project', 'project', "The project's, from the same line"),
    counted('log.loaded.managed', 'managed', 'The managed ones, from the same line'),
    {
      ...bookkeeping,
      name: 'log.loaded.plugin.<name>',
      usersPart: countOrZero,
      isConfigured: true,
      type: 'number',
      doc: 'From `Loaded N skills from plugin <name>`, summed',
      deriveMembers: ({ evidence }) => sourcesOf(evidence).log.perPlugin,
    },
    {
      ...counted('log.bundled', 'bundled', 'The bundled skills, from `getSkills returning`'),
      phrase: (count) => `${count} bundled loaded`,
    },
    counted('log.builtinPlugin', 'builtinPlugin', 'The skills of built-in plugins, from the same line'),
    {
      ...counted('log.sent', 'sent', "From the main thread's `Sending N skills`. `null` with no such line"),
      explainedBy: ['skills.offered'],
    },
  ],
};

export const countLoadedSkills = (all: Facts): number =>
  countUsersSkills(all) + Number(all['log.bundled'] ?? 0) + Number(all['log.builtinPlugin'] ?? 0);
