import type { Row } from '../../../../core/row.js';
import { filterMap, type JsonObject, unique } from '../../../../support/json.js';
import type { Trials } from '../../../inspector.js';
import { agentsIn, type Definition, skillsNamedBy } from '../../config/definitions.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { isUserOnly, skillsIn } from '../../inspect/definitions.js';
import { experiment } from '../../inspect/experiment.js';
import { answersTo } from '../rule.js';

// One session starts a stand-in for each agent, with its tools and model and none of its hooks, servers or skills.

const limitingKeys = ['tools', 'disallowedTools', 'model'];
const limitsOf = ({ values }: Definition): string =>
  JSON.stringify(filterMap(values, (key) => limitingKeys.includes(key)));

/** Agents that have the same limits get the same tools, so one stand-in is started for them all. */
const distinctLimits = (agents: Definition[]): string[] => unique(agents.map(limitsOf));

const markerOf = (index: number): string => `AGENT-${index}-BRIEF`;

/** Makes a function that gives the prefix of the facts about an agent's stand-in. */
export function childNamer(agents: Definition[]): (agent: Definition) => string {
  const kinds = distinctLimits(agents);
  return (agent) => `child.${markerOf(kinds.indexOf(limitsOf(agent)))}`;
}

/** The keys that may keep a skill from an agent that names it, each with a stand-in's value. */
const barringKeys: JsonObject = { 'disable-model-invocation': true, paths: ['*.probe'] };

/** The key that may keep a named skill from an agent, if every skill of that name has one. */
export function barringKeyOf(name: string, definitions: Definition[]): string | undefined {
  const keys = skillsIn(definitions)
    .filter(({ names }) => answersTo(names, name))
    .map((skill) => (isUserOnly(skill) ? 'disable-model-invocation' : skill.values.paths ? 'paths' : undefined));
  return keys.every(Boolean) ? keys[0] : undefined;
}

/** Whether this release starts an agent without a skill that has the key. */
export const isBarred = (key: string, trials: Trials): boolean =>
  Boolean(trials.get('agents')?.evidence.log?.includes(`Skill 'probe-${key}' specified in frontmatter was not found`));

export function markdownWith(values: JsonObject) {
  const lines = Object.entries(values).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
  return { text: `---\n${lines.join('')}---\nAnswer.\n` };
}

export function agentRows({ definitions }: ClaudeSurvey): Row[] {
  const agents = agentsIn(definitions);
  if (agents.length === 0) return [];
  const keys = unique(agents.flatMap(skillsNamedBy).flatMap((name) => barringKeyOf(name, definitions) ?? []));
  const standIns: JsonObject[] = [
    ...distinctLimits(agents).map((limits) => JSON.parse(limits)),
    ...(keys.length > 0 ? [{ skills: keys.map((key) => `probe-${key}`) }] : []),
  ];
  const description = 'A stand-in.';
  const calls = standIns.map((_values, index) => ({
    tool: 'Agent',
    input: { subagent_type: `agent-${index}`, description: 'Start', prompt: markerOf(index), run_in_background: false },
  }));
  const files: Row['files'] = {};
  for (const [index, values] of standIns.entries())
    files[`workspace/.claude/agents/${index}.md`] = markdownWith({ name: `agent-${index}`, description, ...values });
  for (const key of keys)
    files[`workspace/.claude/skills/probe-${key}/SKILL.md`] = markdownWith({
      description,
      [key]: barringKeys[key] ?? null,
    });
  const children = Object.fromEntries(standIns.map((_values, index) => [markerOf(index), []]));
  return [experiment('agents', { files, script: [calls], children })];
}
