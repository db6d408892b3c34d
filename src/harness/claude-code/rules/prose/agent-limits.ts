import { factOf, listOf } from '../../../../core/fact.js';
import type { Finding } from '../../../../core/inspection.js';
import type { Row } from '../../../../core/row.js';
import { filterMap } from '../../../../support/json.js';
import { slipOf } from '../../../../support/text.js';
import type { Rule, Trial } from '../../../inspector.js';
import { toolsInList } from '../../config/declared.js';
import { agentsIn, type Definition } from '../../config/definitions.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { couldNotAsk, experiment } from '../../inspect/experiment.js';
import { unknownToolTest, vocabularyRows } from '../../inspect/vocabulary.js';

/** Whether each agent gets the tools and the model that it names. */
export const agentLimits: Rule<ClaudeSurvey> = {
  codes: ['agent-tool-unknown', 'agent-model-unknown'],
  experiments: (survey, done) => [...standInRows(survey), ...vocabularyRows(survey, done)],
  check(survey, trials) {
    const [started, isUnknownTool] = [trials.get('agents'), unknownToolTest(survey, trials)];
    const namesTools = agentsIn(survey.definitions).some(({ values }) => values.tools || values.disallowedTools);
    const isUnanswered = trials.failureOf('agents') || (namesTools && !isUnknownTool);
    return {
      findings: started && checkLimits(survey, started, isUnknownTool),
      notChecked: isUnanswered ? [couldNotAsk("Agents' tools", trials)] : [],
    };
  },
};

const limitingKeys = ['tools', 'disallowedTools', 'model'];
const limitsOf = ({ values }: Definition) => filterMap(values, (key) => limitingKeys.includes(key));

/** Agents that have the same limits get the same tools, so one stand-in is started for them all. */
const kindsOf = (agents: Definition[]): string[] => [
  ...new Set(agents.map((agent) => JSON.stringify(limitsOf(agent)))),
];

/** Starts a stand-in for each agent, with its tools and model and none of its hooks, servers or skills. */
function standInRows({ definitions }: ClaudeSurvey): Row[] {
  const kinds = kindsOf(agentsIn(definitions));
  if (kinds.length === 0) return [];
  const matterOf = (limits: string, index: number) =>
    Object.entries({ name: `agent-${index}`, description: 'A stand-in.', ...JSON.parse(limits) }).map(
      ([key, value]) => `${key}: ${JSON.stringify(value)}\n`,
    );
  const calls = kinds.map((_limits, index) => ({
    tool: 'Agent',
    input: { subagent_type: `agent-${index}`, description: 'Start', prompt: markerOf(index), run_in_background: false },
  }));
  return [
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
  ];
}

const markerOf = (index: number): string => `AGENT-${index}-BRIEF`;

function checkLimits(
  { definitions }: ClaudeSurvey,
  started: Trial,
  isUnknownTool?: (name: string) => boolean,
): Finding[] {
  const agents = agentsIn(definitions);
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
              code: 'agent-model-unknown' as const,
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
