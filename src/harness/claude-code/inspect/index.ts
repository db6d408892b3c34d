import { contextSources } from '../../../facts/context.js';
import { groupBy, mapValues, unique } from '../../../support/json.js';
import type { Finding, Inspection, InspectionJob, Inspector } from '../../inspector.js';
import { agentsIn, checkAgentLimits, startAgents, toolsNamedByAgents } from './agents.js';
import { checkAllowedTools, toolsAllowedBySkills } from './allowed-tools.js';
import { trustedOnly, uncalledPrograms, withheldPrograms } from './caveats.js';
import { checkMarketplace, findingsOfWarnings, warningsIn } from './complaints.js';
import { hooksOf, isOwn, type Rule, rulesOf, toolIn } from './declared.js';
import { builtInItems, checkDefinitions } from './definitions.js';
import { checkInstructions, instructionItems } from './instructions.js';
import { checkMatchers, toolsNamedByHooks, tryMatchers } from './matchers.js';
import { listPrograms } from './program-list.js';
import { checkHookCommands, checkServers } from './programs.js';
import { checkRules, outcomesOf, tryRules } from './rules.js';
import { findMcpTools, type MainSession, runMain } from './sessions.js';
import { checkSettings, droppedFiles } from './settings.js';
import { survey as surveyOf } from './survey.js';
import { askVocabulary, type Vocabulary } from './vocabulary.js';

export const inspector: Inspector = { programsOf: (subject) => listPrograms(surveyOf(subject)), inspect };

/** Compares what the subject's files say with what Claude Code did in the subject, and in a few experiments beside it. */
async function inspect(job: InspectionJob): Promise<Inspection> {
  const survey = surveyOf(job.subject);
  const [hooks, rules] = [hooksOf(survey), rulesOf(survey)];
  const named = [
    ...toolsNamedByAgents(survey),
    ...toolsAllowedBySkills(survey),
    ...toolsNamedByHooks(hooks),
    ...rules.filter(({ behaviour }) => behaviour === 'allow').map(({ text }) => toolIn(text)),
  ];
  const scopes = survey.plugins.length === 1 ? survey.plugins : [undefined, ...survey.plugins];
  const running = [
    Promise.all(scopes.map((plugin) => runMain(survey, plugin, job))),
    askVocabulary(survey, named, job),
    startAgents(survey, job),
    tryMatchers(hooks, job),
    tryRules(rules, job),
  ] as const;
  await Promise.allSettled(running);
  const [sessions, vocabulary, started, matched, ruled] = await Promise.all(running);
  const { trial } = sessions[0] as MainSession;
  const mcpTools = await findMcpTools(survey, sessions, job);

  const dropped = droppedFiles(survey, vocabulary);
  const outcomes = outcomesOf(rules, ruled);
  const said = [
    ...checkSettings(survey, vocabulary),
    ...findingsOfWarnings(invalidServers(vocabulary), survey),
    ...sessions.flatMap(({ trial: own, plugin }) =>
      findingsOfWarnings(
        warningsIn(own).filter(({ code }) => code !== 'mcp-failed'),
        survey,
        plugin,
      ),
    ),
  ];
  const isSkipped = (file: string, subject: string) =>
    dropped.includes(file) ||
    said.some((item) => item.code === 'setting-skipped' && item.file === file && item.subject === subject);
  const liveHooks = hooks.filter(({ source, event }) => !isSkipped(source.file, event));
  const liveRules = rules.filter(({ file, text }) => !isSkipped(file, text));
  const ofMatchers = matched && checkMatchers(hooks, liveHooks, matched, vocabulary, mcpTools);
  const parts: Partial<Inspection>[] = [
    { findings: checkRules(liveRules, outcomes, vocabulary, mcpTools) },
    checkServers(survey, sessions),
    { findings: said.filter((finding) => !isMadeUpFor(finding, rules, outcomes)) },
    { findings: ofMatchers?.findings },
    { findings: started && checkAgentLimits(survey, started, vocabulary) },
    { findings: checkAllowedTools(survey, vocabulary) },
    checkHookCommands(survey, hooks, liveHooks, sessions, ofMatchers?.neverRun ?? []),
    ...sessions.map((session) => checkDefinitions(survey, session, session === sessions[0])),
    { ...checkInstructions(survey, trial), items: instructionItems(survey, trial) },
    checkMarketplace(survey),
  ];

  const items = parts.flatMap((part) => part.items ?? []);
  const bytesOf = (source: string) =>
    trial.parts.reduce((sum, part) => sum + (part.source === source ? part.bytes : 0), 0);
  const untried = [
    agentsIn(survey.definitions).some(isOwn) && !(started && vocabulary.isUnknownTool) && "Agents' tools",
    toolsNamedByHooks(hooks).length > 0 &&
      matched?.reading.hooks === undefined &&
      hooks.some(({ matcher }) => matcher && matcher !== '*' && matcher !== '.*') &&
      "Hooks' matchers",
    outcomes.size > 0 && !ruled && 'Permission rules',
    survey.settings.some(isOwn) && !vocabulary.unknownKeys && 'Settings keys',
  ];
  return {
    findings: distinct(parts.flatMap((part) => part.findings ?? [])),
    items: [...items, ...builtInItems(survey, trial, items)],
    context: mapValues(contextSources, (_doc, source) => bytesOf(source)),
    model: typeof trial.observation.facts.model === 'string' ? trial.observation.facts.model : null,
    notChecked: unique([
      ...sessions.flatMap(({ setback }) =>
        setback ? `The subject's programs: with them no session ran to its end. ${setback}` : [],
      ),
      ...parts.flatMap((part) => part.notChecked ?? []),
      ...(job.consent ? [] : withheldPrograms(survey)),
      ...uncalledPrograms(survey),
      ...untried.flatMap((what) => (what ? `${what}: Claude Code ${job.version} could not be asked.` : [])),
    ]),
    trustedOnly: trustedOnly(survey, vocabulary),
  };
}

