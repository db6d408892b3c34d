import type { Gap, SessionItem } from '../../../../core/inspection.js';
import { sentenceAbout } from '../../../guarding.js';
import type { FinishedTrials, Rule } from '../../../inspector.js';
import { notRunGaps } from '../../../shared/config/declared-programs.js';
import { hookName } from '../../../shared/config/survey.js';
import { toRuleResult } from '../../../shared/findings.js';
import { sumBytes } from '../../../shared/prose/items.js';
import { isInHome } from '../../../subject.js';
import { hookPrograms, languageServer } from '../../config/declared.js';
import { serversIn } from '../../config/servers.js';
import type { CopilotSurvey } from '../../config/survey.js';
import { type FileTrial, fileTrialRows, isForServers, readFileTrial } from './file-trial.js';
import { judgeDroppedFiles } from './hook-files.js';
import { type HookTrial, hookTrialRows, readHookTrial } from './hook-trial.js';
import { hookState, judgeHooks } from './hooks.js';
import { judgePermissionRules } from './permissions.js';
import { runRows, statusesOf } from './runs.js';
import { judgeServers, serverState } from './servers.js';

/** The survey, and what the sessions with stand-ins showed. A trial is `undefined` if it wasn't needed or didn't run. */
export interface ProgramResults {
  survey: CopilotSurvey;
  trials: FinishedTrials;
  fileTrial?: FileTrial;
  hookTrial?: HookTrial;
}

/** Finds the hooks, permission rules and servers that don't do what they were written for. */
export const programsRule: Rule<CopilotSurvey> = {
  codes: [
    ...(['settings-dropped', 'setting-skipped', 'setting-ignored', 'misplaced', 'shadowed'] as const),
    ...(['rule-ineffective', 'hook-disabled', 'hook-matcher', 'hook-failed', 'hook-variable'] as const),
    ...(['hook-condition', 'hook-output', 'hook-timeout', 'mcp-failed'] as const),
  ],
  experiments: (survey, done) => [...fileTrialRows(survey), ...hookTrialRows(survey), ...runRows(survey, done)],
  check(survey, trials) {
    const results = readResults(survey, trials);
    const { fileTrial, hookTrial } = results;
    const { findings, notChecked } = toRuleResult([
      ...findMissingTrial(results),
      ...(fileTrial ? judgeDroppedFiles(survey, fileTrial, hookTrial) : []),
      ...judgeServers(results),
      ...(fileTrial && hookTrial ? judgePermissionRules(survey, fileTrial, hookTrial) : []),
      ...judgeHooks(results),
    ]);
    // Hooks may share a matcher or a script.
    const byPlace = new Map(findings.map((one) => [JSON.stringify([one.code, one.file, one.line, one.subject]), one]));
    const notRun = trials.consent ? findUnrunPrograms(results) : notRunGaps(survey.declared, '--trust runs them.');
    const files = [...survey.hooks, ...survey.servers].map(({ source }) => source.file);
    return {
      findings: [...byPlace.values()],
      notChecked: [...notRun, ...notChecked],
      trustedOnly: sentenceAbout(
        files.filter((file) => !isInHome(file)),
        (list) =>
          `Copilot starts the hooks and servers of ${list} only in a folder that its user trusts, and leaves them out elsewhere without a word.`,
      ),
    };
  },
};

/** The items for the hooks and the MCP servers. */
export function programItems(survey: CopilotSurvey, trials: FinishedTrials): SessionItem[] {
  const results = readResults(survey, trials);
  const hooks = survey.hooks.map((hook): SessionItem => {
    return { kind: 'hook', name: hookName(hook), file: hook.source.file, bytes: 0, ...hookState(hook, results) };
  });
  const { parts } = trials.sessions[0].trial;
  const written = [...survey.servers, ...survey.strayFiles.filter(isForServers).flatMap(serversIn)];
  const servers = written.map((server): SessionItem => {
    const { name, source } = server;
    const tools = parts.filter((part) => part.source === 'mcp' && part.name?.startsWith(`${name}-`));
    return { kind: 'server', name, file: source.file, bytes: sumBytes(tools), ...serverState(server, results) };
  });
  return [...hooks, ...servers];
}

function readResults(survey: CopilotSurvey, trials: FinishedTrials): ProgramResults {
  return { survey, trials, fileTrial: readFileTrial(survey, trials), hookTrial: readHookTrial(survey, trials) };
}

/** With consent, the hooks and language servers that no session was seen to start. */
function findUnrunPrograms(results: ProgramResults): Gap[] {
  const { survey, trials } = results;
  const hooks = survey.hooks.filter(
    (hook) => hookState(hook, results).state === 'not checked' && statusesOf(hook, survey, trials).length === 0,
  );
  return [
    ...notRunGaps(hookPrograms(hooks), 'Nothing in the sessions was seen to set off such a hook.'),
    ...notRunGaps(
      survey.declared.filter(({ kind }) => kind === languageServer),
      'Copilot starts one only for a call of the tool lsp, and inspect makes none.',
    ),
  ];
}

function findMissingTrial({ survey, trials, fileTrial, hookTrial }: ProgramResults): string[] {
  const isMissing =
    (!fileTrial && fileTrialRows(survey).length > 0) || (!hookTrial && hookTrialRows(survey).length > 0);
  const gap = `The hooks, permission rules and servers: Copilot ${trials.version} did not run probe's stand-ins as expected.`;
  return isMissing ? [gap] : [];
}
