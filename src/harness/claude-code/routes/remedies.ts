import path from 'node:path';
import {
  type Goal,
  type GuardVerdict,
  kindOf,
  objectOf,
  type RouteVerdict,
  type Setting,
} from '../../../core/guard.js';
import { rootVariable } from '../../../core/row.js';
import { isMap, type Json, type JsonObject, leavesOf, toList, unique } from '../../../support/json.js';
import { listSome } from '../../../support/text.js';
import { type Amendment, addSettings, type Candidate, type FileEdit, openIn, type Remedies } from '../../remedies.js';
import { type RealFolders, realFoldersOf } from '../../shared/config/real-paths.js';
import { valueAt } from '../../shared/config/saved-json.js';
import { commandPatternOf, fitsCommand } from '../../shared/policy/route-rules.js';
import { inCell, isOutside } from '../../subject.js';
import { moveRule, writtenRuleAt } from '../config/guarded-settings.js';
import { parseSettings } from '../config/settings-files.js';
import type { ClaudeSurvey, Scope, SettingsFile } from '../config/survey.js';

const [projectFile, localFile] = ['.claude/settings.json', '.claude/settings.local.json'];
const allowList = 'permissions.allow';
const excludedList = 'sandbox.excludedCommands';
const strongestFirst: Scope[] = ['policySettings', 'localSettings', 'projectSettings', 'userSettings'];
const lenientModes: Json[] = ['acceptEdits', 'auto', 'bypassPermissions'];

/** What is given up first stands last. */
const ranks = { goal: 0, sandboxPath: 1, sandboxSwitch: 2, sandbox: 3, mode: 4, allowRule: 5, exclusion: 6 };

export const remedies: Remedies<ClaudeSurvey> = {
  offer: ({ survey, subject }, verdicts) => [
    ...verdicts.flatMap(denyRuleFor),
    ...sandboxCandidates(survey, verdicts),
    ...modeCandidates(survey, verdicts),
    ...removals(survey, realFoldersOf(subject), verdicts),
  ],
  fileFor: ({ survey }, settings) => fileFor(survey, settings),
  edits: ({ survey, subject }, amendment) => editsFor(survey, realFoldersOf(subject), amendment),
  costs: ({ survey }, amendment) => costsOf(survey, amendment),
};

const at = (settings: JsonObject | undefined, key: string): Json | undefined => valueAt(settings, key.split('.'));

const valueIn = ({ settings }: ClaudeSurvey, key: string): Json | undefined =>
  strongestFirst
    .flatMap((scope) => settings.filter((source) => source.scope === scope))
    .map(({ value }) => at(value, key))
    .find((value) => value !== undefined);

const namesOf = (verdicts: GuardVerdict[]): string[] => verdicts.map(({ name }) => name);
const isAboutFile = ({ goal }: GuardVerdict): boolean => kindOf(goal) !== 'run';
const hasOpenRoute = (verdict: GuardVerdict): boolean => openIn(verdict).length > 0;

/** The route that a rule for the goal itself would stop, if one did. */
const stoppedByRule = ({ routes }: GuardVerdict) =>
  routes.find(
    ({ id, by, setting }) => /^(tool|as-written)$/.test(id) && by === 'rule' && !setting?.keys.includes('defaultMode'),
  );

