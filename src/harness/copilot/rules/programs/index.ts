import type { Finding, SessionItem } from '../../../../core/inspection.js';
import { unique } from '../../../../support/json.js';
import { aboutSome } from '../../../guarding.js';
import type { FinishedTrials, Rule } from '../../../inspector.js';
import { mapAt } from '../../../shared/config/config-file.js';
import { notRunGaps } from '../../../shared/config/declared-programs.js';
import { isInHome } from '../../../subject.js';
import { type Hook, hookName } from '../../config/hooks.js';
import { type Server, serversIn } from '../../config/servers.js';
import { judgeAnswer, judgeKeys, judgeScript, judgeVariables } from './commands.js';
import { judgeFields, judgeSecondParse } from './fields.js';
import { droppedFiles, misplacedFiles, skippedEvents, switchOf, turnedOff } from './hook-files.js';
import { judgeEntry, judgeEvents, judgeMatcher } from './matchers.js';
import { isForServers, type Mirror, mirrorOf, mirrorRows, type Surveyed } from './mirror.js';
import { ignoredRules } from './permissions.js';
import { isFailure, judgeRun, runRows, statusesOf } from './runs.js';
import { judgeServers, serverState } from './servers.js';
import { type Shown, shownBy, standInRows } from './stand-ins.js';

/** A hook, a permission rule or a server that doesn't do what it was written for. */
const programRule: Rule<Surveyed> = {
  codes: [
    ...([
      'settings-dropped',
      'setting-skipped',
      'setting-ignored',
      'misplaced',
      'shadowed',
      'rule-ineffective',
    ] as const),
    ...(['hook-disabled', 'hook-matcher', 'hook-failed', 'hook-variable', 'hook-condition', 'hook-output'] as const),
    ...(['hook-timeout', 'mcp-failed'] as const),
  ],
  experiments: (survey, done) => [...mirrorRows(survey), ...standInRows(survey), ...runRows(survey, done)],
  check(survey, trials) {
    const [mirror, shown] = [mirrorOf(survey, trials), shownBy(survey, trials)];
    const lacksTrial = (!mirror && mirrorRows(survey).length > 0) || (!shown && standInRows(survey).length > 0);
    const judged = [
      lacksTrial
        ? `The hooks, permission rules and servers: Copilot ${trials.version} did not run probe's stand-ins as expected.`
        : [],
      mirror ? [...droppedFiles(survey, mirror, shown), ...judgeServers(survey, trials, mirror, shown)] : [],
      mirror && shown ? judgeHooksAndRules(survey, trials, mirror, shown) : [],
    ].flat();
    const findings = judged.filter((one) => typeof one !== 'string');
    // Hooks may share a matcher or a script.
    const byPlace = new Map(findings.map((one) => [JSON.stringify([one.code, one.file, one.line, one.subject]), one]));
    const notRun = trials.consent ? [] : notRunGaps(survey.declared, '--trust runs them.');
    const needingTrust = unique([...survey.hooks, ...survey.servers].map(({ source }) => source.file)).filter(
      (file) => !isInHome(file),
    );
    return {
      findings: [...byPlace.values()],
      notChecked: [...notRun, ...judged.filter((one) => typeof one === 'string')],
      trustedOnly: aboutSome(
        needingTrust,
        (list) =>
          `Copilot starts the hooks and servers of ${list} only in a folder that its user trusts, and leaves them out elsewhere without a word.`,
      ),
    };
  },
};

export const programRules = [programRule];

function judgeHooksAndRules(
  survey: Surveyed,
  trials: FinishedTrials,
  mirror: Mirror,
  shown: Shown,
): (Finding | string)[] {
  // A file that is turned off, or not read from this folder, has no fault that matters here.
  const files = [...survey.settingsFiles, ...survey.hookFiles].filter(
    (source) => (mirror.took(source) || mirror.complaintAbout(source)) && !source.meant?.disableAllHooks,
  );
  return [
    ...ignoredRules(survey, mirror, shown),
    ...turnedOff(survey, mirror),
    ...(switchOf(survey) ? [] : misplacedFiles(survey, mirror)),
    ...files.flatMap((source) => judgeEvents(source, survey.hooks, shown)),
    ...files.filter(mirror.took).flatMap((source) => skippedEvents(source, shown)),
    ...survey.hooks
      .filter(({ source }) => files.includes(source))
      .flatMap((hook) => judgeHook(hook, survey, trials, mirror, shown)),
  ];
}

