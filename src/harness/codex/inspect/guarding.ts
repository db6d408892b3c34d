import { stringify } from 'smol-toml';
import { mapAt, merge } from '../../../support/json.js';
import { type Guarding, sentenceAbout } from '../../guarding.js';
import { programKinds, toPrograms } from '../../shared/config/declared-programs.js';
import { realFoldersOf } from '../../shared/config/real-paths.js';
import { managedGap, programGaps } from '../../shared/policy/guard-gaps.js';
import { isRuleFile } from '../config/files.js';
import { guardSettings } from '../config/guarded-settings.js';
import { excludingTmp, withReadOnlyTmp } from '../config/machine-tmp.js';
import { ruleLineOf } from '../config/prefix-rules.js';
import { findPrograms } from '../config/programs.js';
import { prohibitions } from '../config/prohibitions.js';
import { rewrite, settingsInCell } from '../config/rewrite.js';
import { type CodexSurvey, filesOf } from '../config/survey.js';
import { placeIn } from '../config/toml-file.js';
import { sessionRow } from './session.js';

export const guarding: Guarding<CodexSurvey> = {
  policyFiles:
    /(^|\/)\.codex\/(config\.toml|hooks\.json|hooks\/.*\.(\w*sh|[cm]?[jt]s|py|rb|pl)|rules\/[^/]+\.rules|agents\/.*\.toml)$/,
  prohibitions,
  sources: ({ configs, ruleFiles, hookFiles, roles }) => filesOf([...configs, ...ruleFiles, ...hookFiles, ...roles]),
  programs: (survey) => withEnabledPlugins(survey).programs,
  hooks(survey) {
    const { plugins } = withEnabledPlugins(survey);
    return survey.hooks.filter(({ plugin }) => !plugin || plugins.includes(plugin));
  },
  rewrite(survey, withPrograms, subject) {
    const where = realFoldersOf(subject);
    const configs = survey.configs.map((config) => {
      const settings = { ...settingsInCell(config, survey, withPrograms), ...guardSettings(config, where) };
      return [config.file, stringify(withReadOnlyTmp(settings))];
    });
    // A rules file can only declare rules: its language has no way to start a program or to open a file.
    const rules = survey.ruleFiles.map(({ file, text }) => [file, text]);
    return { ...rewrite(survey, withPrograms), ...Object.fromEntries([...configs, ...rules]) };
  },
  row(survey, base, withPrograms) {
    const row = sessionRow(withEnabledPlugins(survey), base, withPrograms);
    return { ...row, settings: { ...row.settings, ...excludingTmp } };
  },
  gaps: (survey, withPrograms) => [
    ...programGaps(withEnabledPlugins(survey).declared, programKinds.hook, withPrograms),
    ...sentenceAbout(
      filesOf(survey.configs.filter(({ value }) => /auto|guardian/.test(String(value?.approvals_reviewer)))),
      (list) => `What the reviewing model of ${list} would approve: a route that waits for it counts as asked.`,
    ),
    ...sentenceAbout(
      filesOf(survey.configs.filter(({ value }) => !value)),
      (list) => `${list}: not valid TOML, so the session ran without what is in it.`,
    ),
    ...managedGap('Codex', survey),
  ],
  placeOf({ texts }, file, setting) {
    const text = texts.get(file) ?? '';
    return { line: isRuleFile(file) ? ruleLineOf(text, setting) : placeIn({ file, text }, setting.keys).line };
  },
};

/** The survey without the plugins that are neither installed nor enabled. */
function withEnabledPlugins(survey: CodexSurvey): CodexSurvey {
  const choices = survey.configs.map(({ value }) => mapAt(value?.plugins)).reduce(merge, {});
  const plugins = survey.plugins.filter(
    ({ name, marketplace, isInstalled }) => isInstalled || mapAt(choices[`${name}@${marketplace}`]).enabled === true,
  );
  const marketplace = plugins.some(({ index }) => index !== undefined) ? survey.marketplace : undefined;
  const declared = findPrograms(survey.configs, survey.hookFiles, { ...survey, plugins, marketplace });
  return { ...survey, plugins, marketplace, declared, programs: toPrograms(declared) };
}
