import type { Gap } from '../../../core/inspection.js';
import { sentenceAbout } from '../../guarding.js';
import type { FinishedTrials, Rule } from '../../inspector.js';
import { notRunGaps, programKinds } from '../../shared/config/declared-programs.js';
import { activePrograms, managedGap } from '../../shared/policy/guard-gaps.js';
import { isInHome } from '../../subject.js';
import { inertSettings } from '../config/settings.js';
import { type CodexSurvey, filesOf } from '../config/survey.js';
import { hookStatuses } from '../inspect/hook-statuses.js';
import { serverState } from '../read/servers.js';

const unjudgedValues =
  /^(sandbox_workspace_write|permissions|default_permissions|model_providers?|shell_environment_policy)$/;

/** Says what was there and wasn't run or judged. */
export const gapsRule: Rule<CodexSurvey> = {
  codes: [],
  check(survey, trials) {
    const { configs, hookFiles, ruleFiles, roles, declared } = survey;
    const unjudged = configs.filter(({ value = {} }) => Object.keys(value).some((key) => unjudgedValues.test(key)));
    const withPrompt = configs.filter(
      (config) => config.value?.model_instructions_file && !inertSettings(config, survey).model_instructions_file,
    );
    const ofProject = filesOf([...configs, ...hookFiles, ...ruleFiles, ...roles]).filter((file) => !isInHome(file));
    const withHooks = filesOf(activePrograms(declared, programKinds.hook));
    return {
      notChecked: [
        ...unseenPrograms(survey, trials),
        ...sentenceAbout(
          filesOf(unjudged),
          (list) =>
            `Whether the sandbox, permissions, environment and providers of ${list} have the effect that was meant.`,
        ),
        ...sentenceAbout(
          filesOf(withPrompt),
          (list) => `The model_instructions_file of ${list}: it is no Markdown or text file that probe can take.`,
        ),
        ...managedGap('Codex', survey),
      ],
      trustedOnly: [
        ...sentenceAbout(ofProject, (list) => `Codex reads ${list} only in a project that its user trusts.`),
        ...sentenceAbout(withHooks, (list) => `Codex runs the hooks of ${list} only once its user has reviewed them.`),
      ],
    };
  },
};

function unseenPrograms(survey: CodexSurvey, trials: FinishedTrials): (string | Gap)[] {
  const [{ trial, ranPrograms }] = trials.sessions;
  const hooks = activePrograms(survey.declared, programKinds.hook);
  const servers = activePrograms(survey.declared, programKinds.server);
  if (!ranPrograms)
    return [hooks, servers].flatMap((some) => notRunGaps(some, `--trust runs ${some.length === 1 ? 'it' : 'them'}.`));
  const unrun = hooks.filter(({ command }) => hookStatuses(command, trials).length === 0);
  const unknown = servers.map(({ name }) => name).filter((name) => serverState(survey, trial, name) === 'unknown');
  return [
    ...notRunGaps(unrun, 'Nothing in the sessions was seen to set off such a hook.'),
    ...sentenceAbout(
      unknown,
      (list) =>
        `The MCP servers ${list}: the request doesn't name them, and they may need a credential or the network.`,
    ),
  ];
}
