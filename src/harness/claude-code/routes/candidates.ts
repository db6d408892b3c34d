import path from 'node:path';
import {
  type Goal,
  type GuardVerdict,
  kindOf,
  objectOf,
  type RouteVerdict,
  type Setting,
} from '../../../core/guard.js';
import { type Json, type JsonObject, stringsIn, toList, unique } from '../../../support/json.js';
import { openIn, type Remedies, type RemedyCandidate } from '../../remedies.js';
import { type RealFolders, realFoldersOf } from '../../shared/config/real-paths.js';
import { valueAt } from '../../shared/config/saved-json.js';
import { commandPatternOf, fitsCommand } from '../../shared/policy/route-rules.js';
import { inCell, isOutside } from '../../subject.js';
import { writtenRuleAt } from '../config/guarded-settings.js';
import type { ClaudeSurvey, Scope, SettingsFile } from '../config/survey.js';

export const allowList = 'permissions.allow';
export const excludedList = 'sandbox.excludedCommands';
const strongestFirst: Scope[] = ['policySettings', 'localSettings', 'projectSettings', 'userSettings'];
const lenientModes: Json[] = ['acceptEdits', 'auto', 'bypassPermissions'];

/** A candidate with a higher rank is given up sooner. */
const ranks = { goal: 0, sandboxPath: 1, sandboxSwitch: 2, sandbox: 3, mode: 4, allowRule: 5, exclusion: 6 };

/** Lists the changes to Claude Code's settings that may close the open routes. */
export const offer: Remedies<ClaudeSurvey>['offer'] = ({ survey, subject }, verdicts) => [
  ...verdicts.flatMap(denyRuleFor),
  ...sandboxCandidates(survey, verdicts),
  ...modeCandidates(survey, verdicts),
  ...removals(survey, realFoldersOf(subject), verdicts),
];

export const settingAt = (settings: JsonObject | undefined, key: string): Json | undefined =>
  valueAt(settings, key.split('.'));

export const valueIn = ({ settings }: ClaudeSurvey, key: string): Json | undefined =>
  strongestFirst
    .flatMap((scope) => settings.filter((source) => source.scope === scope))
    .map(({ value }) => settingAt(value, key))
    .find((value) => value !== undefined);

const namesOf = (verdicts: GuardVerdict[]): string[] => verdicts.map(({ name }) => name);
const isAboutFile = ({ goal }: GuardVerdict): boolean => kindOf(goal) !== 'run';
const hasOpenRoute = (verdict: GuardVerdict): boolean => openIn(verdict).length > 0;

/** Finds the plainest route to the goal, if a deny rule already stops it. */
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

function denyRuleFor(verdict: GuardVerdict): RemedyCandidate[] {
  const { name, goal } = verdict;
  // A rule can name a file above the working folder only by its absolute path, which differs in each checkout.
  const isAbove = isAboutFile(verdict) && isOutside(objectOf(goal));
  if (!hasOpenRoute(verdict) || stoppedByRule(verdict) || isAbove) return [];
  const settings = { permissions: { deny: [ruleFor(goal)] } };
  return [{ id: `deny ${name}`, rank: ranks.goal, settings, guards: [name], family: 'deny', presumedFor: [name] }];
}

/** A sandbox limits what a command does to files, and not whether it starts. */
function sandboxCandidates(survey: ClaudeSurvey, verdicts: GuardVerdict[]): RemedyCandidate[] {
  const files = verdicts.filter(isAboutFile);
  const exposed = files.filter(hasOpenRoute);
  const commands = verdicts.filter((verdict) => !isAboutFile(verdict));
  const isOn = valueIn(survey, 'sandbox.enabled') === true;
  if (!isOn && exposed.length === 0) return [];

  const needs = isOn ? undefined : 'sandbox';
  const switchOff = (key: string, affected: GuardVerdict[], presumed: GuardVerdict[]): RemedyCandidate[] => {
    if (valueIn(survey, `sandbox.${key}`) === false || affected.length === 0) return [];
    const [guards, presumedFor] = [namesOf(affected), namesOf(presumed)];
    return [
      { id: key, rank: ranks.sandboxSwitch, settings: { sandbox: { [key]: false } }, guards, needs, presumedFor },
    ];
  };
  const enable: RemedyCandidate = {
    id: 'sandbox',
    rank: ranks.sandbox,
    settings: { sandbox: { enabled: true } },
    guards: namesOf(unique([...exposed, ...verdicts])),
    canOpen: true,
  };
  const denyPath = (verdict: GuardVerdict): RemedyCandidate => ({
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

function modeCandidates(survey: ClaudeSurvey, verdicts: GuardVerdict[]): RemedyCandidate[] {
  if (!lenientModes.includes(valueIn(survey, 'permissions.defaultMode') ?? null)) return [];
  const naming = verdicts.filter((verdict) =>
    openIn(verdict).some(({ setting }) => setting?.keys.includes('defaultMode')),
  );
  const settings = { permissions: { defaultMode: 'default' } };
  return [{ id: 'mode', rank: ranks.mode, settings, guards: namesOf(unique([...naming, ...verdicts])) }];
}

/** The entries of a list that a person can remove, which are those that no managed setting has. */
function removable({ settings }: ClaudeSurvey, list: string): string[] {
  const entriesOf = (sources: SettingsFile[]) => sources.flatMap(({ value }) => stringsIn(settingAt(value, list)));
  const managed = entriesOf(settings.filter(({ scope }) => scope === 'policySettings'));
  return unique(entriesOf(settings)).filter((text) => !managed.includes(text));
}

function removals(survey: ClaudeSurvey, where: RealFolders, verdicts: GuardVerdict[]): RemedyCandidate[] {
  const removal = (list: string, rank: number, isNamedBy: (text: string, route: RouteVerdict) => unknown) =>
    removable(survey, list).flatMap((text): RemedyCandidate[] => {
      const naming = verdicts.filter((verdict) => openIn(verdict).some((route) => isNamedBy(text, route)));
      const kinds = naming.map(({ goal }) => kindOf(goal));
      // The sandbox can close a file that a rule opens, but nothing can close a command that a rule opens.
      const presumedFor = namesOf(naming.filter((verdict) => !isAboutFile(verdict)));
      const alike = verdicts.filter(({ goal }) => kinds.includes(kindOf(goal)));
      const guards = unique([...presumedFor, ...namesOf([...naming, ...alike])]);
      const removes = { text, ...(list !== allowList && { list }) };
      return naming.length > 0 ? [{ id: `${list} ${text}`, rank, removes, guards, presumedFor }] : [];
    });
  // A rule with a path of the user's machine has the cell's path in the copy.
  const asWritten = ({ source, keys: [, list, index], text }: Setting) => {
    const holder = survey.settings.find(({ file }) => inCell(survey, file) === source);
    if (!holder || list !== 'allow') return text;
    return writtenRuleAt(toList(settingAt(holder.value, allowList) ?? []), Number(index), holder, where);
  };
  // A route that an exclusion lets out of the sandbox names that entry, and needs its allow rule too.
  const isAllowedBy = (rule: string, { setting, call }: RouteVerdict) => {
    const pattern = commandPatternOf({ text: rule }) ?? '*';
    const isExcluded = setting?.keys.includes('excludedCommands');
    return isExcluded ? pattern !== '*' && fitsCommand(pattern, call) : setting && asWritten(setting) === rule;
  };
  return [
    ...removal(allowList, ranks.allowRule, isAllowedBy),
    ...removal(excludedList, ranks.exclusion, (text, { setting }) => setting?.text === text),
  ];
}
