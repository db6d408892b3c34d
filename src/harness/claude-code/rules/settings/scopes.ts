import type { Warning } from '../../../../core/codes.js';
import type { KeyPath } from '../../../../core/edit.js';
import type { Finding } from '../../../../core/inspection.js';
import { isMap, type Json } from '../../../../support/json.js';
import type { FinishedTrials } from '../../../inspector.js';
import { valueAt } from '../../../shared/config/saved-json.js';
import type { SettingsFile } from '../../config/survey.js';
import { keptSettings } from '../../inspect/in-force.js';
import { answerFor, knownNameRows, knownNamesTrial, scopeControl } from '../../inspect/known-names.js';
import { noticesOf } from '../../warnings/notices.js';
import type { ClaudeRule } from '../rule.js';

/** A key or a value that the release knows, in a file that may not set it. */
export const scopes: ClaudeRule = {
  codes: ['setting-ignored'],
  experiments: knownNameRows,
  check: (survey, trials) => ({
    findings: keptSettings(survey, trials)
      .filter(({ scope }) => scope !== 'policySettings')
      .flatMap((source) => [...refusedKeys(source, trials), ...refusedValues(source, trials)]),
  }),
};

/**
 * The keys that only a policy may set, in every release that knows them. This list is used for a release that reports
 * every key as effective, whether it acts on it or not.
 */
const managedOnly =
  /^(allowManaged\w+Only|strictKnownMarketplaces|blockedMarketplaces|strictPluginOnlyCustomization|pluginTrustMessage|allowedChannelPlugins|channelsEnabled|forceRemoteSettingsRefresh|wslInheritsWindowsSettings|claudeMd)$/;

/** The keys that a repository may not choose for the people who work in it. This list is used in the same way. */
const personal = /^(autoMode|skipDangerousModePermissionPrompt|skipAutoPermissionPrompt|useAutoModeDuringPlan)$/;

const allowedPlaces = ({ scope }: SettingsFile): string =>
  scope === 'userSettings' ? 'managed settings' : '~/.claude/settings.json or managed settings';

function refusedKeys(source: SettingsFile, trials: FinishedTrials): Finding[] {
  const answer = answerFor(source, trials);
  const kept = answer?.sources[source.scope];
  if (!answer?.effective || !kept) return [];
  const isFiltered = !(scopeControl in answer.effective);
  const isListed = (key: string) => managedOnly.test(key) || (source.scope === 'projectSettings' && personal.test(key));
  const refused = scopedKeysIn(kept).filter(
    (keys) => valueAt(answer.effective, keys) === undefined || (!isFiltered && isListed(String(keys.at(-1)))),
  );
  // A switch that is off by default loses nothing when it is written as off and ignored.
  const isDefault = (keys: KeyPath) =>
    valueAt(kept, keys) === false && /^(allow|strict|skip|force)/.test(String(keys.at(-1)));
  return refused
    .filter((keys) => valueAt(source.value, keys) !== undefined && !isDefault(keys))
    .map((keys) => {
      const key = String(keys.at(-1));
      const isManaged = managedOnly.test(key);
      const isLostGuard = /^(allowManaged|strict|blocked)/.test(key);
      return {
        ...finding(source, keys, `The key "${key}" has no effect in this file.`),
        evidence:
          valueAt(answer.effective, keys) === undefined
            ? 'Asked for its settings, Claude Code had read the key from this file, and left it out of those in effect.'
            : "This release doesn't say which keys it leaves out. Those that do say so leave this one out of such a file.",
        fix: isManaged
          ? 'Set it in managed settings, or remove it.'
          : `Set it in ${allowedPlaces(source)}, or remove it.`,
        ...(isLostGuard && { severity: 'error' }),
      };
    });
}

/** The top keys, and those inside the maps that mix what any file may set with what only some may. */
function scopedKeysIn(value: Json, keys: KeyPath = []): KeyPath[] {
  const isMixed = keys.length === 0 || (/^(sandbox|permissions)$/.test(String(keys[0])) && keys.length < 3);
  if (isMap(value) && isMixed)
    return Object.entries(value).flatMap(([key, inner]) => scopedKeysIn(inner, [...keys, key]));
  return value === null || keys[0] === 'hooks' || keys[0] === 'env' ? [] : [keys];
}

/** What Claude Code logs of a value that a project may not choose. */
const refusals = {
  mode: /^settings defaultMode "(\w+)" ignored.*/,
  variable: /^(\w+) in (\S+) is ignored\W+project-scoped settings can't set.*/,
};

export const isAboutScope = ({ said = '' }: Warning): boolean =>
  Object.values(refusals).some((pattern) => pattern.test(said));

function refusedValues(source: SettingsFile, trials: FinishedTrials): Finding[] {
  if (source.scope === 'userSettings') return [];
  const logged = (pattern: RegExp) =>
    [knownNamesTrial(trials), trials.sessions[0].trial].flatMap((trial) =>
      trial ? noticesOf(trial.evidence).find(pattern) : [],
    );
  const refused = (keys: KeyPath, what: string, said: string): Finding => ({
    ...finding(source, keys, `${what} has no effect in this file.`),
    evidence: `Claude Code said: ${said}`,
    fix: `Set it in ${allowedPlaces(source)}, or remove it.`,
  });
  const modeKeys = ['permissions', 'defaultMode'];
  return [
    ...logged(refusals.mode)
      .filter(([, mode]) => valueAt(source.value, modeKeys) === mode)
      .map(([said, mode]) => ({
        ...refused(modeKeys, `The mode "${mode}"`, said),
        fix: `Remove it, and start the sessions that need it with --permission-mode ${mode}.`,
      })),
    ...logged(refusals.variable)
      .filter(
        ([, name = '', file = '']) => source.file.endsWith(file) && valueAt(source.value, ['env', name]) !== undefined,
      )
      .map(([said, name = '']) => ({ ...refused(['env', name], `The variable ${name}`, said), cause: 'env' })),
  ];
}

const finding = ({ file, lineOf }: SettingsFile, keys: KeyPath, message: string) => ({
  code: 'setting-ignored' as const,
  file,
  line: lineOf(keys),
  subject: keys.join('.'),
  message,
});
