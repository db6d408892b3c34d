import { listOf } from '../../../core/fact.js';
import { contextSources } from '../../../facts/context.js';
import { groupBy, mapValues, unique } from '../../../support/json.js';
import type { Finding, Inspection, InspectionJob, Inspector, Item, Trial } from '../../inspector.js';
import { agentItems, agentsIn, checkAgentLimits, checkAgentsLoad, startAgents, toolsNamedByAgents } from './agents.js';
import { checkMarketplace, findingsOfWarnings, warningsIn } from './complaints.js';
import { listPrograms } from './consent.js';
import { hooksOf, isOwn, type Rule, rulesOf, serversOf, toolIn, toolPrefix } from './declared.js';
import { checkInstructions, instructionItems } from './instructions.js';
import { checkMatchers, toolsNamedByHooks, tryMatchers } from './matchers.js';
import { checkMisplaced } from './misplaced.js';
import { checkHookCommands, checkServers } from './programs.js';
import { checkRules, outcomesOf, tryRules } from './rules.js';
import { findMcpTools, type MainSession, runMain } from './sessions.js';
import { checkSettings, droppedFiles } from './settings.js';
import { checkSkills, skillItems, viewSkills } from './skills.js';
import { type Survey, survey as surveyOf } from './survey.js';
import { askVocabulary, type Vocabulary } from './vocabulary.js';

export const inspector: Inspector = { programsOf: (subject) => listPrograms(surveyOf(subject)), inspect };

/** Compares what the subject's files say with what Claude Code did in the subject, and in a few experiments beside it. */
async function inspect(job: InspectionJob): Promise<Inspection> {
  const survey = surveyOf(job.subject);
  const [hooks, rules] = [hooksOf(survey), rulesOf(survey)];
  const named = [
    ...toolsNamedByAgents(survey),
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
  const ofMatchers = matched ? checkMatchers(hooks, liveHooks, matched, vocabulary, mcpTools) : [];
  const parts = [
    {
      findings: checkRules(
        rules.filter(({ file, text }) => !isSkipped(file, text)),
        outcomes,
        vocabulary,
        mcpTools,
      ),
    },
    checkServers(survey, sessions),
    { findings: said.filter((finding) => !isMadeUpFor(finding, rules, outcomes)) },
    { findings: [...ofMatchers, ...(started ? checkAgentLimits(survey, started, vocabulary) : [])] },
    checkHookCommands(
      survey,
      hooks,
      liveHooks,
      sessions,
      ofMatchers.filter(({ message }) => message.includes('never runs')),
    ),
    ...sessions.map((session) => checkDefinitions(survey, session, session === sessions[0])),
    { ...checkInstructions(survey, trial), items: instructionItems(survey, trial) },
    checkMarketplace(survey),
  ] satisfies Partial<Inspection>[] as Partial<Inspection>[];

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
      ...withheld(survey, job.consent),
      ...untried.flatMap((what) => (what ? `${what}: Claude Code ${job.version} could not be asked.` : [])),
    ]),
    trustedOnly: trustedOnly(survey, vocabulary),
  };
}

/** The skills, commands and agents of one session's plugin, and with `withProject` those of the project and the home. */
function checkDefinitions(
  survey: Survey,
  { plugin, trial }: MainSession,
  withProject: boolean,
): Pick<Inspection, 'findings' | 'items'> {
  const isFailed =
    plugin &&
    !listOf(trial.observation.facts, 'plugins.loaded')?.includes(plugin.name) &&
    warningsIn(trial, ['plugin-failed']).length > 0;
  const definitions = survey.definitions.filter((definition) =>
    definition.plugin ? definition.plugin === plugin : withProject,
  );
  const checked = definitions.filter((definition) => !(isFailed && definition.plugin));
  const views = viewSkills(definitions, trial);
  const strays = [...(withProject ? [undefined] : []), ...(plugin && !isFailed ? [plugin] : [])].map((scope) =>
    checkMisplaced(survey, scope, trial),
  );
  const findings = [
    ...checkSkills(
      views.filter(({ definition }) => checked.includes(definition)),
      survey,
      trial,
    ),
    ...checkAgentsLoad(checked, trial),
    ...strays.flatMap((stray) => stray.findings),
  ];
  const items = [
    ...skillItems(views, findings, sizeIn(trial, 'skills')),
    ...agentItems(definitions, trial, findings, sizeIn(trial, 'agents')),
    ...strays.flatMap((stray) => stray.items),
  ];
  return { findings, items };
}

