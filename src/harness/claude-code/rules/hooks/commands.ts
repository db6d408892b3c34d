import path from 'node:path';
import type { Finding, Gap } from '../../../../core/inspection.js';
import { unique } from '../../../../support/json.js';
import { clip } from '../../../../support/text.js';
import type { Rule, Trial } from '../../../inspector.js';
import { inCell, type Start, withoutCell } from '../../../subject.js';
import { fits, type Hook, labelOf } from '../../config/declared.js';
import { isFaultOfCopy, type Script } from '../../config/scripts.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { takenHooks } from '../../inspect/in-force.js';
import { sourcesOf } from '../../sources.js';
import { checkMatchers } from './matchers.js';
import { findDisabled } from './switches.js';

/** A hook whose script is missing or can't be started, and with consent one that ran and failed. */
export const hookCommands: Rule<ClaudeSurvey> = {
  codes: ['hook-failed'],
  check(survey, trials) {
    const ran = trials.sessions.filter(({ ranPrograms }) => ranPrograms).map(({ trial }) => trial);
    const hooks = takenHooks(survey, trials);
    const checked = hooks.map((hook) => checkHook(hook, survey, ran));
    const neverRun = [
      ...(findDisabled(survey, trials)?.keys() ?? []),
      ...(checkMatchers(survey, trials)?.neverRun ?? []),
    ];
    const unrun = hooks.filter(
      (hook) => !neverRun.includes(hook) && !ran.some((trial) => runsOf(hook, survey, trial).length > 0),
    );
    return {
      findings: checked.flatMap((result) => (typeof result === 'object' ? result : [])),
      notChecked: [...checked.filter((result) => typeof result === 'string'), ...unrunGap(unrun, ran.length > 0)],
    };
  },
};

function unrunGap(hooks: Hook[], ranPrograms: boolean): Gap[] {
  const sentence = ranPrograms
    ? `The commands of ${unique(hooks.map(labelOf)).join(', ')} hooks: nothing in the session was seen to set them off.`
    : `Whether the hook commands (${hooks.length}) run, and what they add to the context: that needs --trust.`;
  return hooks.length > 0 ? [{ sentence, notRun: { noun: 'hook', count: hooks.length } }] : [];
}

/** A finding, or a sentence if the hook's failure may be the copy's doing. */
function checkHook(hook: Hook, survey: ClaudeSurvey, ran: Trial[]): Finding | string | undefined {
  const { event, action, commandAt } = hook;
  const failure = ran.map((trial) => failureOf(hook, survey, trial)).find(Boolean);
  const seen = failure && `It ran, and ${failure.cause}${failure.said ? ` (${failure.said})` : ''}.`;
  const ofScript = checkScript(hook, survey.scripts.get(hook));
  if (ofScript) return { ...ofScript, evidence: seen ?? ofScript.evidence };
  if (!seen) return undefined;
  if (isFaultOfCopy(survey.needs.get(hook), action, `${failure.cause} ${failure.said}`))
    return `The ${event} hook at ${commandAt.file}:${commandAt.line} may need what probe's copy lacks. ${seen}`;
  return {
    code: 'hook-failed',
    ...commandAt,
    subject: action,
    message: `The ${event} hook fails, so it doesn't do its job.`,
    evidence: seen,
    fix: 'Run the command by hand. A hook blocks with status 2; any other failure lets things go ahead.',
  };
}

/** What the disk alone shows of a hook's script. Nothing is run. */
function checkScript(hook: Hook, script: Script | undefined): Finding | undefined {
  // What is built or installed may be missing from a checkout and there when it is needed.
  if (!script || /(^|\/)(node_modules|\.?venv|dist|build|target|vendor)\//.test(script.file)) return undefined;
  const say = (cause: string, evidence: string, fix: string): Finding => ({
    code: 'hook-failed',
    ...hook.commandAt,
    subject: hook.action,
    message: `The ${hook.event} hook can't run: ${script.file} ${cause}.`,
    evidence,
    fix,
  });
  if (script.mode === undefined)
    return say('is missing', 'There is no such file.', 'Correct the path, or add the script.');
  if (!script.isDirect || script.mode & 0o111) return undefined;
  return say(
    'is not executable',
    `Its mode is ${(script.mode & 0o777).toString(8)}.`,
    `chmod +x ${script.file}, and commit that.`,
  );
}

/** The runs of a hook in a session. Where the release doesn't say which command ran, any run on its event and matcher counts. */
function runsOf(hook: Hook, where: Start, { reading, evidence }: Trial) {
  const { action, source, event, matcher = '' } = hook;
  const pluginRoot = path.join(evidence.root, inCell(where, source.plugin?.prefix ?? '')).replace(/\/$/, '');
  const expanded = action.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/g, () => pluginRoot);
  return (reading.hooks ?? []).filter(({ name, command }) => {
    const [ownEvent, matched] = name.split(':');
    if (ownEvent !== event) return false;
    return command === undefined
      ? !matched || /^\*?$/.test(matcher) || fits(matcher, matched)
      : command === action || command === expanded;
  });
}

/** How a hook's own command failed in a session that ran it. */
function failureOf(hook: Hook, where: Start, trial: Trial): { cause: string; said: string } | undefined {
  const run = runsOf(hook, where, trial).find(({ outcome, command }) => outcome === 'failed' && command !== undefined);
  if (!run) return undefined;
  const { evidence } = trial;
  const spelt = (text: string) =>
    withoutCell(
      where,
      text.replaceAll(evidence.root, () => '$PROBE_ROOT'),
    );
  const response = sourcesOf(evidence).events.all.find(
    ({ hook_name, stderr, outcome }) => hook_name === run.name && outcome === 'error' && stderr,
  );
  const lines = spelt(String(response?.stderr ?? ''))
    .trim()
    .split('\n');
  const said = clip(lines.find((line) => /error|not found|no such/i.test(line)) ?? lines[0] ?? '', 200);
  const effect = run.blocksAnyway ? ', which blocks every time' : '';
  return { cause: spelt(run.cause ?? 'it failed') + effect, said };
}
