import path from 'node:path';
import type { Finding, Gap } from '../../../../core/inspection.js';
import { unique } from '../../../../support/json.js';
import { clip } from '../../../../support/text.js';
import type { Trial } from '../../../inspector.js';
import { hookName } from '../../../shared/config/survey.js';
import { toRuleResult } from '../../../shared/findings.js';
import type { HookCode } from '../../../shared/hooks/code.js';
import { brokenScriptFinding } from '../../../shared/hooks/findings.js';
import { isBuiltOrInstalled } from '../../../shared/hooks/scripts.js';
import { type Start, withoutCell } from '../../../subject.js';
import type { Hook } from '../../config/declared.js';
import { isFaultOfCopy, scriptIn } from '../../config/scripts.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { codeOfHook, makeSessionLookup, runsOf } from '../../inspect/hook-runs.js';
import { hooksInForce, takenHooks } from '../../inspect/in-force.js';
import { hookResponsesIn, withRootVariable } from '../../inspect/observed.js';
import type { ClaudeRule } from '../rule.js';
import { neverMatchedHooks } from './matchers.js';
import { unquotedCause } from './paths.js';
import type { HookFinding } from './stand-in-rule.js';
import { findDisabled } from './switches.js';

/**
 * A hook whose script is missing or can't be started, and with consent one that ran and failed. A failure that one of
 * `causes` explains is left to that rule.
 */
export const hookCommands = (causes: ClaudeRule[] = []): ClaudeRule => ({
  codes: ['hook-failed'],
  check(survey, trials) {
    const ranPrograms = trials.sessions.some((session) => session.ranPrograms);
    const taken = takenHooks(survey, trials);
    const sessionsWith = makeSessionLookup(survey, trials);
    const explanations = (ranPrograms ? causes : [])
      .flatMap((rule) => rule.check(survey, trials).findings ?? [])
      // The copy's path has no space, so a missing quote explains no failure there.
      .filter(({ cause }) => cause !== unquotedCause);
    const isExplained = (hook: Hook) =>
      explanations.some(
        ({ file, line }) =>
          (file === hook.commandAt.file && line === hook.commandAt.line) ||
          codeOfHook(hook, survey).some((code) => code.file === file),
      );
    const { findings, notChecked } = toRuleResult(
      hooksInForce(survey, trials).map((hook) =>
        checkHook(hook, survey, taken.includes(hook) && !isExplained(hook) ? sessionsWith(hook) : []),
      ),
    );
    const neverRun = [...(findDisabled(survey, trials)?.keys() ?? []), ...neverMatchedHooks(survey, trials)];
    const hasRun = (hook: Hook) => sessionsWith(hook).some((trial) => runsOf(hook, survey, trial).length > 0);
    const unrun = taken.filter((hook) => !neverRun.includes(hook) && !hasRun(hook));
    return { findings, notChecked: [...notChecked, ...unrunGap(unrun, ranPrograms)] };
  },
});

function unrunGap(hooks: Hook[], ranPrograms: boolean): Gap[] {
  const sentence = ranPrograms
    ? `The commands of ${unique(hooks.map(hookName)).join(', ')} hooks: nothing in the session was seen to set them off.`
    : `Whether the hook commands (${hooks.length}) run, and what they add to the context: that needs --trust.`;
  return hooks.length > 0 ? [{ sentence, notRun: { noun: 'hook', count: hooks.length } }] : [];
}

/** Gives a finding, or a sentence for "Not checked" if probe's copy may have caused the failure. */
function checkHook(hook: Hook, survey: ClaudeSurvey, sessions: Trial[]): Finding | string | undefined {
  const { event, action, commandAt } = hook;
  const common = { code: 'hook-failed', ...commandAt, subject: action } as const;
  const failure = sessions.map((trial) => failureOf(hook, survey, trial)).find(Boolean);
  const seen = failure && `It ran, and ${failure.cause}${failure.said ? ` (${failure.said})` : ''}.`;
  const scriptFault = findScriptFault(hook, codeOfHook(hook, survey));
  if (scriptFault) return { ...common, ...scriptFault, evidence: seen ?? scriptFault.evidence };
  if (!seen) return undefined;
  if (isFaultOfCopy(survey.needs.get(hook), action, `${failure.cause} ${failure.said}`))
    return `The ${event} hook at ${commandAt.file}:${commandAt.line} may need what probe's copy lacks. ${seen}`;
  return {
    ...common,
    message: `The ${event} hook fails, so it doesn't do its job.`,
    evidence: seen,
    fix: 'Run the command by hand. A hook blocks with status 2; any other failure lets things go ahead.',
  };
}

/** Finds why a hook's script can't start, from the files alone. */
function findScriptFault({ event, action, commandAt }: Hook, code: HookCode[]): HookFinding | undefined {
  const script = scriptIn(code);
  const [, started] = code;
  if (!script || !started || isBuiltOrInstalled(script.file)) return undefined;
  const { file, isDirect, mode } = script;
  const cannotRun = (cause: string) => `The ${event} hook can't run: ${file} ${cause}.`;
  if (mode === undefined || (isDirect && !(mode & 0o111)))
    return brokenScriptFinding({ event, command: action, at: commandAt }, started);
  if (!isDirect) return undefined;
  const { text = '', shell } = started;
  const firstLine = { file, line: 1, subject: 'first line' };
  if (/^#! *(\S*\/env +)?[^\s]+\r\n/.test(text))
    return {
      ...firstLine,
      message: cannotRun('has CRLF line ends'),
      evidence: "On Linux and macOS the carriage return becomes part of its interpreter's name.",
      fix: `Save it with LF line ends, and keep them with "${path.posix.basename(file)} text eol=lf" in .gitattributes.`,
    };
  if (shell || text === '' || text.startsWith('#!') || !/\.(py|[cm]?js|rb)$/.test(file)) return undefined;
  return {
    ...firstLine,
    message: cannotRun('has no #! line'),
    evidence: 'A shell takes such a file for a script of its own.',
    fix: 'Name its interpreter on its first line.',
  };
}

/** How a hook's own command failed in a session that ran it. */
function failureOf(hook: Hook, where: Start, trial: Trial): { cause: string; said: string } | undefined {
  const run = runsOf(hook, where, trial).find(({ outcome, command }) => outcome === 'failed' && command !== undefined);
  if (!run) return undefined;
  const spelt = (text: string) => withoutCell(where, withRootVariable(text, trial));
  const response = hookResponsesIn(trial).find(
    ({ name, stderr, outcome }) => name === run.name && outcome === 'error' && stderr,
  );
  const lines = spelt(String(response?.stderr ?? '').trim()).split('\n');
  const said = clip(lines.find((line) => /error|not found|no such/i.test(line)) ?? lines[0] ?? '', 200);
  const effect = run.blocksAnyway ? ', which blocks every time' : '';
  return { cause: spelt(run.cause ?? 'it failed') + effect, said };
}
