import { factOf } from '../../../../core/fact.js';
import type { Finding } from '../../../../core/inspection.js';
import { clip } from '../../../../support/text.js';
import type { Rule, Trial } from '../../../inspector.js';
import { hasBlankName } from '../../config/bare-definitions.js';
import { agentsIn, type Definition, hasStrayKeys } from '../../config/definitions.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { agentEntry, requestText } from '../../inspect/agent-entries.js';
import { agentNameIn, definitionsBySession, hidingSetting } from '../../inspect/definitions.js';
import { cutTexts, openWithFrontMatter } from './front-matter.js';

/** Whether each agent is loaded with its whole description, and which of two with one name is. */
export const agents: Rule<ClaudeSurvey> = {
  codes: ['not-loaded', 'shadowed', 'description-cut'],
  check: (survey, trials) => ({
    findings: definitionsBySession(survey, trials).flatMap(({ checked, trial }) =>
      checkAgents(
        checked.filter((agent) => !hidingSetting(agent, survey)),
        trial,
      ),
    ),
  }),
};

function checkAgents(definitions: Definition[], trial: Trial): Finding[] {
  const all = agentsIn(definitions);
  if (factOf(trial.observation.facts, 'agents') === null) return [];
  const request = requestText(trial);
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
      if (hasBlankName(agent.text)) return [];
      const lacking = ['name', 'description'].filter((key) => !values[key]);
      const fix =
        lacking.length > 0 && !hasStrayKeys(agent.text)
          ? `Give it a ${lacking.join(' and a ')} in its front matter.`
          : 'Open the file with ---, and keep the front matter valid YAML.';
      return [
        {
          ...where,
          code: 'not-loaded',
          message: 'The agent is not loaded.',
          evidence: `The session's agents don't include ${names[0]}.`,
          fix,
          ...(lacking.length === 0 && openWithFrontMatter(agent)),
          ...refusalOf(agent, trial),
        },
      ];
    }
    const rival = all.find(
      (other) => other.file !== file && agentNameIn(other, trial) === name && isDescribed(other, name),
    );
    if (!rival || isDescribed(agent, name)) {
      const entry = agentEntry(request, name);
      return entry ? cutTexts(agent, name, entry.description) : [];
    }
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

/** Claude Code refuses an agent with valid front matter if a hook that may be a guard can't be loaded, and says why. */
function refusalOf({ names }: Definition, { evidence }: Trial): Pick<Finding, 'evidence' | 'fix'> | undefined {
  const [, why] =
    [...(evidence.log ?? '').matchAll(/\[ERROR\] Agent '(.*?)': (.*hook.*)/g)]
      .map((match) => match.slice(1))
      .find(([name = '']) => names.includes(name)) ?? [];
  if (why === undefined) return undefined;
  return {
    evidence: `Claude Code logged: ${clip(why, 400)}`,
    fix: 'Write its hooks under the top-level key hooks, as in settings.json. Rename a key "hooks" inside any other key.',
  };
}
