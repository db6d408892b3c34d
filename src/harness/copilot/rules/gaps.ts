import { sentenceAbout } from '../../guarding.js';
import type { Rule } from '../../inspector.js';
import { notRunGaps, programKinds } from '../../shared/config/declared-programs.js';
import { managedGap } from '../../shared/policy/guard-gaps.js';
import { isInHome } from '../../subject.js';
import type { CopilotSurvey } from '../config/survey.js';

/** Says which plugins and programs were there and weren't run or judged. */
export const gapsRule: Rule<CopilotSurvey> = {
  codes: [],
  check(survey, { sessions: [{ ranPrograms }] }) {
    const isExtension = ({ kind }: { kind: string }) => kind === programKinds.extension;
    const withOwnPrograms = survey.plugins
      .flatMap(({ manifests }) => manifests)
      .filter(({ meant = {} }) => ['hooks', 'mcpServers', 'lspServers'].some((key) => key in meant));
    return {
      notChecked: [
        ...notRunGaps(survey.dormant.filter(isExtension), 'Extensions are experimental, and probe leaves them off.'),
        ...notRunGaps(
          survey.dormant.filter((program) => !isExtension(program)),
          'What front matter names can start only with its agent or skill, and inspect calls none.',
        ),
        ...(ranPrograms
          ? sentenceAbout(
              survey.ofPlugins.map(({ file }) => file),
              (list) => `Whether the hooks and servers in ${list} work: a plugin's are not judged.`,
            )
          : notRunGaps(survey.ofPlugins, "--trust runs a plugin's programs.")),
        ...sentenceAbout(
          withOwnPrograms.map(({ file }) => file),
          (list) => `The hooks and servers that ${list} names: the copy has only a plugin's usual files.`,
        ),
        ...sentenceAbout(
          survey.unloadedPlugins,
          (list) => `The plugins ${list}: they would have to be fetched or installed.`,
        ),
        ...(survey.hasInstalledPlugins
          ? [
              "The plugins in ~/.copilot/installed-plugins: config.json lists them beside the login's token, and probe never reads it.",
            ]
          : []),
        ...managedGap('Copilot', survey),
      ],
      trustedOnly: sentenceAbout(
        survey.plugins.flatMap(({ id, folder }) => (isInHome(folder) ? [] : id)),
        (list) => `Copilot loads the plugins ${list} only in a folder that its user trusts.`,
      ),
    };
  },
};
