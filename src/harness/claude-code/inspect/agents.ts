import { factOf, listOf } from '../../../core/fact.js';
import { filterMap } from '../../../support/json.js';
import { clip, slipOf } from '../../../support/text.js';
import type { Finding, InspectionJob, Item, Trial } from '../../inspector.js';
import { attempt, experiment } from './ask.js';
import { isOwn, toolsInList } from './declared.js';
import type { Definition, Survey } from './survey.js';
import type { Vocabulary } from './vocabulary.js';

/** Both keys on neighbouring lines near the top, with no --- or with a heading above them. */
const hasStrayKeys = (text: string): boolean =>
  /^name: .*\r?\ndescription: /m.test(text.split(/```|~~~/)[0]?.slice(0, 300) ?? '');

/** A Markdown file with neither key is a note that lies beside the agents. */
export const agentsIn = (definitions: Definition[]): Definition[] =>
  definitions.filter(
    ({ kind, values, plugin, text }) =>
      kind === 'agent' && (plugin || 'name' in values || 'description' in values || hasStrayKeys(text)),
  );

export const toolsNamedByAgents = ({ definitions }: Survey): string[] =>
  agentsIn(definitions).flatMap(({ values }) => [...toolsInList(values.tools), ...toolsInList(values.disallowedTools)]);

const limitingKeys = ['tools', 'disallowedTools', 'model'];
const limitsOf = ({ values }: Definition) => filterMap(values, (key) => limitingKeys.includes(key));

/** Agents that have the same limits get the same tools, so one stand-in is started for them all. */
const kindsOf = (agents: Definition[]): string[] => [
  ...new Set(agents.map((agent) => JSON.stringify(limitsOf(agent)))),
];

/** Starts a stand-in for each agent, with its tools and model and none of its hooks, servers or skills. */
export function startAgents({ definitions }: Survey, job: InspectionJob): Promise<Trial | undefined> {
  const kinds = kindsOf(agentsIn(definitions).filter(isOwn));
  if (kinds.length === 0) return Promise.resolve(undefined);
  const matterOf = (limits: string, index: number) =>
    Object.entries({ name: `agent-${index}`, description: 'A stand-in.', ...JSON.parse(limits) }).map(
      ([key, value]) => `${key}: ${JSON.stringify(value)}\n`,
    );
  const calls = kinds.map((_limits, index) => ({
    tool: 'Agent',
    input: { subagent_type: `agent-${index}`, description: 'Start', prompt: markerOf(index), run_in_background: false },
  }));
  return attempt(
    job,
    experiment('agents', {
      files: Object.fromEntries(
        kinds.map((limits, index) => [
          `workspace/.claude/agents/${index}.md`,
          { text: `---\n${matterOf(limits, index).join('')}---\nAnswer.\n` },
        ]),
      ),
      script: [calls],
      children: Object.fromEntries(kinds.map((_limits, index) => [markerOf(index), []])),
    }),
  );
}

const markerOf = (index: number): string => `AGENT-${index}-BRIEF`;

const nameIn = ({ names }: Definition, { observation }: Trial): string | undefined =>
  names.find((name) => listOf(observation.facts, 'agents')?.includes(name));

/** Whether each agent is loaded, and which of two with one name is. */
export function checkAgentsLoad(definitions: Definition[], trial: Trial): Finding[] {
  const agents = agentsIn(definitions);
  if (factOf(trial.observation.facts, 'agents') === null) return [];
  const sent = trial.evidence.main[0];
  const request = sent
    ? [
        ...sent.tools.flatMap((tool) => tool.texts()),
        ...sent.messages.flatMap(({ parts }) => parts.flatMap((part) => (part.kind === 'text' ? part.text : []))),
      ].join('\n')
    : '';
  const isDescribed = (agent: Definition, name: string) =>
    request.includes(
      `- ${name}: ${
        String(agent.values.description)
          .trim()
          .split(/[\n<\\]/)[0]
      }`,
    );
  return agents.filter(isOwn).flatMap((agent): Finding[] => {
    const { file, lineOf, names, values } = agent;
    const name = nameIn(agent, trial);
    const where = { file, line: lineOf('name'), subject: names[0] };
    if (name === undefined) {
      const lacking = ['name', 'description'].filter((key) => !values[key]);
      const fix =
        lacking.length > 0 && !hasStrayKeys(agent.text)
          ? `Give it a ${lacking.join(' and a ')}.`
          : 'Open the file with ---, and keep the front matter valid YAML.';
      return [
        {
          ...where,
          code: 'not-loaded',
          message: 'The agent is not loaded.',
          evidence: `The session's agents don't include ${names[0]}.`,
          fix,
        },
      ];
    }
    const rival = agents.find(
      (other) => other.file !== file && nameIn(other, trial) === name && isDescribed(other, name),
    );
    if (!rival || isDescribed(agent, name)) return [];
    const evidence = `The model is told "${clip(String(rival.values.description), 80)}", which is the other file's description.`;
    return [
      {
        ...where,
        code: 'shadowed',
        message: `The agent ${name} is shadowed by ${rival.file}.`,
        evidence,
        fix: 'Rename one of the two.',
      },
    ];
  });
}

