import { unique } from '../../../support/json.js';
import { listSome } from '../../../support/text.js';
import type { Rule } from '../../inspector.js';
import { mapAt } from '../../shared/config/config-file.js';
import { notRunGaps, programKinds } from '../../shared/config/declared-programs.js';
import { sessionSettings } from '../config/settings.js';
import type { CodexSurvey } from '../config/survey.js';
import { isJudgedServer, sentServer } from '../read/servers.js';
import { endsOf } from './hooks/runs.js';

const unjudgedValues =
  /^(sandbox_workspace_write|permissions|default_permissions|model_providers?|shell_environment_policy)$/;

/** Says what was there and wasn't run or judged. */
export const gapsRule: Rule<CodexSurvey> = {
  codes: [],
  check(survey, trials) {
    const [{ trial, ranPrograms }] = trials.sessions;
    const { configs, hookFiles, ruleFiles, roles } = survey;
    const active = survey.declared.filter(({ isOff }) => !isOff);
    const hooks = active.filter(({ kind }) => kind === programKinds.hook);
    const unrun = hooks.filter(({ command }) => endsOf(command, trials).length === 0);
    const servers = active.filter(({ kind }) => kind === programKinds.server);
    const unknown = servers.filter(({ name }) => !sentServer(trial, name) && !isJudgedServer(survey, trial, name));
    const prompts = configs.filter(
      (config) => config.value?.model_instructions_file && !sessionSettings(config, survey).model_instructions_file,
    );
    const about = (names: string[], sentence: (list: string) => string) =>
      names.length > 0 ? [sentence(listSome(unique(names)))] : [];
    const filesOf = (sources: { file: string }[]) => sources.map(({ file }) => file);
    const ofProject = filesOf([...configs, ...hookFiles, ...ruleFiles, ...roles]).filter(
      (file) => !file.startsWith('~/'),
    );
    return {
      notChecked: [
        ...(ranPrograms
          ? [
              ...notRunGaps(unrun, 'Nothing in the sessions was seen to set off such a hook.'),
              ...about(
                unknown.map(({ name }) => name),
                (list) =>
                  `The MCP servers ${list}: the request doesn't name them, and they may need a credential or the network.`,
              ),
            ]
          : [hooks, servers].flatMap((some) => notRunGaps(some, `--trust runs ${some.length === 1 ? 'it' : 'them'}.`))),
        ...about(
          filesOf(configs.filter(({ value }) => Object.keys(mapAt(value)).some((key) => unjudgedValues.test(key)))),
          (list) =>
            `Whether the sandbox, permissions, environment and providers of ${list} have the effect that was meant.`,
        ),
        ...about(
          filesOf(prompts),
          (list) => `The model_instructions_file of ${list}: it is no Markdown or text file that probe can take.`,
        ),
        ...(survey.hasManaged ? ["--managed: the file is Claude Code's, and Codex doesn't read it."] : []),
      ],
      trustedOnly: [
        ...about(ofProject, (list) => `Codex reads ${list} only in a project that its user trusts.`),
        ...about(filesOf(hooks), (list) => `Codex runs the hooks of ${list} only once its user has reviewed them.`),
      ],
    };
  },
};
