import path from 'node:path';
import type { Finding } from '../../../../core/inspection.js';
import { mapAt, stringsIn } from '../../../../support/json.js';
import { readsInput, uncommentedText } from '../../../shared/hooks/code.js';
import { mayExitWithTwo } from '../../../shared/hooks/exits.js';
import {
  aboutHookKey,
  brokenScriptFinding,
  looksLikeMilliseconds,
  timeoutFinding,
  unreadArgsFinding,
  unreadIfFinding,
} from '../../../shared/hooks/findings.js';
import { findBrokenScript } from '../../../shared/hooks/scripts.js';
import { findEmptyReads, unsetReadFinding } from '../../../shared/hooks/variables.js';
import { fromTop } from '../../../subject.js';
import type { CopilotHook } from '../../config/hooks.js';
import { isClaudeStyle } from '../../config/names.js';
import { placeIn } from '../../config/program-files.js';
import type { CopilotSurvey } from '../../config/survey.js';
import { misspeltTimeout } from './flaws.js';
import { type HookTrial, isGuard, isOnTools } from './hook-trial.js';

// Judges what a hook's command and scripts say against what Copilot gave the stand-in hooks.

export const codeTextOf = ({ code }: CopilotHook): string => (code ?? []).map(uncommentedText).join('\n');

/** The sentence on what Copilot does when this hook fails. Empty if it only goes on. */
export const consequenceOf = (hook: CopilotHook, hookTrial: HookTrial): string =>
  isGuard(hook) && !hookTrial.wentAhead(`${hook.event}-exit-1`)
    ? ' Copilot then denies every call that the hook is for.'
    : '';

/** Finds a `cwd` or a script that is missing, and a script that is not executable. */
export function judgeScript(hook: CopilotHook, survey: CopilotSurvey, hookTrial: HookTrial): Finding | undefined {
  const { event, command, at, code, ignored, source, keys, entry } = hook;
  const consequence = consequenceOf(hook, hookTrial);
  if (hook.lacksFolder && !hookTrial.ran('folder'))
    return {
      code: 'hook-failed',
      ...placeIn(source, [...keys, 'cwd']),
      subject: command,
      message: `The ${event} hook can't run: its cwd, ${entry.cwd}, is missing.${consequence}`,
      evidence: 'A stand-in whose cwd was missing did not run.',
      fix: 'Write a folder from the top of the repository, or remove cwd.',
    };
  const script = code && findBrokenScript(code, ignored);
  if (!script?.file) return undefined;
  const beside = path.posix.join(path.posix.dirname(at.file), script.written ?? '');
  const pathFix =
    survey.files.includes(beside) && !entry.cwd
      ? `A hook starts at the top of the repository. Write ./${fromTop(survey, beside)}.`
      : undefined;
  return brokenScriptFinding(hook, script, { consequence, pathFix });
}

export function judgeVariables(hook: CopilotHook, hookTrial: HookTrial): Finding[] {
  const { event, code, entry, source } = hook;
  const isSet = (name: string) => hookTrial.variables.includes(name) || name in mapAt(entry.env);
  const hasSubject = isOnTools(hook) || /^userPromptSubmit/i.test(event);
  return findEmptyReads(code ?? [], isSet, hasSubject, 'COPILOT_')
    .filter(({ kind, isChecked }) => !(kind === 'place' && isChecked && source.isShared))
    .filter(({ kind }) => kind !== 'argument' || entry.args === undefined)
    .map((read) => {
      const named = read.field?.replace('file_path', 'path').replace('tool_response', 'tool_result');
      const field = isClaudeStyle(event)
        ? named
        : named?.replace('tool_input', 'toolArgs').replace(/_(\w)/g, (_all, letter) => letter.toUpperCase());
      const both = source.isShared && field !== read.field ? `${read.field} // ${field}` : field;
      return unsetReadFinding({ ...read, field: both }, hook, 'Copilot');
    });
}

/** Finds a guard whose only way to refuse is an answer that Copilot doesn't read under its event. */
export function judgeAnswer(hook: CopilotHook, hookTrial: HookTrial): Finding | undefined {
  const { event, at, command, code } = hook;
  const text = codeTextOf(hook);
  if (!isGuard(hook) || !code || code.some(({ isOpaque }) => isOpaque)) return undefined;
  if (mayExitWithTwo(text) || /\bexit\W+1\b|copilot/i.test(text)) return undefined;
  const decisions = text.match(/permissionDecision\b/g)?.length ?? 0;
  const nested = text.match(/hookSpecificOutput\\?["']?\s*:\s*\{[^{}]*permissionDecision\b/g)?.length ?? 0;
  const isBlock = decisions === 0 && /\bdecision\\?["']?\s*:\s*\\?["'](block|deny)/.test(text);
  const isNested = decisions > 0 && nested === decisions && /\bdeny\b/.test(text);
  if (!(isBlock || isNested) || !hookTrial.wentAhead(`${event}-${isBlock ? 'block' : 'nested'}`)) return undefined;
  return {
    code: 'hook-output',
    ...at,
    subject: command,
    message: `The ${event} hook blocks nothing: Copilot doesn't read ${isBlock ? '"decision"' : 'hookSpecificOutput'} under this event.`,
    evidence: 'A stand-in gave that answer, and the call went ahead.',
    fix: isClaudeStyle(event)
      ? 'Print {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}.'
      : 'Print {"permissionDecision": "deny"}.',
    severity: 'error',
  };
}

/** Finds the keys of a hook that Copilot reads in another way than was meant, or not at all. */
export function judgeKeys(hook: CopilotHook, hookTrial: HookTrial): Finding[] {
  const { event, entry, source, keys, commandKey, code } = hook;
  const { file } = source;
  const placeOf = (key: string) => placeIn(source, [...keys, key]);
  const findings: Finding[] = [];
  const key = 'timeoutSec' in entry ? 'timeoutSec' : 'timeout';
  const timeout = entry[key];
  if (looksLikeMilliseconds(timeout) && hookTrial.ran('seconds'))
    findings.push({
      ...timeoutFinding(hook, key, placeOf(key), timeout),
      edits: [{ file, kind: 'set', path: [...keys, key], value: timeout / 1000 }],
    });
  const misspelt = misspeltTimeout(hook);
  if (misspelt && hookTrial.ranLike(hook)) {
    const right = source.isShared ? 'timeout' : 'timeoutSec';
    findings.push({
      code: 'setting-ignored',
      ...aboutHookKey(hook, misspelt, placeOf(misspelt)),
      message: `Copilot doesn't read "${misspelt}", so the ${event} hook has the default timeout.`,
      evidence: 'A stand-in ran although that key held no number.',
      fix: `Write "${right}", in seconds.`,
      edits: /sec/i.test(misspelt)
        ? [{ file, kind: 'move-key', path: [...keys, misspelt], to: [...keys, right] }]
        : undefined,
    });
  }
  // In Claude Code's file, an unread `if` does no harm where the hook also checks the call itself.
  const decides = code?.some((piece) => readsInput(piece) || piece.isOpaque) ?? true;
  if (entry.if && hookTrial.ran('if') && !(source.isShared && decides))
    findings.push(unreadIfFinding('Copilot', hook, placeOf('if'), "Have the command check the event's JSON."));
  if (code && commandKey !== 'exec' && stringsIn(entry.args).length > 0 && !hookTrial.getsArguments)
    findings.push(unreadArgsFinding('Copilot', hook, placeOf('args'), commandKey));
  return findings;
}
