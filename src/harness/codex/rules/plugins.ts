import type { Finding } from '../../../core/inspection.js';
import { rootVariable } from '../../../core/row.js';
import { clip } from '../../../support/text.js';
import { sentenceAbout } from '../../guarding.js';
import type { Rule } from '../../inspector.js';
import { type ConfigFile, encodingAdvice, jsonLineOf } from '../../shared/config/config-file.js';
import { withoutCell } from '../../subject.js';
import type { CodexSurvey } from '../config/survey.js';
import { installFailure } from '../inspect/session.js';

/** A marketplace or plugin that Codex's own commands don't install. */
export const pluginRule: Rule<CodexSurvey> = {
  codes: ['plugin-failed'],
  check(survey, { sessions: [{ trial }], version }) {
    const { marketplace, plugins, unloadedPlugins } = survey;
    const steps = ['marketplace', ...plugins.keys()];
    if (steps.some((step) => /unrecognized subcommand|unexpected argument/.test(installFailure(trial, step) ?? '')))
      return { notChecked: [`The plugins: Codex ${version} has no command that installs one.`] };

    const judgeStep = (step: string | number, source: ConfigFile | undefined, subject: string, line = 1): Finding[] => {
      const printed = installFailure(trial, step)?.replaceAll(trial.evidence.root, rootVariable);
      if (printed === undefined || !source) return [];
      const said = withoutCell(survey, /^Error: (.*)/m.exec(printed)?.[1] ?? printed.trim());
      const message = `The ${step === 'marketplace' ? step : `plugin ${subject}`} can't be installed.`;
      const evidence = source.value
        ? `Codex said: ${clip(said, 300)}`
        : 'Codex failed to parse a copy with the same fault.';
      const fix = encodingAdvice(source) ?? (source.value ? 'Correct what the evidence names.' : 'Correct the JSON.');
      return [{ code: 'plugin-failed', file: source.file, line, subject, message, evidence, fix }];
    };
    const ofMarketplace = judgeStep('marketplace', marketplace, '');
    const ofPlugins = plugins.flatMap(({ name, index, manifests: [manifest] }, step) => {
      if (index !== undefined && ofMarketplace.length > 0) return [];
      if (index === undefined || !marketplace || (manifest && !manifest.value)) return judgeStep(step, manifest, name);
      return judgeStep(step, marketplace, name, jsonLineOf(marketplace, ['plugins', index]));
    });
    return {
      findings: [...ofMarketplace, ...ofPlugins],
      notChecked: sentenceAbout(
        unloadedPlugins,
        (list) => `Plugins that would have to be fetched, or are not available: ${list}.`,
      ),
    };
  },
};
