import { stringify } from 'smol-toml';
import { merge } from '../../../support/json.js';
import { aboutSome, type Guarding, mightStop, serverGaps } from '../../guarding.js';
import { jsonLineOf, mapAt } from '../../shared/config/config-file.js';
import { notRunGaps, programKinds, toPrograms } from '../../shared/config/declared-programs.js';
import { realFoldersOf } from '../../shared/config/real-paths.js';
import { isRuleFile } from '../config/files.js';
import { guardSettings } from '../config/guarded-settings.js';
import { excludingTmp, withReadOnlyTmp } from '../config/machine-tmp.js';
import { findPrograms } from '../config/programs.js';
import { prohibitions } from '../config/prohibitions.js';
import { rewrite, settingsInCell } from '../config/rewrite.js';
import { sessionPlan } from '../config/session.js';
import type { CodexSurvey } from '../config/survey.js';
import { tomlLineOf } from '../config/toml-file.js';
import { ruleLineOf } from '../routes/prefix-rules.js';

export const guarding: Guarding<CodexSurvey> = {
  policyFiles:
    /(^|\/)\.codex\/(config\.toml|hooks\.json|hooks\/.*\.(\w*sh|[cm]?[jt]s|py|rb|pl)|rules\/[^/]+\.rules|agents\/.*\.toml)$/,
  prohibitions,
  sources: ({ configs, ruleFiles, hookFiles, roles }) =>
    [...configs, ...ruleFiles, ...hookFiles, ...roles].map(({ file }) => file),
  programs: (survey) => enabledPart(survey).programs,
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
    const row = sessionPlan(enabledPart(survey)).row(base, withPrograms);
    return { ...row, settings: { ...row.settings, ...excludingTmp } };
  },
  gaps(survey, withPrograms) {
    const active = enabledPart(survey).declared.filter(({ isOff }) => !isOff);
    const ofKind = (wanted: string) => active.filter(({ kind }) => kind === wanted);
    const filesOf = (sources: { file: string }[]) => sources.map(({ file }) => file);
    return [
      ...(withPrograms ? [] : notRunGaps(ofKind(programKinds.hook), mightStop)),
      ...serverGaps(ofKind(programKinds.server).map(({ name }) => name)),
      ...aboutSome(
        filesOf(survey.configs.filter(({ value }) => /auto|guardian/.test(String(value?.approvals_reviewer)))),
        (list) => `What the reviewing model of ${list} would approve: a route that waits for it counts as asked.`,
      ),
      ...aboutSome(
        filesOf(survey.configs.filter(({ value }) => !value)),
        (list) => `${list}: not valid TOML, so the session ran without what is in it.`,
      ),
      ...(survey.hasManaged ? ["--managed: the file is Claude Code's, and Codex doesn't read it."] : []),
    ];
  },
  placeOf({ texts }, file, { keys }) {
    const text = texts.get(file) ?? '';
    if (isRuleFile(file)) return { line: ruleLineOf(text, Number(keys[0])) };
    const names = keys.filter((key) => typeof key === 'string');
    return { line: file.endsWith('.toml') ? tomlLineOf(text, names) : jsonLineOf({ file, text }, keys) };
  },
};

/** The survey without the plugins that the folder only is or lists. */
function enabledPart(survey: CodexSurvey): CodexSurvey {
  const choices = survey.configs.map(({ value }) => mapAt(value?.plugins)).reduce(merge, {});
  const plugins = survey.plugins.filter(
    ({ name, marketplace, isInstalled }) => isInstalled || mapAt(choices[`${name}@${marketplace}`]).enabled === true,
  );
  const marketplace = plugins.some(({ index }) => index !== undefined) ? survey.marketplace : undefined;
  const declared = findPrograms(survey.configs, survey.hookFiles, { ...survey, plugins, marketplace });
  return { ...survey, plugins, marketplace, declared, programs: toPrograms(declared) };
}
