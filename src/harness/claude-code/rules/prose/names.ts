import type { Finding } from '../../../../core/inspection.js';
import { unique } from '../../../../support/json.js';
import { isSlip, listSome } from '../../../../support/text.js';
import type { Trial, Trials } from '../../../inspector.js';
import { toRuleResult } from '../../../shared/findings.js';
import { replaceWord } from '../../../shared/prose/front-matter.js';
import { agentsIn, type Definition, skillsNamedBy } from '../../config/definitions.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import {
  agentNameIn,
  definedSkillNames,
  definitionsBySession,
  usableSkills,
  viewSkills,
} from '../../inspect/definitions.js';
import { listIn, skillNamesIn } from '../../inspect/observed.js';
import { answersTo, type ClaudeRule } from '../rule.js';
import { agentRows, barringKeyOf, isBarred } from './agent-stand-ins.js';
import { findingOn } from './front-matter.js';

/** A name under an agent's `skills` or a skill's `agent` that the session doesn't have. */
export const unknownNames: ClaudeRule = {
  codes: ['name-unknown'],
  experiments: agentRows,
  check: (survey, trials) =>
    toRuleResult(
      definitionsBySession(survey, trials).flatMap(({ checked, trial }) => [
        ...agentsIn(checked)
          .filter((agent) => agent.values.skills && agentNameIn(agent, trial) && trial.reading.skills !== null)
          .flatMap((agent) => [...checkNamedSkills(agent, survey, trial), ...findBarredSkills(agent, survey, trials)]),
        ...usableSkills(viewSkills(checked, trial)).map((skill) => checkNamedAgent(skill, survey, trial)),
      ]),
    ),
};

/** Only an interactive session has these agents. */
const interactiveAgents = ['claude-code-guide'];
/** What Copilot's prompt files write under `agent`. */
const copilotModes = ['agent', 'ask', 'edit', 'plan'];

const lastPart = (name: string): string => name.replace(/.*:/, '');

/** Like `onlySlipOf`, without regard to a plugin's prefix, a leading / or @, or a closing .md. */
function meantName(written: string, known: string[]): string | undefined {
  const plain = lastPart(written).replace(/^[/@]|\.md$/g, '');
  const [meant, second] = unique(known).filter((name) => isSlip(plain, lastPart(name)));
  return second === undefined ? meant : undefined;
}

/** Whether a name has the prefix of a plugin that is not among the inspected files. */
const isOfAbsentPlugin = (name: string, { plugins }: ClaudeSurvey): boolean =>
  name.includes(':') && plugins.every((plugin) => !name.startsWith(`${plugin.name}:`));

const homeAdvice = ({ home }: ClaudeSurvey): string => (home ? '' : ' If only your home has it, inspect with --home.');

function checkNamedSkills(agent: Definition, survey: ClaudeSurvey, trial: Trial): (Finding | string)[] {
  const { file, text, names, uninstalled = [] } = agent;
  const loaded = skillNamesIn(trial);
  const known = [...loaded, ...definedSkillNames(survey), ...survey.misplaced.map(({ name }) => name)];
  const mayBeElsewhere = (name: string) =>
    uninstalled.includes(name) ||
    isOfAbsentPlugin(name, survey) ||
    (!name.includes(':') && !meantName(name, loaded) && survey.absentPlugins.length > 0);
  const absent = skillsNamedBy(agent).filter((name) => !answersTo(known, name));
  const doubts = absent
    .filter(mayBeElsewhere)
    .map((name) => `The skill ${name}, which an agent names: it may be installed from elsewhere.`);
  const unknown = absent.filter((name) => !mayBeElsewhere(name));
  if (unknown.length === 0) return doubts;

  const meant = unknown.map((name) => meantName(name, loaded));
  const edits = unknown.flatMap(
    (name, index) => (meant[index] && replaceWord(file, text, 'skills', name, meant[index])) || [],
  );
  const isMended = edits.length === unknown.length;
  const finding: Finding = {
    ...findingOn(agent, 'name-unknown', 'skills', unknown.join()),
    message: `The agent ${names[0]} names ${listSome(unknown)} under skills, and starts without.`,
    evidence: "The session's skills and commands have no such name.",
    fix: isMended
      ? `Did you mean ${meant.join(', ')}?`
      : `Name a skill that the session has, or remove the name.${homeAdvice(survey)}`,
    cause: unknown.join(),
    ...(isMended && { edits }),
  };
  return [finding, ...doubts];
}

const findBarredSkills = (agent: Definition, survey: ClaudeSurvey, trials: Trials): Finding[] =>
  skillsNamedBy(agent).flatMap((name) => {
    const key = barringKeyOf(name, [...survey.definitions, ...survey.nestedSkills]);
    if (key === undefined || !isBarred(key, trials)) return [];
    return {
      ...findingOn(agent, 'name-unknown', 'skills', name),
      message: `The agent ${agent.names[0]} starts without the skill ${name}, because that skill sets ${key}.`,
      evidence: `Started with such a skill, a stand-in's was "not found".`,
      fix: `Remove ${key} from the skill, or have the agent read the skill's file.`,
      cause: name,
    };
  });

function checkNamedAgent(skill: Definition, survey: ClaudeSurvey, trial: Trial): Finding | string | undefined {
  const { kind, file, text, values, names } = skill;
  const loaded = listIn(trial, 'agents');
  const name = values.agent;
  const isForked = values.context === 'fork';
  if (typeof name !== 'string' || name === '' || !loaded) return undefined;
  if ([...loaded, ...interactiveAgents, ...(isForked ? [] : copilotModes)].includes(name)) return undefined;
  // An agent that is written and not loaded has a finding of its own, or belongs to another session.
  const written = agentsIn(survey.definitions).filter((agent) => agent.names.includes(name));
  const isMisplaced = survey.misplaced.some((other) => other.kind === 'agent' && other.name === lastPart(name));
  if (isMisplaced || written.some((agent) => !agentNameIn(agent, trial))) return undefined;
  if (isOfAbsentPlugin(name, survey))
    return `The agent ${name}, which a ${kind} names: its plugin is not among the inspected files.`;

  const meant = (written[0] && agentNameIn(written[0], trial)) ?? meantName(name, loaded);
  const fix = meant
    ? `Did you mean ${meant}?`
    : `Name an agent that the session has, or remove the key.${homeAdvice(survey)}`;
  return {
    ...findingOn(skill, 'name-unknown', 'agent', name),
    message: `The ${kind} ${names[0]} names the agent ${name}, and runs without that agent's prompt and limits.`,
    evidence: `The session's agents are ${listSome(loaded, 10)}.`,
    fix: isForked ? fix : `${fix} The key also needs context: fork.`,
    cause: name,
    ...(meant && isForked && { edits: replaceWord(file, text, 'agent', name, meant) }),
  };
}