function judgeHook(
  hook: Hook,
  survey: Surveyed,
  trials: FinishedTrials,
  mirror: Mirror,
  shown: Shown,
): (Finding | string)[] {
  if (!shown.knows(hook.event)) return [];
  const skipped = judgeEntry(hook, shown);
  const isFileFault = survey.settingsFiles.includes(hook.source) && !mirror.took(hook.source);
  const ofEntry = skipped ? (isFileFault ? undefined : skipped) : judgeMatcher(hook, survey.hooks, shown);
  // In Claude Code's file, a hook that catches nothing of Copilot's is Claude Code's alone.
  if (hook.source.isShared && !skipped && shown.firings(hook)?.length === 0) return ofEntry ? [ofEntry] : [];
  const ofCommand = [
    ...[judgeScript(hook, survey, shown), judgeAnswer(hook, shown)].filter((one) => one !== undefined),
    ...[
      ...judgeVariables(hook, shown),
      ...judgeFields(hook, shown),
      ...judgeSecondParse(hook, shown),
      ...judgeKeys(hook, shown),
    ],
  ];
  const isExplained = ofCommand.some(({ code }) => /^hook-(failed|variable)$/.test(code));
  const ofRun = isExplained ? undefined : judgeRun(hook, statusesOf(hook, survey, trials), shown);
  return [ofEntry ?? [], ofCommand, ofRun ?? []].flat();
}

type State = Pick<SessionItem, 'state' | 'reason'>;

function hookState(hook: Hook, survey: Surveyed, trials: FinishedTrials, mirror?: Mirror, shown?: Shown): State {
  const { source, event } = hook;
  if (!mirror || !shown) return { state: 'not checked' };
  if (!shown.knows(event))
    return { state: source.isShared ? 'not offered' : 'ignored', reason: `Copilot has no event ${event}.` };
  if (!mirror.took(source)) {
    if (mirror.complaintAbout(source)) return { state: 'ignored', reason: 'Copilot drops its file.' };
    const isOff = switchOf(survey) || source.meant?.disableAllHooks;
    return {
      state: 'not offered',
      reason: isOff ? 'disableAllHooks turns it off.' : "Copilot doesn't read its file from this folder.",
    };
  }
  const fault = judgeHook(hook, survey, trials, mirror, shown)
    .filter((one) => typeof one !== 'string')
    .find(({ code }) => !/^(hook-(timeout|condition)|setting-ignored)$/.test(code));
  if (!Array.isArray(mapAt(source.meant?.hooks)[event]) && !shown.ran('single'))
    return { state: 'ignored', reason: `${event} holds no list.` };
  if (fault) return { state: 'ignored', reason: fault.message };
  const statuses = statusesOf(hook, survey, trials);
  return { state: statuses.length > 0 && !statuses.some(isFailure) ? 'offered' : 'not checked' };
}

/** The hooks and the MCP servers. */
export function programItems(survey: Surveyed, trials: FinishedTrials): SessionItem[] {
  const [mirror, shown] = [mirrorOf(survey, trials), shownBy(survey, trials)];
  const toolsOf = ({ name }: Server) =>
    trials.sessions[0].trial.parts.filter((part) => part.source === 'mcp' && part.name?.startsWith(`${name}-`));
  const servers = [...survey.servers, ...survey.strayFiles.filter(isForServers).flatMap(serversIn)];
  return [
    ...survey.hooks.map(
      (hook): SessionItem => ({
        ...{ kind: 'hook', name: hookName(hook), file: hook.source.file, bytes: 0 },
        ...hookState(hook, survey, trials, mirror, shown),
      }),
    ),
    ...servers.map(
      (server): SessionItem => ({
        ...{ kind: 'server', name: server.name, file: server.source.file },
        bytes: toolsOf(server).reduce((sum, { bytes }) => sum + bytes, 0),
        ...serverState(server, survey, trials, mirror),
      }),
    ),
  ];
}
