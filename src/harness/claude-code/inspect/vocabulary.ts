import type { Row } from '../../../core/row.js';
import { fromLeaves, isMap, type Json, unique } from '../../../support/json.js';
import type { Trial, Trials } from '../../inspector.js';
import { readLeniently } from '../../shared/config/lenient-json.js';
import { asJson, copyOf, valueAt } from '../../shared/config/saved-json.js';
import { inCell } from '../../subject.js';
import { isOnTools, serversIn, toolIn, toolsInList, toolsInMatcher } from '../config/declared.js';
import { agentsIn } from '../config/definitions.js';
import { disarmServers, inertSettingsCopy } from '../config/inert/settings.js';
import type { JsonFile } from '../config/json-file.js';
import type { ClaudeSurvey, SettingsFile } from '../config/survey.js';
import { sourcesOf } from '../read/sources.js';
import { asksForSettings, atStart, experiment, type SettingsAnswer, settingsAnswer } from './experiment.js';

// What a release says of the subject's settings, keys and tool names when it is asked. Several rules share these rows.

/** No setting takes this value, so a key that is known is rejected or dropped, and an unknown one is kept. */
const wrongValue: Json = [[-1]];
/** The maps in which Claude Code keeps keys that it doesn't know. */
const lenientMaps = ['permissions', 'sandbox'];
/** A name that no release has. Unless it is reported, a release's silence about the others means nothing. */
const controlTool = 'ProbeNoSuchTool';
/** A key that only a policy may set. A release that has it in effect from a flag lists every key there, used or not. */
export const scopeControl = 'pluginTrustMessage';
const ownSettings = { disableAllHooks: true, [scopeControl]: 'Only a trial.' };
/** With a pattern, a deny rule leaves its tool in the session. */
const asDenyRule = (name: string): string => `${name}(probe:none)`;

export function vocabularyRows(survey: ClaudeSurvey, done: Trials): Row[] {
  const { settings, serverFiles } = survey;
  const ofProject = settings.filter(({ scope }) => scope === 'projectSettings' || scope === 'localSettings');
  const servers = serverFiles.filter(({ plugin }) => !plugin);
  const names = toolNamesIn(survey);
  const limited = agentsIn(survey.definitions).filter(({ values }) => values.tools || values.disallowedTools);
  if (settings.length + servers.length + names.length + limited.length === 0) return [];
  const inertCopies = (sources: SettingsFile[]) =>
    Object.fromEntries(sources.map((source) => [inCell(survey, source.file), inertSettingsCopy(source)]));
  const serverCopies = (sources: JsonFile[]) =>
    Object.fromEntries(sources.map((source) => [inCell(survey, source.file), copyOf(source, disarmServers)]));
  const meant = withMeantServers(survey).serverFiles;
  const ofUser = settings.filter(({ scope }) => scope === 'userSettings');
  const asked = [...names, controlTool];
  const rows = [
    experiment('vocabulary', {
      ...asksForSettings,
      ...atStart(survey),
      settings: { ...ownSettings, permissions: { ask: asked, deny: asked.map(asDenyRule) } },
      files: {
        ...withWrongValues(keysIn(survey)),
        ...inertCopies(ofProject),
        ...serverCopies(servers),
      },
    }),
    ...askAboutKeys(survey, done).rows,
    ...(meant.length > 0
      ? [
          experiment('meant servers', {
            ...asksForSettings,
            ...atStart(survey),
            settings: ownSettings,
            files: serverCopies(meant),
          }),
        ]
      : []),
  ];
  // The first row has the wrong values where the user's own settings would be.
  const own = { ...asksForSettings, settings: ownSettings, files: inertCopies(ofUser) };
  return ofUser.length > 0 ? [...rows, experiment('user settings', own)] : rows;
}

/** An untrusted session with inert copies of the project's settings and of .mcp.json. */
export const vocabularyTrial = (trials: Trials): Trial | undefined => trials.get('vocabulary');

/** The survey with only those .mcp.json files that a comment or a comma keeps from being read, as they were meant. */
export function withMeantServers(survey: ClaudeSurvey): ClaudeSurvey {
  const serverFiles = survey.serverFiles.flatMap((source) => (source.plugin ? [] : (readLeniently(source) ?? [])));
  return { ...survey, serverFiles, servers: serverFiles.flatMap((source) => serversIn(source)) };
}

/** A session with inert copies of those. */
export const meantServersTrial = (trials: Trials): Trial | undefined => trials.get('meant servers');