/** The stand-ins for the servers can't start. Only an entry that never became a server says something of the real file. */
const invalidServers = ({ trial }: Vocabulary) =>
  warningsIn(trial, ['mcp-failed']).filter(({ subject }) => !(`mcp.${subject}` in (trial?.observation.facts ?? {})));

/** A rule that never matches does no harm beside one that does what it was meant to. */
function isMadeUpFor({ code, subject }: Finding, rules: Rule[], outcomes: ReturnType<typeof outcomesOf>): boolean {
  const rule = code === 'rule-ineffective' ? rules.find(({ text }) => text === subject) : undefined;
  if (!rule) return false;
  const twin = rule.text.replace(/^(Write|MultiEdit|NotebookEdit)\b/, 'Edit').replace(/^(Glob|LS)\b/, 'Read');
  const hasTwin =
    twin !== rule.text &&
    rules.some(({ behaviour, text }) => behaviour === rule.behaviour && (text === twin || text === toolIn(twin)));
  return hasTwin || (rule.behaviour === 'deny' && outcomes.get(rule)?.outcome === 'denied-by-rule');
}

/** A general finding -> those on the same file that say it better. */
const explainedBy: Record<string, string[]> = {
  'harness-warning': ['not-loaded', 'settings-dropped', 'plugin-failed'],
  'not-loaded': ['front-matter-invalid'],
};

/** One finding for one fault: the first for a subject, and a general warning only where nothing else explains its file. */
function distinct(findings: Finding[]): Finding[] {
  const keyOf = ({ code, file, subject }: Finding) =>
    JSON.stringify([code, file, code === 'settings-dropped' ? '' : subject]);
  const isExplained = ({ code, file }: Finding) =>
    findings.some((other) => other.file === file && explainedBy[code]?.includes(other.code));
  return [...groupBy(findings, keyOf).values()]
    .map(([first]) => first)
    .filter((finding) => !isExplained(finding))
    .sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
}
