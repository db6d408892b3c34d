import type { Row } from '../../../../core/row.js';
import { filterMap, type JsonObject, unique } from '../../../../support/json.js';
import type { Trials } from '../../../inspector.js';
import { agentsIn, type Definition, isYes, skillsNamedBy } from '../../config/definitions.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { experiment } from '../../inspect/experiment.js';

// One session starts a stand-in for each agent, with its tools and model and none of its hooks, servers or skills.

const limitingKeys = ['tools', 'disallowedTools', 'model'];
const limitsOf = ({ values }: Definition): string =>
  JSON.stringify(filterMap(values, (key) => limitingKeys.includes(key)));

/** Agents that have the same limits get the same tools, so one stand-in is started for them all. */
const kindsOf = (agents: Definition[]): string[] => unique(agents.map(limitsOf));

const markerOf = (index: number): string => `AGENT-${index}-BRIEF`;

/** What the facts of an agent's stand-in start with. */
export function childNamer(agents: Definition[]): (agent: Definition) => string {
  const kinds = kindsOf(agents);
  return (agent) => `child.${markerOf(kinds.indexOf(limitsOf(agent)))}`;
}

/** An agent may name a skill without its plugin's or its folder's prefix. */
export const answersTo = (names: string[], written: string): boolean =>
  names.some((name) => `:${name}`.endsWith(`:${written}`));

/** The keys that may keep a skill from an agent that names it, each with a stand-in's value. */
const bars: JsonObject = { 'disable-model-invocation': true, paths: ['*.probe'] };

export function barOf(name: string, definitions: Definition[]): string | undefined {
  const keys = definitions
    .filter(({ kind, names }) => kind !== 'agent' && answersTo(names, name))
    .map(({ values }) =>
      isYes(values['disable-model-invocation']) ? 'disable-model-invocation' : values.paths ? 'paths' : undefined,
    );
  return keys.every(Boolean) ? keys[0] : undefined;
}

/** Whether this release starts an agent without a skill that has the key. */
export const isBarred = (key: string, trials: Trials): boolean =>
  Boolean(trials.get('agents')?.evidence.log?.includes(`Skill 'probe-${key}' specified in frontmatter was not found`));

export function fileWith(values: JsonObject) {
  const lines = Object.entries(values).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
  return { text: `---\n${lines.join('')}---\nAnswer.\n` };
}

export function agentRows({ definitions }: ClaudeSurvey): Row[] {
  const agents = agentsIn(definitions);
  if (agents.length === 0) return [];
  const keys = unique(agents.flatMap(skillsNamedBy).flatMap((name) => barOf(name, definitions) ?? []));
  const standIns: JsonObject[] = [
    ...kindsOf(agents).map((limits) => JSON.parse(limits)),
    ...(keys.length > 0 ? [{ skills: keys.map((key) => `probe-${key}`) }] : []),
  ];
  const description = 'A stand-in.';
  const calls = standIns.map((_values, index) => ({
    tool: 'Agent',
    input: { subagent_type: `agent-${index}`, description: 'Start', prompt: markerOf(index), run_in_background: false },
  }));
  return [
    experiment('agents', {
      files: Object.fromEntries([
        ...standIns.map((values, index) => [
          `workspace/.claude/agents/${index}.md`,
          fileWith({ name: `agent-${index}`, description, ...values }),
        ]),
        ...keys.map((key) => [
          `workspace/.claude/skills/probe-${key}/SKILL.md`,
          fileWith({ description, [key]: bars[key] ?? null }),
        ]),
      ]),
      script: [calls],
      children: Object.fromEntries(standIns.map((_values, index) => [markerOf(index), []])),
    }),
  ];
}
