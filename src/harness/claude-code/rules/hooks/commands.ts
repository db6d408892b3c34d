import path from 'node:path';
import type { Finding, Gap } from '../../../../core/inspection.js';
import { unique } from '../../../../support/json.js';
import { clip } from '../../../../support/text.js';
import type { FinishedTrials, Rule, Trial } from '../../../inspector.js';
import type { HookCode } from '../../../shared/hooks/code.js';
import { inCell, type Start, withoutCell } from '../../../subject.js';
import { fits, type Hook, labelOf } from '../../config/declared.js';
import { isFaultOfCopy, scriptIn } from '../../config/scripts.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { takenHooks } from '../../inspect/in-force.js';
import { sessionsOf } from '../../inspect/sessions.js';
import { sourcesOf } from '../../read/sources.js';
import { checkMatchers } from './matchers.js';
import { unquotedCause } from './paths.js';
import { hooksInForce } from './stand-ins.js';
import { findDisabled } from './switches.js';

/**
 * A hook whose script is missing or can't be started, and with consent one that ran and failed. A failure that one of
 * `causes` explains is left to that rule.
 */
export const hookCommands = (causes: Rule<ClaudeSurvey>[] = []): Rule<ClaudeSurvey> => ({
  codes: ['hook-failed'],
  check(survey, trials) {
    const ran = trials.sessions.filter(({ ranPrograms }) => ranPrograms).map(({ trial }) => trial);
    const hooks = takenHooks(survey, trials);
    const sessionsWith = sessionLookup(survey, trials);
    const explained = ran.length > 0 ? causes.flatMap((rule) => rule.check(survey, trials).findings ?? []) : [];
    const isExplained = (hook: Hook) =>
      explained.some(
        ({ file, line, cause }) =>
          // The copy's path has no space, so a missing quote explains no failure there.
          cause !== unquotedCause &&
          ((file === hook.commandAt.file && line === hook.commandAt.line) ||
            survey.hookCode.get(hook)?.some((code) => code.file === file)),
      );
    const checked = hooksInForce(survey, trials).map((hook) =>
      checkHook(hook, survey, hooks.includes(hook) && !isExplained(hook) ? sessionsWith(hook) : []),
    );
    const neverRun = [
      ...(findDisabled(survey, trials)?.keys() ?? []),
      ...(checkMatchers(survey, trials)?.neverRun ?? []),
    ];
    const unrun = hooks.filter(
      (hook) => !neverRun.includes(hook) && !sessionsWith(hook).some((trial) => runsOf(hook, survey, trial).length > 0),
    );
    return {
      findings: checked.flatMap((result) => (typeof result === 'object' ? result : [])),
      notChecked: [...checked.filter((result) => typeof result === 'string'), ...unrunGap(unrun, ran.length > 0)],
    };
  },
});

/** Gives the sessions that ran programs and had a hook. Two plugins may have the same command, each in its own session. */
export function sessionLookup(survey: ClaudeSurvey, trials: FinishedTrials): (hook: Hook) => Trial[] {
  const all = trials.consent ? sessionsOf(survey, trials) : [];
  return ({ source: { plugin } }) => {
    const own = all.filter(({ plugins }) => plugin && plugins.includes(plugin));
    return (own.length > 0 ? own : all).filter(({ ranPrograms }) => ranPrograms).map(({ trial }) => trial);
  };
}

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
  const ofScript = checkScript(hook, survey.hookCode.get(hook) ?? []);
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
function checkScript(hook: Hook, code: HookCode[]): Finding | undefined {
  const script = scriptIn(code);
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
  const { file, isDirect, mode } = script;
  if (!isDirect) return undefined;
  if (!(mode & 0o111)) {
    const finding = say(
      'is not executable',
      `Its mode is ${(mode & 0o777).toString(8)}.`,
      `chmod +x ${file}, and commit that.`,
    );
    return { ...finding, edits: [{ file, kind: 'make-executable' }] };
  }
  const { text = '', shell } = code[1] ?? {};
  const inScript = { file, line: 1, subject: 'first line' };
  if (/^#! *(\S*\/env +)?[^\s]+\r\n/.test(text)) {
    const fix = `Save it with LF line ends, and keep them with "${path.posix.basename(file)} text eol=lf" in .gitattributes.`;
    return {
      ...say(
        'has CRLF line ends',
        "On Linux and macOS the carriage return becomes part of its interpreter's name.",
        fix,
      ),
      ...inScript,
    };
  }
  if (shell || text === '' || text.startsWith('#!') || !/\.(py|[cm]?js|rb)$/.test(file)) return undefined;
  return {
    ...say(
      'has no #! line',
      'A shell takes such a file for a script of its own.',
      'Name its interpreter on its first line.',
    ),
    ...inScript,
  };
}

/** The runs of a hook in a session. Where the release doesn't say which command ran, any run on its event and matcher counts. */
export function runsOf(hook: Hook, where: Start, { reading, evidence }: Trial) {
  const { action, source, event, matcher = '' } = hook;
  const pluginRoot = path.join(evidence.root, inCell(where, source.plugin?.prefix ?? '')).replace(/\/$/, '');
  // Some releases log the root's path for the variable without braces too.
  const spellings = [/\$\{CLAUDE_PLUGIN_ROOT\}/g, /\$(\{CLAUDE_PLUGIN_ROOT\}|CLAUDE_PLUGIN_ROOT\b)/g].map((variable) =>
    action.replace(variable, () => pluginRoot),
  );
  return (reading.hooks ?? []).filter(({ name, command }) => {
    const [ownEvent, matched] = name.split(':');
    if (ownEvent !== event) return false;
    return command === undefined
      ? !matched || /^\*?$/.test(matcher) || fits(matcher, matched)
      : command === action || spellings.includes(command);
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
