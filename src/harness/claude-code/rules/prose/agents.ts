import { factOf, listOf } from '../../../../core/fact.js';
import type { Finding } from '../../../../core/inspection.js';
import { clip } from '../../../../support/text.js';
import type { Rule, Trial } from '../../../inspector.js';
import { agentsIn, type Definition, hasStrayKeys } from '../../config/definitions.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { definitionsBySession, hidingSetting } from '../../inspect/definitions.js';

/** Whether each agent is loaded, and which of two with one name is. */
export const agents: Rule<ClaudeSurvey> = {
  codes: ['not-loaded', 'shadowed'],
  check: (survey, trials) => ({
    findings: definitionsBySession(survey, trials).flatMap(({ checked, trial }) =>
      checkAgents(
        checked.filter((agent) => !hidingSetting(agent, survey)),
        trial,
      ),
    ),
  }),
};

export const agentNameIn = ({ names }: Definition, { observation }: Trial): string | undefined =>
  names.find((name) => listOf(observation.facts, 'agents')?.includes(name));

function checkAgents(definitions: Definition[], trial: Trial): Finding[] {
  const all = agentsIn(definitions);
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
  return all.flatMap((agent): Finding[] => {
    const { file, lineOf, names, values } = agent;
    const name = agentNameIn(agent, trial);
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
    const rival = all.find(
      (other) => other.file !== file && agentNameIn(other, trial) === name && isDescribed(other, name),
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
