import type { Row } from '../../../core/row.js';
import { fromLeaves, isMap, type Json, unique } from '../../../support/json.js';
import type { Trial, Trials } from '../../inspector.js';
import { readLeniently } from '../../shared/config/lenient-json.js';
import { asJson, copyOf, valueAt } from '../../shared/config/saved-json.js';
import { inCell } from '../../subject.js';
import { isOnTools, serversIn, toolIn, toolsInList, toolsInMatcher } from '../config/declared.js';
import { agentsIn, type Definition } from '../config/definitions.js';
import { disarmServers, disarmSettings } from '../config/inert/settings.js';
import type { JsonFile } from '../config/json-file.js';
import type { ClaudeSurvey, SettingsFile } from '../config/survey.js';
import { asksForSettings, atStart, experiment, type SettingsAnswer, settingsAnswer } from './experiment.js';
import { eventsOf, warningsIn } from './observed.js';

// These rows ask a release which of the subject's settings keys and tool names it knows. Several rules share them.

/** No setting takes this value, so a key that is known is rejected or dropped, and an unknown one is kept. */
const wrongValue: Json = [[-1]];
/** The maps in which Claude Code keeps keys that it doesn't know. */
const lenientMaps = ['permissions', 'sandbox'];
/** No release has this tool. Unless a release reports it, its silence about the other names means nothing. */
const controlTool = 'ProbeNoSuchTool';
/** Only a policy may set this key. A release that lists it as effective from a flag lists every key, used or not. */
export const scopeControl = 'pluginTrustMessage';
const ownSettings = { disableAllHooks: true, [scopeControl]: 'Only a trial.' };
/** With a pattern, a deny rule leaves its tool in the session. */
const asDenyRule = (name: string): string => `${name}(probe:none)`;

export function knownNameRows(survey: ClaudeSurvey, done: Trials): Row[] {
  const { settings, definitions } = survey;
  const servers = survey.serverFiles.filter(({ plugin }) => !plugin);
  const names = toolNamesIn(survey);
  if (settings.length + servers.length + names.length === 0 && !agentsIn(definitions).some(limitsTools)) return [];
  const settingsCopies = (scopes: RegExp) =>
    settings
      .filter(({ scope }) => scopes.test(scope))
      .map((source) => [inCell(survey, source.file), copyOf(source, disarmSettings)]);
  const serverCopies = (sources: JsonFile[]) =>
    sources.map((source) => [inCell(survey, source.file), copyOf(source, disarmServers)]);
  const rowIfAny = (id: string, files: unknown[][], keys?: Partial<Row>) =>
    files.length > 0
      ? [experiment(id, { ...asksForSettings, ...keys, settings: ownSettings, files: Object.fromEntries(files) })]
      : [];
  const asked = [...names, controlTool];
  const copies = Object.fromEntries([...settingsCopies(/^(project|local)Settings$/), ...serverCopies(servers)]);
  return [
    experiment('vocabulary', {
      ...asksForSettings,
      ...atStart(survey),
      settings: { ...ownSettings, permissions: { ask: asked, deny: asked.map(asDenyRule) } },
      files: { ...withWrongValues(keysIn(survey)), ...copies },
    }),
    ...askAboutKeys(survey, done).rows,
    ...rowIfAny('meant servers', serverCopies(withMeantServers(survey).serverFiles), atStart(survey)),
    // The first row has the wrong values where the user's own settings would be.
    ...rowIfAny('user settings', settingsCopies(/^userSettings$/)),
  ];
}

export const limitsTools = ({ values }: Definition): boolean => Boolean(values.tools || values.disallowedTools);

/** An untrusted session with inert copies of the project's settings and of .mcp.json. */
export const knownNamesTrial = (trials: Trials): Trial | undefined => trials.get('vocabulary');

/** The survey with only the .mcp.json files that a comment or a comma breaks, each read as it was meant. */
export function withMeantServers(survey: ClaudeSurvey): ClaudeSurvey {
  const serverFiles = survey.serverFiles.flatMap((source) => (source.plugin ? [] : (readLeniently(source) ?? [])));
  return { ...survey, serverFiles, servers: serverFiles.flatMap((source) => serversIn(source)) };
}

/** A session with inert copies of the files of `withMeantServers`. */
export const meantServersTrial = (trials: Trials): Trial | undefined => trials.get('meant servers');

/** What Claude Code made of a settings file. A policy's faults are warnings of the subject's own session. */
export const answerFor = ({ scope }: SettingsFile, trials: Trials): SettingsAnswer | undefined =>
  scope === 'policySettings'
    ? undefined
    : settingsAnswer(trials.get(scope === 'userSettings' ? 'user settings' : 'vocabulary'));

const reportedRules = (trials: Trials): string[] =>
  warningsIn(knownNamesTrial(trials), 'rule-ineffective').flatMap(({ subject }) => subject ?? []);

/**
 * Whether the release honours allow and deny rules with this name, although it is no tool's. It then warns of an ask rule
 * with the name, and not of a deny rule. Earlier releases honour `Cd`, which is for /cd, and warn of it all the same.
 */
export function isRuleName(name: string, trials: Trials): boolean {
  const reported = reportedRules(trials);
  const isTold = reported.includes(asDenyRule(controlTool)) && reported.includes(name);
  return name === 'Cd' || (isTold && !reported.includes(asDenyRule(name)));
}

/** Makes a test of whether the release lacks a tool in every kind of session. `undefined` if it can't be asked. */
export function makeUnknownToolTest(survey: ClaudeSurvey, trials: Trials): ((name: string) => boolean) | undefined {
  const trial = knownNamesTrial(trials);
  const reported = reportedRules(trials);
  if (!trial || !reported.includes(controlTool)) return undefined;
  const { tools } = eventsOf(trial);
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
 * Finds the settings keys, joined by dots, that the release doesn't know. One rejected key makes it drop the whole
 * file, so the rejected keys are set aside and one more row asks about the rest.
 */
export function askAboutKeys(survey: ClaudeSurvey, done: Trials): { rows: Row[]; unknown?: string[] } {
  const rows: Row[] = [];
  let keys = keysIn(survey);
  let answer = settingsAnswer(knownNamesTrial(done));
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
