import type { Finding } from '../../../../core/inspection.js';
import { clip } from '../../../../support/text.js';
import type { Trial } from '../../../inspector.js';
import { hasBlankName } from '../../config/bare-definitions.js';
import { agentsIn, type Definition, hasNameAndDescription } from '../../config/definitions.js';
import { agentNameIn, definitionsBySession, hidingSetting } from '../../inspect/definitions.js';
import { agentEntry, listIn, toolAndMessageText } from '../../inspect/observed.js';
import type { ClaudeRule } from '../rule.js';
import { cutTexts, findingOn, openWithFrontMatter } from './front-matter.js';

/** An agent that is not loaded, is shadowed by another of its name, or loses a part of its description. */
export const agents: ClaudeRule = {
  codes: ['not-loaded', 'shadowed', 'description-cut'],
  check: (survey, trials) => ({
    findings: definitionsBySession(survey, trials).flatMap(({ checked, trial }) => {
      const unhidden = agentsIn(checked).filter((agent) => !hidingSetting(agent, survey));
      return listIn(trial, 'agents') ? checkAgents(unhidden, trial) : [];
    }),
  }),
};

function checkAgents(all: Definition[], trial: Trial): Finding[] {
  const request = toolAndMessageText(trial);
  const isDescribed = ({ values }: Definition, name: string) => {
    const [start] = String(values.description)
      .trim()
      .split(/[\n<\\]/);
    return request.includes(`- ${name}: ${start}`);
  };
  return all.flatMap((agent) => {
    const name = agentNameIn(agent, trial);
    if (name === undefined) return hasBlankName(agent.text) ? [] : notLoaded(agent, trial);
    const rival = all.find(
      (other) => other.file !== agent.file && agentNameIn(other, trial) === name && isDescribed(other, name),
    );
    if (rival && !isDescribed(agent, name))
      return {
        ...findingOn(agent, 'shadowed', 'name'),
        message: `The agent ${name} is shadowed by ${rival.file}.`,
        evidence: `The model is told "${clip(String(rival.values.description), 80)}", which is the other file's description.`,
        fix: 'Rename one of the two.',
      };
    const entry = agentEntry(request, name);
    return entry ? cutTexts(agent, name, entry.description) : [];
  });
}

function notLoaded(agent: Definition, trial: Trial): Finding {
  const lacking = ['name', 'description'].filter((key) => !agent.values[key]);
  return {
    ...findingOn(agent, 'not-loaded', 'name'),
    message: 'The agent is not loaded.',
    evidence: `The session's agents don't include ${agent.names[0]}.`,
    fix:
      lacking.length > 0 && !hasNameAndDescription(agent.text)
        ? `Give it a ${lacking.join(' and a ')} in its front matter.`
        : 'Open the file with ---, and keep the front matter valid YAML.',
    ...(lacking.length === 0 && openWithFrontMatter(agent)),
    ...refusalOf(agent, trial),
  };
}

/** Claude Code refuses an agent with valid front matter if a hook that may be a guard can't be loaded, and says why. */
function refusalOf({ names }: Definition, { evidence }: Trial): Pick<Finding, 'evidence' | 'fix'> | undefined {
  const refusals = [...(evidence.log ?? '').matchAll(/\[ERROR\] Agent '(.*?)': (.*hook.*)/g)];
  const why = refusals.find(([, name = '']) => names.includes(name))?.[2];
  if (why === undefined) return undefined;
  return {
    evidence: `Claude Code logged: ${clip(why, 400)}`,
    fix: 'Write its hooks under the top-level key hooks, as in settings.json. Rename a key "hooks" inside any other key.',
  };
}
