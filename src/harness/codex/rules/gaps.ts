import { unique } from '../../../support/json.js';
import { listSome } from '../../../support/text.js';
import { mapAt } from '../../config-file.js';
import { type DeclaredProgram, notRunGaps, programKinds } from '../../declared-programs.js';
import type { Rule } from '../../inspector.js';
import { sessionSettings } from '../config/settings.js';
import type { CodexSurvey } from '../config/survey.js';
import { isJudgedServer, sentServer } from '../servers.js';

const firesInEverySession = ({ name }: DeclaredProgram): boolean =>
  /^(SessionStart|UserPromptSubmit|Stop)\b/.test(name);

/** Says what was there and wasn't run or judged. */
export const gapsRule: Rule<CodexSurvey> = {
  codes: [],
  check(survey, { sessions: [{ trial, ranPrograms }] }) {
    const { configs, hookFiles, ruleFiles, roles } = survey;
    const active = survey.declared.filter(({ isOff }) => !isOff);
    const hooks = active.filter(({ kind }) => kind === programKinds.hook);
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
              ...notRunGaps(
                hooks.filter((hook) => !firesInEverySession(hook)),
                'No call was made to set off their events.',
              ),
              ...about(
                filesOf(hooks.filter(firesInEverySession)),
                (list) => `Whether the hooks of ${list} worked: Codex doesn't say.`,
              ),
              ...about(
                unknown.map(({ name }) => name),
                (list) =>
                  `The MCP servers ${list}: the request doesn't name them, and they may need a credential or the network.`,
              ),
            ]
          : notRunGaps([...hooks, ...servers], '--trust runs them.')),
        ...about(filesOf(hooks), (list) => `Whether the events and matchers in ${list} catch what they name.`),
        ...about(
          filesOf(ruleFiles),
          (list) => `Whether the rules in ${list} match what they name. Only their loading was tried.`,
        ),
        ...about(filesOf(roles), (list) => `Whether the settings in ${list} hold once the agent runs.`),
        ...about(
          filesOf(configs.filter(({ value }) => Object.keys(mapAt(value)).length > 0)),
          (list) =>
            `Whether the values in ${list} have the effect that was meant, such as its sandbox, permissions and providers.`,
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