/** Whether each agent gets the tools and the model that it names. */
export function checkAgentLimits({ definitions }: Survey, started: Trial, { isUnknownTool }: Vocabulary): Finding[] {
  const agents = agentsIn(definitions).filter(isOwn);
  const kinds = kindsOf(agents);
  const { facts } = started.observation;
  const real = [...(listOf(facts, 'tools.available') ?? []), 'Glob', 'Grep'];
  return agents.flatMap(({ file, values, lineOf, names }, index) => {
    const child = `child.${markerOf(kinds.indexOf(JSON.stringify(limitsOf(agents[index] as Definition))))}`;
    const tools = listOf(facts, `${child}.tools.available`);
    const model = factOf(facts, `${child}.model`);
    const got = tools
      ? `Started, it got ${tools.length > 8 ? `${tools.length} tools` : tools.join(', ') || 'no tool'}.`
      : 'It could not be started.';
    const unknownIn = (key: string, effect: string): Finding[] => {
      const unknown = toolsInList(values[key]).filter(
        (name) => isUnknownTool?.(name) && !tools?.includes(name) && !/^none$/i.test(name),
      );
      if (unknown.length === 0) return [];
      const meant = unknown
        .flatMap((name) => (/^(shell|terminal|run)/i.test(name) ? 'Bash' : slipOf(name, real)) ?? [])
        .filter((tool) => !toolsInList(values[key]).includes(tool));
      const fix =
        meant.length > 0 ? `Did you mean ${meant.join(', ')}?` : 'Name a tool that this release has, or remove it.';
      const message = `The agent ${names[0]} names ${unknown.join(', ')} under ${key}, ${effect}.`;
      return [
        {
          code: 'agent-tool-unknown',
          file,
          line: lineOf(key),
          subject: unknown.join(),
          message,
          evidence: `${got} Asked, Claude Code knows no such tool.`,
          fix,
        },
      ];
    };
    const isPassedOn = typeof model === 'string' && model === values.model && !/claude/.test(model);
    return [
      ...unknownIn('tools', 'and gets no such tool'),
      ...unknownIn('disallowedTools', 'which takes nothing away'),
      ...(isPassedOn
        ? [
            {
              code: 'agent-model-unknown',
              file,
              line: lineOf('model'),
              subject: model,
              message: `The model "${model}" is no alias that Claude Code knows.`,
              evidence: `Started, the agent asked the API for the model "${model}".`,
              fix: 'Write haiku, sonnet, opus, inherit or a full model id.',
            },
          ]
        : []),
    ];
  });
}

export const agentItems = (
  definitions: Definition[],
  trial: Trial,
  findings: Finding[],
  bytesOf: (name: string) => number,
): Item[] =>
  agentsIn(definitions).map((agent) => {
    const name = nameIn(agent, trial);
    const isOffered =
      name !== undefined && findings.every(({ code, file }) => code !== 'shadowed' || file !== agent.file);
    return {
      kind: 'agent',
      name: name ?? agent.names[0],
      file: agent.file,
      state: isOffered ? 'offered' : 'ignored',
      bytes: isOffered ? bytesOf(name) : 0,
    };
  });
