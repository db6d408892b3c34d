import { listOf } from '../../../../core/fact.js';
import type { Finding } from '../../../../core/inspection.js';
import { unique } from '../../../../support/json.js';
import { isSlip, listSome } from '../../../../support/text.js';
import type { Rule, RuleResult, Trial, Trials } from '../../../inspector.js';
import { replaceWord } from '../../../shared/prose/front-matter.js';
import { agentsIn, type Definition, skillsNamedBy } from '../../config/definitions.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { agentNameIn, definitionsBySession, viewSkills } from '../../inspect/definitions.js';
import { sourcesOf } from '../../read/sources.js';
import { agentRows, answersTo, barOf, isBarred } from './agent-stand-ins.js';

/** An agent's `skills` and a skill's `agent`, against what the session has. */
export const unknownNames: Rule<ClaudeSurvey> = {
  codes: ['name-unknown'],
  experiments: agentRows,
  check(survey, trials) {
    const results = definitionsBySession(survey, trials).flatMap(({ checked, trial }) => [
      ...agentsIn(checked)
        .filter((agent) => agent.values.skills && agentNameIn(agent, trial) && trial.reading.skills !== null)
        .flatMap((agent) => checkSkills(agent, survey, trial, trials)),
      ...viewSkills(checked, trial)
        .filter(({ name, definition }) => name ?? definition.values.paths)
        .map(({ definition }) => checkAgent(definition, survey, trial)),
    ]);
    return {
      findings: results.flatMap(({ findings = [] }) => findings),
      notChecked: results.flatMap(({ notChecked = [] }) => notChecked),
    };
  },
};

/** Only an interactive session has it. */
const interactiveAgents = ['claude-code-guide'];
/** What Copilot's prompt files write under `agent`. */
const copilotModes = ['agent', 'ask', 'edit', 'plan'];

const lastPart = (name: string): string => name.replace(/.*:/, '');

function onlySlip(written: string, known: string[]): string | undefined {
  const plain = lastPart(written).replace(/^[/@]|\.md$/g, '');
  const [meant, second] = unique(known).filter((name) => isSlip(plain, lastPart(name)));
  return second === undefined ? meant : undefined;
}

/** Whether a plugin that is not among the inspected files may have the name. */
function mayBeOfPlugin(name: string, meant: string | undefined, survey: ClaudeSurvey, byLastPart: boolean): boolean {
  if (!name.includes(':')) return byLastPart && meant === undefined && survey.absentPlugins.length > 0;
  return survey.plugins.every((plugin) => !name.startsWith(`${plugin.name}:`));
}

const homeAdvice = ({ home }: ClaudeSurvey): string => (home ? '' : ' If only your home has it, inspect with --home.');

function checkSkills(agent: Definition, survey: ClaudeSurvey, trial: Trial, trials: Trials): RuleResult[] {
  const { file, text, lineOf, names, uninstalled = [] } = agent;
  const skills = [...survey.definitions, ...survey.nestedSkills].filter(({ kind }) => kind !== 'agent');
  const loaded = [
    ...sourcesOf(trial.evidence).events.inventory.names,
    ...(trial.reading.skills ?? []).map(({ name }) => name),
  ];
  const known = [...loaded, ...skills.flatMap((skill) => skill.names), ...survey.strays.map(({ name }) => name)];
  const named = skillsNamedBy(agent);
  const absent = named
    .filter((name) => !answersTo(known, name))
    .map((name) => ({ name, meant: onlySlip(name, loaded) }));
  const doubted = absent.filter(
    ({ name, meant }) => uninstalled.includes(name) || mayBeOfPlugin(name, meant, survey, true),
  );
  const unknown = absent.filter((item) => !doubted.includes(item));
  const where = { code: 'name-unknown', file, line: lineOf('skills') } as const;
  const barred = named.flatMap((name): Finding | [] => {
    const key = barOf(name, skills);
    if (key === undefined || !isBarred(key, trials)) return [];
    return {
      ...where,
      subject: name,
      message: `The agent ${names[0]} starts without the skill ${name}, because that skill sets ${key}.`,
      evidence: `Started with such a skill, a stand-in's was "not found".`,
      fix: `Remove ${key} from the skill, or have the agent read the skill's file.`,
      cause: name,
    };
  });
  const subject = unknown.map(({ name }) => name).join();
  const edits = unknown.flatMap(({ name, meant }) => (meant && replaceWord(file, text, 'skills', name, meant)) || []);
  const isMended = edits.length === unknown.length;
  const finding: Finding = {
    ...where,
    subject,
    message: `The agent ${names[0]} names ${listSome(unknown.map(({ name }) => name))} under skills, and starts without.`,
    evidence: "The session's skills and commands have no such name.",
    fix: isMended
      ? `Did you mean ${unknown.map(({ meant }) => meant).join(', ')}?`
      : `Name a skill that the session has, or remove the name.${homeAdvice(survey)}`,
    cause: subject,
    ...(isMended && { edits }),
  };
  return [
    { findings: unknown.length > 0 ? [finding, ...barred] : barred },
    ...doubted.map(({ name }) => ({
      notChecked: [`The skill ${name}, which an agent names: it may be installed from elsewhere.`],
    })),
  ];
}

function checkAgent(skill: Definition, survey: ClaudeSurvey, trial: Trial): RuleResult {
  const { kind, file, text, values, lineOf, names } = skill;
  const loaded = listOf(trial.observation.facts, 'agents');
  const name = values.agent;
  const isForked = values.context === 'fork';
  if (typeof name !== 'string' || name === '' || !loaded || [...loaded, ...interactiveAgents].includes(name)) return {};
  // An agent that is written and not loaded has a finding of its own, or is another session's.
  const isWritten =
    agentsIn(survey.definitions).some((agent) => agent.names.includes(name) && !agentNameIn(agent, trial)) ||
    survey.strays.some((stray) => stray.kind === 'agent' && stray.name === lastPart(name));
  if (isWritten || (!isForked && copilotModes.includes(name))) return {};
  const byFile = agentsIn(survey.definitions).find((agent) => agent.names.includes(name));
  const meant = (byFile && agentNameIn(byFile, trial)) ?? onlySlip(name, loaded);
  if (mayBeOfPlugin(name, meant, survey, false))
    return { notChecked: [`The agent ${name}, which a ${kind} names: its plugin is not among the inspected files.`] };
  const finding: Finding = {
    code: 'name-unknown',
    file,
    line: lineOf('agent'),
    subject: name,
    message: `The ${kind} ${names[0]} names the agent ${name}, and runs without that agent's prompt and limits.`,
    evidence: `The session's agents are ${listSome(loaded, 10)}.`,
    fix:
      (meant
        ? `Did you mean ${meant}?`
        : `Name an agent that the session has, or remove the key.${homeAdvice(survey)}`) +
      (isForked ? '' : ' The key also needs context: fork.'),
    cause: name,
    ...(meant && isForked && { edits: replaceWord(file, text, 'agent', name, meant) }),
  };
  return { findings: [finding] };
}