function sizeIn({ parts }: Trial, ...sources: string[]): (name: string) => number {
  const byName = groupBy(
    parts.filter(({ source }) => sources.includes(source)),
    ({ name = '' }) => name,
  );
  return (name) => (byName.get(name) ?? []).reduce((sum, { bytes }) => sum + bytes, 0);
}

/** The tools, and the skills and agents that no file of the subject accounts for. */
function builtInItems(survey: Survey, trial: Trial, own: Item[]): Item[] {
  const names = (fact: string) => listOf(trial.observation.facts, fact) ?? [];
  const isNew = (name: string) => own.every((item) => item.name !== name || item.state !== 'offered');
  const servers = serversOf(survey);
  const item =
    (kind: Item['kind'], state: Item['state'], size: (name: string) => number) =>
    (name: string): Item => ({
      kind,
      name,
      file: servers.find((server) => name.startsWith(toolPrefix(server)))?.file ?? null,
      state,
      bytes: size(name),
    });
  return [
    ...names('skills.offered')
      .filter(isNew)
      .map(item('skill', 'offered', sizeIn(trial, 'skills'))),
    ...names('agents')
      .filter(isNew)
      .map(item('agent', 'offered', sizeIn(trial, 'agents'))),
    ...names('tools.offered').map(item('tool', 'offered', sizeIn(trial, 'tools', 'mcp'))),
    ...names('tools.deferred').map(item('tool', 'deferred', sizeIn(trial, 'tools', 'mcp'))),
  ];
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

/** One finding for one fault: the first for a subject, and a general warning only where nothing else explains its file. */
function distinct(findings: Finding[]): Finding[] {
  const keyOf = ({ code, file, subject }: Finding) =>
    JSON.stringify([code, file, code === 'settings-dropped' ? '' : subject]);
  const explains = (finding: Finding, other: Finding) =>
    other.file === finding.file &&
    ((finding.code === 'harness-warning' &&
      ['not-loaded', 'settings-dropped'].includes(other.code) &&
      other !== finding) ||
      (finding.code === 'not-loaded' && other.code === 'front-matter-invalid'));
  return [...groupBy(findings, keyOf).values()]
    .map(([first]) => first)
    .filter((finding, _index, all) => !all.some((other) => explains(finding, other)))
    .sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
}

function withheld(survey: Survey, consent: boolean): string[] {
  const others = listPrograms(survey).filter(({ kind }) => ['setting', 'variable', 'plugin program'].includes(kind));
  const inline = survey.definitions.filter(
    (definition) => isOwn(definition) && (/(^|\s)!`[^`]+`|^```!/m.test(definition.text) || definition.values.hooks),
  );
  return [
    ...(!consent && others.length > 0
      ? [
          `The helpers, plugins and variables in ${unique(others.map(({ file }) => file)).join(', ')}: they need --trust.`,
        ]
      : []),
    ...(inline.length > 0
      ? [
          `The inline commands and hooks of ${inline
            .slice(0, 5)
            .map(({ names }) => names[0])
            .join(
              ', ',
            )}${inline.length > 5 ? ` and ${inline.length - 5} more` : ''}: they run only when those are called, and inspect calls none.`,
        ]
      : []),
  ];
}

function trustedOnly({ definitions }: Survey, { trial }: Vocabulary): string[] {
  const keys = warningsIn(trial, ['untrusted-workspace']).flatMap(({ subject, file }) =>
    subject ? `${subject}${file ? ` in ${file}` : ''}` : [],
  );
  const agents = agentsIn(definitions).filter((agent) => isOwn(agent) && !agent.plugin && agent.values.hooks);
  return unique([...keys, ...agents.map(({ file }) => `The hooks in ${file}`)]).map(
    (what) => `${what}: ignored in a folder that nobody has trusted, as in CI.`,
  );
}