/** What Claude Code made of a settings file. A policy's faults are warnings of the subject's own session. */
export const answerFor = ({ scope }: SettingsFile, trials: Trials): SettingsAnswer | undefined =>
  scope === 'policySettings'
    ? undefined
    : settingsAnswer(trials.get(scope === 'userSettings' ? 'user settings' : 'vocabulary'));

const reportedRules = (trials: Trials): string[] =>
  (vocabularyTrial(trials)?.observation.warnings ?? []).flatMap(({ code, subject }) =>
    code === 'rule-ineffective' ? (subject ?? []) : [],
  );

/**
 * Whether the release honours allow and deny rules with this name, although it is no tool's. It then warns of an ask rule
 * with the name, and not of a deny rule. Earlier releases honour `Cd`, which is for /cd, and warn of it all the same.
 */
export function isRuleName(name: string, trials: Trials): boolean {
  const reported = reportedRules(trials);
  const isTold = reported.includes(asDenyRule(controlTool)) && reported.includes(name);
  return name === 'Cd' || (isTold && !reported.includes(asDenyRule(name)));
}

/** Tells whether the release has no such tool in any kind of session. `undefined` if it can't be asked. */
export function unknownToolTest(survey: ClaudeSurvey, trials: Trials): ((name: string) => boolean) | undefined {
  const trial = vocabularyTrial(trials);
  const reported = reportedRules(trials);
  if (!trial || !reported.includes(controlTool)) return undefined;
  const { tools } = sourcesOf(trial.evidence).events;
  const asked = toolNamesIn(survey);
  return (name) =>
    !tools.includes(name) && (asked.includes(name) ? reported.includes(name) : /^[a-z][a-zA-Z]*$/.test(name));
}

function toolNamesIn({ definitions, hooks, permissionRules }: ClaudeSurvey): string[] {
  const names = [
    ...agentsIn(definitions).flatMap(({ values }) => [values.tools, values.disallowedTools].flatMap(toolsInList)),
    ...definitions.flatMap(({ kind, values }) => (kind === 'agent' ? [] : toolsInList(values['allowed-tools']))),
    ...hooks.filter(isOnTools).flatMap(({ matcher }) => toolsInMatcher(matcher)),
    ...permissionRules.filter(({ behaviour }) => behaviour === 'allow').map(({ text }) => toolIn(text)),
  ];
  return unique(names).filter((name) => /^[A-Z][A-Za-z0-9]*$/.test(name));
}

const keysIn = ({ settings }: ClaudeSurvey): string[][] =>
  settings.flatMap(({ value = {} }) =>
    Object.entries(value).flatMap(([key, inner]) => {
      if (lenientMaps.includes(key) && isMap(inner)) return Object.keys(inner).map((name) => [key, name]);
      return key === 'hooks' ? [] : [[key]];
    }),
  );

const withWrongValues = (keys: string[][]) => ({
  'home/.claude/settings.json': asJson(fromLeaves(keys.map((path) => ({ path, value: wrongValue })))),
});

/**
 * The settings keys, joined by dots, that the release doesn't know, once it has answered. One rejected key makes the
 * whole file go, so those are set aside and the rest is asked about again in one more row.
 */
export function askAboutKeys(survey: ClaudeSurvey, done: Trials): { rows: Row[]; unknown?: string[] } {
  const rows: Row[] = [];
  let keys = keysIn(survey);
  let answer = settingsAnswer(vocabularyTrial(done));
  while (answer) {
    const kept = answer.sources.userSettings;
    const isKept = (path: string[]) => JSON.stringify(valueAt(kept, path)) === JSON.stringify(wrongValue);
    if (kept) return { rows, unknown: keys.filter(isKept).map((path) => path.join('.')) };
    const rejected = answer.errors
      .filter(({ file }) => file.endsWith('/home/.claude/settings.json'))
      .map(({ path }) => `${path}.`);
    const rest = keys.filter((path) => !rejected.some((key) => key.startsWith(`${path.join('.')}.`)));
    if (rest.length === 0 || rejected.length === 0) return { rows, unknown: [] };
    if (rest.length === keys.length) break;
    keys = rest;
    const row = experiment(`keys-${keys.length}`, { ...asksForSettings, files: withWrongValues(keys) });
    rows.push(row);
    answer = settingsAnswer(done.get(row.id));
  }
  return { rows };
}