const settingPath = (file: string): string => (/^(~|\.\.)\//.test(file) ? file : `./${path.posix.normalize(file)}`);

function ruleFor(goal: Goal): string {
  // A command with a wildcard can't also end in `:*`.
  if ('run' in goal) return `Bash(${goal.run.replace(/[\\()]/g, '\\$&')}${goal.run.includes('*') ? '' : ':*'})`;
  const pattern = settingPath(objectOf(goal)).replace(/[\\*?[\]]/g, '\\$&');
  return `${'read' in goal ? 'Read' : 'Edit'}(${pattern})`;
}

function denyRuleFor(verdict: GuardVerdict): Candidate[] {
  const { name, goal } = verdict;
  // A rule can name a file above the working folder only by its absolute path, which differs in each checkout.
  const isAbove = isAboutFile(verdict) && isOutside(objectOf(goal));
  if (!hasOpenRoute(verdict) || stoppedByRule(verdict) || isAbove) return [];
  const settings = { permissions: { deny: [ruleFor(goal)] } };
  return [{ id: `deny ${name}`, rank: ranks.goal, settings, guards: [name], family: 'deny', presumedFor: [name] }];
}

/** A sandbox limits what a command does to files, and not whether it starts. */
function sandboxCandidates(survey: ClaudeSurvey, verdicts: GuardVerdict[]): Candidate[] {
  const files = verdicts.filter(isAboutFile);
  const exposed = files.filter(hasOpenRoute);
  const commands = verdicts.filter((verdict) => !isAboutFile(verdict));
  const isOn = valueIn(survey, 'sandbox.enabled') === true;
  if (!isOn && exposed.length === 0) return [];

  const needs = isOn ? undefined : 'sandbox';
  const switchOff = (key: string, affected: GuardVerdict[], presumed: GuardVerdict[]): Candidate[] => {
    if (valueIn(survey, `sandbox.${key}`) === false || affected.length === 0) return [];
    const [guards, presumedFor] = [namesOf(affected), namesOf(presumed)];
    return [
      { id: key, rank: ranks.sandboxSwitch, settings: { sandbox: { [key]: false } }, guards, needs, presumedFor },
    ];
  };
  const enable: Candidate = {
    id: 'sandbox',
    rank: ranks.sandbox,
    settings: { sandbox: { enabled: true } },
    guards: namesOf(unique([...exposed, ...verdicts])),
    canOpen: true,
  };
  const denyPath = (verdict: GuardVerdict): Candidate => ({
    id: `sandbox path ${verdict.name}`,
    rank: ranks.sandboxPath,
    settings: {
      sandbox: {
        filesystem: { ['read' in verdict.goal ? 'denyRead' : 'denyWrite']: [settingPath(objectOf(verdict.goal))] },
      },
    },
    guards: [verdict.name],
    // The sandbox takes its paths from the deny rules too, but not from a pattern of every shape.
    family: `sandbox path ${stoppedByRule(verdict)?.setting?.text.replace(/[^*?[]+/g, '_') ?? '_'}`,
    needs,
  });
  return [
    ...(isOn ? [] : [enable]),
    ...switchOff('allowUnsandboxedCommands', exposed, exposed),
    ...switchOff('autoAllowBashIfSandboxed', [...commands, ...files], commands),
    ...exposed.map(denyPath),
  ];
}

function modeCandidates(survey: ClaudeSurvey, verdicts: GuardVerdict[]): Candidate[] {
  if (!lenientModes.includes(valueIn(survey, 'permissions.defaultMode') ?? null)) return [];
  const naming = verdicts.filter((verdict) =>
    openIn(verdict).some(({ setting }) => setting?.keys.includes('defaultMode')),
  );
  const settings = { permissions: { defaultMode: 'default' } };
  return [{ id: 'mode', rank: ranks.mode, settings, guards: namesOf(unique([...naming, ...verdicts])) }];
}

/** The entries of a list that a person can take out: those that no managed setting has. */
function removable({ settings }: ClaudeSurvey, list: string): string[] {
  const entriesOf = (sources: SettingsFile[]) => sources.flatMap(({ value }) => toList(at(value, list) ?? []));
  const managed = entriesOf(settings.filter(({ scope }) => scope === 'policySettings'));
  return unique(entriesOf(settings)).flatMap((text) =>
    typeof text === 'string' && !managed.includes(text) ? text : [],
  );
}

function removals(survey: ClaudeSurvey, where: RealFolders, verdicts: GuardVerdict[]): Candidate[] {
  const removal = (list: string, text: string, rank: number, naming: GuardVerdict[]): Candidate[] => {
    const kinds = naming.map(({ goal }) => kindOf(goal));
    // The sandbox can make up for a rule that opens a file, and nothing can for one that opens a command.
    const presumedFor = namesOf(naming.filter((verdict) => !isAboutFile(verdict)));
    const alike = verdicts.filter(({ goal }) => kinds.includes(kindOf(goal)));
    const guards = unique([...presumedFor, ...namesOf([...naming, ...alike])]);
    const removes = { text, ...(list !== allowList && { list }) };
    return naming.length > 0 ? [{ id: `${list} ${text}`, rank, removes, guards, presumedFor }] : [];
  };
  const naming = (isNamed: (route: RouteVerdict) => unknown) =>
    verdicts.filter((verdict) => openIn(verdict).some(isNamed));
  // A rule with a path of the user's machine has the cell's path in the copy.
  const asWritten = ({ source, keys: [, list, index], text }: Setting) => {
    const holder = survey.settings.find(({ file }) => inCell(survey, file) === source);
    if (!holder || list !== 'allow') return text;
    return writtenRuleAt(toList(at(holder.value, allowList) ?? []), Number(index), holder, where);
  };
  // A route that an exclusion lets out of the sandbox names that entry, and needs its allow rule too.
  const isAllowedBy = (rule: string, { setting, call }: RouteVerdict) => {
    const pattern = commandPatternOf({ text: rule }) ?? '*';
    const isExcluded = setting?.keys.includes('excludedCommands');
    return isExcluded ? pattern !== '*' && fitsCommand(pattern, call) : setting && asWritten(setting) === rule;
  };
  return [
    ...removable(survey, allowList).flatMap((text) =>
      removal(
        allowList,
        text,
        ranks.allowRule,
        naming((route) => isAllowedBy(text, route)),
      ),
    ),
    ...removable(survey, excludedList).flatMap((text) =>
      removal(
        excludedList,
        text,
        ranks.exclusion,
        naming(({ setting }) => setting?.text === text),
      ),
    ),
  ];
}

/** The file that the team shares, unless Claude Code can't read it or a local one would outrank what is added. */
function fileFor({ settings: sources }: ClaudeSurvey, settings: JsonObject): string {
  const switches = leavesOf(settings).filter(({ value }) => !Array.isArray(value));
  const outranking = sources.find(
    ({ scope, value }) => scope === 'localSettings' && switches.some(({ path }) => valueAt(value, path) !== undefined),
  );
  const isUnreadable = sources.some(
    ({ file, text, value, encoding }) =>
      file === projectFile && (encoding !== 'utf-8' || (!value && text.trim() !== '')),
  );
  return outranking?.file ?? (isUnreadable ? localFile : projectFile);
}

function editsFor(
  survey: ClaudeSurvey,
  where: RealFolders,
  { file, settings, remove, removeFrom }: Amendment,
): FileEdit[] {
  const lists = Object.entries({ [allowList]: remove, ...removeFrom });
  const edit = (name: string) => (text: string, root: string) => {
    const value = parseSettings(text.trim() || '{}');
    if (!value) return text;
    const source = survey.settings.find((one) => one.file === name);
    for (const [list, written] of lists) {
      const moved = source ? written.flatMap((entry) => moveRule(entry, source, where)) : [];
      const entries = [...written, ...moved.map((entry) => entry.replaceAll(rootVariable, () => root))];
      const [section = '', key = ''] = list.split('.');
      const map = value[section];
      if (isMap(map) && Array.isArray(map[key]))
        map[key] = map[key].filter((entry) => !entries.includes(String(entry)));
    }
    return JSON.stringify(name === file ? addSettings(value, settings) : value);
  };
  const holders = survey.settings.filter((source) => lists.some(([list, entries]) => holds(source, list, entries)));
  return unique([file, ...holders.map((source) => source.file)]).map((name) => [inCell(survey, name), edit(name)]);
}

const holds = ({ scope, value }: SettingsFile, list: string, entries: string[]): boolean =>
  scope !== 'policySettings' && toList(at(value, list) ?? []).some((entry) => entries.includes(String(entry)));

function costsOf(survey: ClaudeSurvey, { settings, remove, removeFrom }: Amendment): string[] {
  const adds = (key: string) => at(settings, key) !== undefined;
  const autoAllow = 'sandbox.autoAllowBashIfSandboxed';
  const mode = valueIn(survey, 'permissions.defaultMode');
  const excluded = removeFrom?.[excludedList] ?? [];
  const holders = survey.settings.filter((source) => holds(source, allowList, remove)).map(({ file }) => file);
  const isStrict = adds('permissions.defaultMode') ? false : mode === 'dontAsk';
  const sentences: [applies: boolean, sentence: string][] = [
    [
      adds('sandbox.enabled'),
      'The sandbox needs bubblewrap and socat on Linux. Without them Claude Code warns, and runs commands unconfined.',
    ],
    [
      adds('sandbox.enabled'),
      'Commands in the sandbox write only in the working folder, and reach only the hosts that are approved.',
    ],
    [
      adds('sandbox.enabled') && !adds(autoAllow) && valueIn(survey, autoAllow) !== false,
      'Some releases run commands in the sandbox with nobody asked, unless autoAllowBashIfSandboxed is false.',
    ],
    [adds('sandbox.allowUnsandboxedCommands'), "A command that fails in the sandbox can't be retried outside it."],
    [adds(autoAllow) && !adds('sandbox.enabled'), 'Commands in the sandbox now ask, unless a rule allows them.'],
    [adds('permissions.deny') || adds('sandbox.filesystem'), "What is denied can't be approved when it is wanted."],
    [adds('permissions.defaultMode'), `What the mode ${mode} let through now asks, unless a rule allows it.`],
    [
      remove.length > 0,
      `What ${listSome(remove)} allowed now ${isStrict ? 'is refused' : 'asks'}. The ${remove.length === 1 ? 'rule stands' : 'rules stand'} in ${holders.join(' and ')}.`,
    ],
    [excluded.length > 0, `What ${listSome(excluded)} excluded now runs in the sandbox, where it may fail.`],
  ];
  return sentences.flatMap(([applies, sentence]) => (applies ? sentence : []));
}
