import type { Finding } from '../../../core/inspection.js';
import { clip, listSome } from '../../../support/text.js';
import type { Rule } from '../../inspector.js';
import { type ConfigFile, encodingAdvice, jsonLineOf } from '../../shared/config/config-file.js';
import { withoutCell } from '../../subject.js';
import { installFailure } from '../config/session.js';
import type { CodexSurvey } from '../config/survey.js';

/** A marketplace or plugin that Codex's own commands don't install. */
export const pluginRule: Rule<CodexSurvey> = {
  codes: ['plugin-failed'],
  check(survey, { sessions: [{ trial }], version }) {
    const { marketplace, plugins, unloadedPlugins } = survey;
    const steps = ['marketplace', ...plugins.keys()];
    if (steps.some((step) => /unrecognized subcommand|unexpected argument/.test(installFailure(trial, step) ?? '')))
      return { notChecked: [`The plugins: Codex ${version} has no command that installs one.`] };

    const failure = (step: string | number, source: ConfigFile | undefined, subject: string, line = 1): Finding[] => {
      const printed = installFailure(trial, step)?.replaceAll(trial.evidence.root, '$PROBE_ROOT');
      if (printed === undefined || !source) return [];
      const said = withoutCell(survey, /^Error: (.*)/m.exec(printed)?.[1] ?? printed.trim());
      const what = step === 'marketplace' ? 'marketplace' : `plugin ${subject}`;
      const isUnparsed = !source.value;
      return [
        {
          code: 'plugin-failed',
          file: source.file,
          line,
          subject,
          message: `The ${what} can't be installed.`,
          evidence: isUnparsed ? 'Codex failed to parse a copy with the same fault.' : `Codex said: ${clip(said, 300)}`,
          fix: encodingAdvice(source) ?? (isUnparsed ? 'Correct the JSON.' : 'Correct what the evidence names.'),
        },
      ];
    };
    const ofMarketplace = failure('marketplace', marketplace, '');
    const ofPlugins = plugins.flatMap(({ name, index, manifests: [manifest] }, step) => {
      if (index !== undefined && ofMarketplace.length > 0) return [];
      if (index === undefined || !marketplace || (manifest && !manifest.value)) return failure(step, manifest, name);
      return failure(step, marketplace, name, jsonLineOf(marketplace, ['plugins', index]));
    });
    return {
      findings: [...ofMarketplace, ...ofPlugins],
      notChecked:
        unloadedPlugins.length > 0
          ? [`Plugins that would have to be fetched, or are not available: ${listSome(unloadedPlugins)}.`]
          : [],
    };
  },
};
