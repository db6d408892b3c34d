import type { Warning } from '../../../core/codes.js';
import { unique } from '../../../support/json.js';
import type { FinishedTrials, Trial } from '../../inspector.js';
import { syntaxEdits } from '../../shared/config/lenient-json.js';
import { lineWith } from '../../shared/config/lines.js';
import { findJsonFault, valueAt } from '../../shared/config/saved-json.js';
import type { PlacedWarning } from '../../shared/session/placed-warning.js';
import { withoutCell } from '../../subject.js';
import { hasBlankName } from '../config/bare-definitions.js';
import type { JsonFile } from '../config/json-file.js';
import { manifestFile, marketplaceFile } from '../config/places.js';
import type { Plugin } from '../config/plugins/survey.js';
import type { ClaudeSurvey } from '../config/survey.js';
import { isAboutAgentKeys } from '../rules/prose/agent-keys.js';
import { type Advice, serverAdvice, skippedEntryAdvice } from '../rules/settings/entry-advice.js';
import { isRemark } from '../rules/settings/keys.js';
import { outcomesOf } from '../rules/settings/rule-calls.js';
import { isAboutScope } from '../rules/settings/scopes.js';
import { droppedSettingsFiles, errorsIn, fileNamedBy, silentlySkipped } from './in-force.js';
import { knownNamesTrial, meantServersTrial, withMeantServers } from './known-names.js';
import { warningsIn } from './observed.js';
import { installedPluginErrors } from './plugins/faults.js';
import { announcedFailures, isPluginLogLine } from './plugins/log.js';
import { isAboutLoneStar, placeOnRule, ruleNamedBy } from './rule-warnings.js';
import { type PluginSession, sessionsOf } from './sessions.js';

/** The rules report these faults in more detail than the warnings do. */
const leftToRules: Warning['code'][] = ['mcp-failed', 'hook-failed', 'listing-over-budget'];

/** What Claude Code itself said of the subject's files, each warning placed on its file and line. */
export function placedWarnings(survey: ClaudeSurvey, trials: FinishedTrials): PlacedWarning[] {
  const outcomes = outcomesOf(survey, trials);
  const sessions = sessionsOf(survey, trials);
  const silent = silentlySkipped(survey, trials);
  const onRules = [...sessions.flatMap(({ trial }) => warningsIn(trial)), ...silent].flatMap((warning) => {
    const rule = ruleNamedBy(warning, survey);
    return rule ? placeOnRule(warning, rule, { survey, trials, outcomes }) : [];
  });
  // The rule on dropped files has a finding for each fault, where the release can be asked for them.
  const dropped = droppedSettingsFiles(survey, trials).filter((source) => errorsIn(source, survey, trials).length > 0);
  return [
    ...invalidServers(knownNamesTrial(trials), survey),
    ...invalidServers(meantServersTrial(trials), withMeantServers(survey)),
    ...silent.filter((warning) => !ruleNamedBy(warning, survey)).flatMap((warning) => placeInFile(warning, survey)),
    ...onRules,
    ...sessions.flatMap((session) => sessionWarnings(session, survey)),
  ].filter(({ code, file }) => code !== 'settings-dropped' || dropped.every((source) => source.file !== file));
}

/** The stand-ins for the servers can't start. Only an entry that never became a server says something of the real file. */
const invalidServers = (trial: Trial | undefined, survey: ClaudeSurvey): PlacedWarning[] =>
  warningsIn(trial, 'mcp-failed')
    .filter(({ subject }) => !(`mcp.${subject}` in (trial?.observation.facts ?? {})))
    .flatMap((warning) => splitByServer(warning, survey))
    .flatMap((warning) => placeInFile(warning, survey));

/** Older releases reject a whole .mcp.json without naming the entry. This names each entry that has a plain fault. */
function splitByServer(warning: Warning, survey: ClaudeSurvey): Warning[] {
  const file = fileNamedBy(warning, survey);
  const faulty = warning.subject ? [] : survey.servers.filter((server) => server.file === file && serverAdvice(server));
  return faulty.length > 0 ? faulty.map(({ name, line }) => ({ ...warning, subject: name, line })) : [warning];
}

function sessionWarnings({ trial, plugins }: PluginSession, survey: ClaudeSurvey): Warning[] {
  const hasInstalled = survey.marketplace !== undefined || survey.plugins.some(({ listing }) => listing);
  const announced = announcedFailures(trial);
  const templates = survey.definitions.filter(({ kind, text }) => kind === 'agent' && hasBlankName(text));
  const isReportedElsewhere = (warning: Warning) =>
    leftToRules.includes(warning.code) ||
    isAboutAgentKeys(warning) ||
    isAboutScope(warning) ||
    ruleNamedBy(warning, survey) ||
    (warning.code === 'plugin-failed' && !announced.includes(warning)) ||
    (hasInstalled && isAboutInstalledPlugin(warning));
  const isHarmless = (warning: Warning) =>
    isAboutLoneStar(warning) || templates.some(({ file }) => file === fileNamedBy(warning, survey));
  const pluginOf = ({ said = '' }: Warning) =>
    plugins.find(({ name }) => said.startsWith(`Plugin ${name}:`)) ??
    plugins.find(({ listing }) => !listing) ??
    plugins[0];
  return [
    ...warningsIn(trial)
      .filter((warning) => !isReportedElsewhere(warning) && !isHarmless(warning))
      .flatMap((warning) => placeInFile(warning, survey, pluginOf(warning))),
    ...plugins.flatMap((plugin) =>
      installedPluginErrors(plugin, trial, survey).flatMap((warning) => placeInFile(warning, survey, plugin)),
    ),
  ];
}

