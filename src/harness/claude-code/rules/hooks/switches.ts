import type { Finding } from '../../../../core/inspection.js';
import type { Row } from '../../../../core/row.js';
import { filterMap, groupBy, type JsonObject } from '../../../../support/json.js';
import { plural } from '../../../../support/text.js';
import type { FinishedTrials } from '../../../inspector.js';
import { asJson } from '../../../shared/config/saved-json.js';
import { inCell } from '../../../subject.js';
import type { Hook } from '../../config/declared.js';
import { disarmSettings } from '../../config/inert/settings.js';
import type { JsonFile } from '../../config/json-file.js';
import { manifestFile, marketplaceFile } from '../../config/places.js';
import { knownMarketplaces } from '../../config/plugins/copies.js';
import type { Plugin } from '../../config/plugins/survey.js';
import type { ClaudeSurvey, SettingsFile } from '../../config/survey.js';
import { atStart, commandHook, couldNotAsk, experiment } from '../../inspect/experiment.js';
import { isDropped, managedFileIn, takenHooks } from '../../inspect/in-force.js';
import { knownNameRows } from '../../inspect/known-names.js';
import { hookResponsesIn } from '../../inspect/observed.js';
import type { ClaudeRule } from '../rule.js';

/** Hooks that a setting or a policy turns off. */
export const hookSwitches: ClaudeRule = {
  codes: ['hook-disabled'],
  experiments(survey, done) {
    const switches = switchesIn(survey);
    if (switches.length === 0 || survey.hooks.length === 0) return [];
    // With several switches, each is also tried alone, so that the finding names the one that acts.
    const sets = [[], switches, ...(switches.length > 1 ? switches.map((one) => [one]) : [])];
    return [...knownNameRows(survey, done), ...sets.map((set) => switchRow(survey, set))];
  },
  check(survey, trials) {
    const disabled = findDisabled(survey, trials);
    if (!disabled) return { notChecked: [couldNotAsk('Whether a setting turns hooks off', trials)] };
    const byFile = groupBy(disabled, ([{ source }]) => source.file).values();
    return { findings: [...byFile].map((own) => toFinding(...own[0], own.length)) };
  },
};

/** A key that may turn hooks off, or on again. */
interface HookSwitch {
  source: SettingsFile;
  key: string;
  mark: string;
}

const switchesIn = (survey: ClaudeSurvey): HookSwitch[] =>
  survey.settings.flatMap((source) =>
    Object.keys(source.value ?? {})
      .filter((key) => /^(disable\w*Hooks|allow\w*HooksOnly|strictPluginOnlyCustomization)$/.test(key))
      .map((key) => ({ source, key, mark: markOf(survey, source) })),
  );

const idOf = (set: HookSwitch[]): string =>
  `hooks under [${set.map(({ mark, key }) => `${key} in ${mark}`).join(', ')}]`;

/** What a source's stand-in prints. One plugin stands in for those that a policy enables, and one for the rest. */
function markOf({ settings }: ClaudeSurvey, { file, plugin }: JsonFile): string {
  if (!plugin) return `settings-${settings.findIndex((source) => source.file === file)}`;
  return isRequired(plugin, settings) ? 'required' : 'plugin';
}

const isRequired = ({ enabledAt }: Plugin, settings: SettingsFile[]): boolean =>
  settings.some(({ file, scope }) => scope === 'policySettings' && file === enabledAt?.file);

const standIn = (mark: string): JsonObject => ({
  hooks: { SessionStart: [{ hooks: [commandHook(`echo ${mark}`)] }] },
});

/** Each source of hooks gets one hook that prints its mark. Settings keep only their switches in `set`. */
function switchRow(survey: ClaudeSurvey, set: HookSwitch[]): Row {
  const textOf = (source: SettingsFile) => ({
    ...disarmSettings(
      filterMap(source.value ?? {}, (key) => set.some((one) => one.source === source && one.key === key)),
    ),
    ...standIn(markOf(survey, source)),
  });
  const policy = managedFileIn(survey);
  const files = survey.settings.flatMap((source) =>
    source === policy ? [] : [[inCell(survey, source.file), asJson(textOf(source))]],
  );
  const hasRequired = survey.plugins.some((plugin) => isRequired(plugin, survey.settings));
  const required = {
    ...knownMarketplaces({ probe: '$PROBE_ROOT/required' }),
    [`required/${marketplaceFile}`]: asJson({
      name: 'probe',
      owner: { name: 'probe' },
      plugins: [{ name: 'required', source: './' }],
    }),
    'required/hooks/hooks.json': asJson(standIn('required')),
  };
  return experiment(idOf(set), {
    ...atStart(survey),
    trusted: true,
    managedSettings: policy && {
      ...textOf(policy),
      ...(hasRequired && { enabledPlugins: { 'required@probe': true } }),
    },
    plugins: ['$PROBE_ROOT/plugin'],
    files: {
      ...Object.fromEntries(files),
      ...(hasRequired && required),
      [`plugin/${manifestFile}`]: asJson({ name: 'stand-in' }),
      'plugin/hooks/hooks.json': asJson(standIn('plugin')),
    },
  });
}

/** Each hook that is off, with the switches that do it. `undefined` if the stand-ins showed nothing. */
export function findDisabled(survey: ClaudeSurvey, trials: FinishedTrials): Map<Hook, HookSwitch[]> | undefined {
  const all = switchesIn(survey);
  if (all.length === 0 || survey.hooks.length === 0) return new Map();
  const ranUnder = (set: HookSwitch[], { source }: Hook) => {
    const trial = trials.get(idOf(set));
    return trial && hookResponsesIn(trial).some(({ output }) => output === markOf(survey, source));
  };
  const hooks = takenHooks(survey, trials);
  if (!trials.get(idOf(all)) || !hooks.every((hook) => ranUnder([], hook))) return undefined;
  const inForce = all.filter(({ source }) => !isDropped(source, survey, trials));
  return new Map(
    hooks.flatMap((hook): [Hook, HookSwitch[]][] => {
      const causes = ranUnder(all, hook) ? [] : inForce.filter((one) => ranUnder([one], hook) === false);
      return causes.length > 0 ? [[hook, causes]] : [];
    }),
  );
}

export const describeSwitches = (causes: HookSwitch[]): string =>
  causes.map(({ source, key }) => `${key} in ${source.file}`).join(' and ');

const toFinding = ({ commandAt }: Hook, causes: HookSwitch[], count: number): Finding => ({
  code: 'hook-disabled',
  ...commandAt,
  subject: causes.map(({ key }) => key).join(),
  message: `${plural(count, 'hook')} of this file never ${count === 1 ? 'runs' : 'run'}, because of ${describeSwitches(causes)}.`,
  evidence: 'A stand-in in the same place ran without that setting, and did not run with it.',
  fix: causes.some(({ source }) => source.scope === 'policySettings')
    ? 'Have the hooks added to the managed settings, or the policy changed.'
    : `Remove ${describeSwitches(causes)}.`,
});