/** `installedPluginErrors` and the rule on marketplaces read these warnings. */
const isAboutInstalledPlugin = ({ code, subject = '', said = '' }: Warning): boolean =>
  code === 'plugin-failed'
    ? /@(?!(inline|skills-dir)$)/.test(subject)
    : code === 'harness-warning' && isPluginLogLine(said);

function placeInFile(warning: PlacedWarning, survey: ClaudeSurvey, plugin?: Plugin): PlacedWarning | [] {
  const { code, subject = '' } = warning;
  const said = withoutCell(survey, warning.said ?? '');
  const file = fileOf(warning, said, survey, plugin);
  if (file === undefined) return [];
  const text = survey.texts.get(file) ?? '';
  const quoted = quotedIn(said);
  const source = [...survey.settings, ...survey.serverFiles, ...survey.pluginFiles].find((json) => json.file === file);
  if (code === 'setting-skipped' && isRemark(subject) && valueAt(source?.value, ['hooks', subject]) !== undefined)
    return [];
  // Without consent the harness read a stand-in, so its words don't say what is wrong with the real file.
  const fault =
    source && (!source.value || !survey.settings.some((json) => json.file === file))
      ? findJsonFault(source)
      : undefined;
  const fallbackSubject = unique(quoted).join() || (code === 'harness-warning' ? said : '');
  return {
    ...warning,
    file,
    line: fault?.line ?? warning.line ?? lineIn(source, text, subject, quoted),
    subject: code !== 'plugin-failed' && subject ? subject : fallbackSubject,
    said: said.replace(/^\[\w+\] /, '').replace(/ \(did you mean "[^"]+"\?\)/g, ''),
    suggestion: fault?.fix ?? warning.suggestion,
    finding: { ...(source && adviceOn(warning, source, survey)), ...warning.finding },
  };
}

function adviceOn(warning: Warning, source: JsonFile, { servers }: ClaudeSurvey): Advice | undefined {
  const { code, subject = '', said = '' } = warning;
  const edits = source.isPart ? undefined : syntaxEdits(source);
  if (edits) return { edits };
  if (code === 'setting-skipped') return skippedEntryAdvice(source, subject, said);
  const server = servers.find(({ file, name }) => file === source.file && name === subject);
  return code === 'mcp-failed' && server ? serverAdvice(server) : undefined;
}

/** The names in quotes. Where a whole message is quoted, they are the ones in escaped quotes inside it. */
function quotedIn(said: string): string[] {
  const pattern = said.includes('\\"') ? /\\"([^"]+)\\"/g : /"([^"]+)"/g;
  return [...said.matchAll(pattern)].map(([, name = '']) => name);
}

/** The line of the key that `subject` names, or else of the first name that is mentioned. */
function lineIn(source: JsonFile | undefined, text: string, subject: string, quoted: string[]): number {
  const keys = subject.split('.');
  if (source && valueAt(source.value, keys.slice(0, 2)) !== undefined) return source.lineOf(keys);
  const marks = [JSON.stringify(subject), `"${keys.at(-1)}"`, ...quoted.flatMap((name) => [`"${name}"`, `\n${name}:`])];
  const mark = marks.find((candidate) => candidate !== '""' && text.includes(candidate)) ?? '';
  return lineWith(text, mark) + Number(mark.startsWith('\n'));
}

/** The file that a warning names, or else the one that the harness's words point to. */
function fileOf(warning: Warning, said: string, survey: ClaudeSurvey, plugin?: Plugin): string | undefined {
  const { code } = warning;
  const { files, settings, hookFiles } = survey;
  const given = fileNamedBy(warning, survey);
  if (given !== undefined && files.includes(given)) return given;
  const ownHooks = hookFiles.filter((source) => source.plugin === plugin);
  const placesOf = (name: string) => [
    ...ownHooks.map((source) => source.file).filter((other) => other.endsWith(`/${name}`)),
    name,
    `${plugin?.prefix}${name.replace(/^\.\//, '')}`,
    `${plugin?.prefix}.claude-plugin/${name}`,
  ];
  const named = (said.match(/[\w~./-]+\.(?:json|md)\b/g) ?? []).flatMap(placesOf).find((name) => files.includes(name));
  if (named) return named;
  if (code === 'plugin-failed' && plugin) {
    const unparsed = ownHooks.filter((source) => !source.isPart && findJsonFault(source)).map((source) => source.file);
    return [...unparsed, plugin.prefix + manifestFile, marketplaceFile].find((name) => files.includes(name));
  }
  const quoted = /"[^"]+"/.exec(said)?.[0];
  return code === 'harness-warning' && quoted ? settings.find(({ text }) => text.includes(quoted))?.file : undefined;
}
