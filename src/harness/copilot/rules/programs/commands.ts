import path from 'node:path';
import type { Finding } from '../../../../core/inspection.js';
import { mapAt, stringsIn } from '../../../shared/config/config-file.js';
import { readsInput, withoutComments } from '../../../shared/hooks/code.js';
import { mayExitWithTwo } from '../../../shared/hooks/exits.js';
import { brokenScript } from '../../../shared/hooks/scripts.js';
import { emptyReadFinding, emptyReads } from '../../../shared/hooks/variables.js';
import { fromTop } from '../../../subject.js';
import type { Hook } from '../../config/hooks.js';
import { placeIn } from '../../config/program-files.js';
import { misspeltTimeout } from './entries.js';
import type { Surveyed } from './mirror.js';
import { isClaudeStyle, isGuard, isOnTools, type Shown } from './stand-ins.js';

export const wholeCode = ({ code }: Hook): string =>
  (code ?? []).map((piece) => (piece.shell ? piece.text.replace(/^\s*#.*/gm, '') : withoutComments(piece))).join('\n');

/** What follows when the hook fails, as the end of a sentence. */
export const outcomeOfFailure = (hook: Hook, shown: Shown): string =>
  isGuard(hook) && !shown.wentAhead(`${hook.event}-exit-1`)
    ? ' Copilot then denies every call that the hook is for.'
    : '';

/** What the disk alone shows of a hook's folder and script. */
export function judgeScript(hook: Hook, survey: Surveyed, shown: Shown): Finding | undefined {
  const { event, command, at, code, ignored, source, keys, entry } = hook;
  const failing = (why: string) => ({
    ...({ code: 'hook-failed', ...at, subject: command } as const),
    message: `The ${event} hook can't run: ${why}.${outcomeOfFailure(hook, shown)}`,
  });
  if (hook.lacksFolder && !shown.ran('folder'))
    return {
      ...failing(`its cwd, ${entry.cwd}, is missing`),
      ...placeIn(source, [...keys, 'cwd']),
      evidence: 'A stand-in whose cwd was missing did not run.',
      fix: 'Write a folder from the top of the repository, or remove cwd.',
    };
  const script = code && brokenScript(code, ignored);
  if (!script?.file) return undefined;
  if (script.mode !== undefined)
    return {
      ...failing(`${script.file} is not executable`),
      evidence: `Its mode is ${(script.mode & 0o777).toString(8)}.`,
      fix: `chmod +x ${script.file}, and commit that.`,
      edits: [{ file: script.file, kind: 'make-executable' }],
    };
  const beside = path.posix.join(path.posix.dirname(at.file), script.written ?? '');
  return {
    ...failing(`${script.file} is missing`),
    evidence: 'There is no such file.',
    fix:
      survey.files.includes(beside) && !entry.cwd
        ? `A hook starts at the top of the repository. Write ./${fromTop(survey, beside)}.`
        : 'Correct the path, or add the script.',
  };
}

export function judgeVariables(hook: Hook, shown: Shown): Finding[] {
  const { event, at, command, code, entry, source } = hook;
  const isSet = (name: string) => shown.variables.includes(name) || name in mapAt(entry.env);
  const hasSubject = isOnTools(hook) || /^userPromptSubmit/i.test(event);
  return emptyReads(code ?? [], isSet, hasSubject, 'COPILOT_')
    .filter(({ kind, isChecked }) => !(kind === 'place' && isChecked && source.isShared))
    .filter(({ kind }) => kind !== 'argument' || entry.args === undefined)
    .map((read) => {
      const named = read.field?.replace('file_path', 'path').replace('tool_response', 'tool_result');
      const field = isClaudeStyle(event)
        ? named
        : named?.replace('tool_input', 'toolArgs').replace(/_(\w)/g, (_all, letter) => letter.toUpperCase());
      const evidence = 'A stand-in hook got no arguments and no such variable, and the event on standard input.';
      const both = source.isShared && field !== read.field ? `${read.field} // ${field}` : field;
      const found = emptyReadFinding({ ...read, field: both }, { event, at, title: 'Copilot' }, evidence);
      return read.code.start === 'command' ? { ...found, subject: `${found.subject} in ${command}` } : found;
    });
}

/** A guard whose only way to refuse is an answer that Copilot doesn't read under its event. */
export function judgeAnswer(hook: Hook, shown: Shown): Finding | undefined {
  const { event, at, command, code } = hook;
  const text = wholeCode(hook);
  if (!isGuard(hook) || !code || code.some(({ isOpaque }) => isOpaque)) return undefined;
  if (mayExitWithTwo(text) || /\bexit\W+1\b|copilot/i.test(text)) return undefined;
  const decisions = text.match(/permissionDecision\b/g)?.length ?? 0;
  const nested = text.match(/hookSpecificOutput\\?["']?\s*:\s*\{[^{}]*permissionDecision\b/g)?.length ?? 0;
  const isBlock = decisions === 0 && /\bdecision\\?["']?\s*:\s*\\?["'](block|deny)/.test(text);
  const isNested = decisions > 0 && nested === decisions && /\bdeny\b/.test(text);
  if (!(isBlock || isNested) || !shown.wentAhead(`${event}-${isBlock ? 'block' : 'nested'}`)) return undefined;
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

/** The keys of a hook that Copilot reads in another way than was meant, or not at all. */
export function judgeKeys(hook: Hook, shown: Shown): Finding[] {
  const { event, entry, source, keys, command, commandKey, code } = hook;
  const { file } = source;
  const about = (key: string) => ({ ...placeIn(source, [...keys, key]), subject: `${event} ${command}`, cause: key });
  const findings: Finding[] = [];
  const key = 'timeoutSec' in entry ? 'timeoutSec' : 'timeout';
  const timeout = entry[key];
  // Whole hours and half hours are meant as they stand.
  if (typeof timeout === 'number' && timeout >= 2000 && timeout % 1000 === 0 && shown.ran('seconds'))
    if (timeout % 1800 !== 0 || timeout >= 90_000)
      findings.push({
        code: 'hook-timeout',
        ...about(key),
        message: `The ${event} hook may hold up a session for ${Math.round(timeout / 60)} minutes.`,
        evidence: 'A stand-in with a timeout of 50 ran for more than 50 milliseconds.',
        fix: `Write it in seconds: ${timeout / 1000}.`,
        edits: [{ file, kind: 'set', path: [...keys, key], value: timeout / 1000 }],
      });
  const misspelt = misspeltTimeout(hook);
  if (misspelt && shown.ranLike(hook)) {
    const right = source.isShared ? 'timeout' : 'timeoutSec';
    findings.push({
      code: 'setting-ignored',
      ...about(misspelt),
      message: `Copilot doesn't read "${misspelt}", so the ${event} hook has the default timeout.`,
      evidence: 'A stand-in ran although that key held no number.',
      fix: `Write "${right}", in seconds.`,
      edits: /sec/i.test(misspelt)
        ? [{ file, kind: 'move-key', path: [...keys, misspelt], to: [...keys, right] }]
        : undefined,
    });
  }
  // In Claude Code's file, a hook that reads the call can tell for itself.
  const decides = code?.some((piece) => readsInput(piece) || piece.isOpaque) ?? true;
  if (entry.if && shown.ran('if') && !(source.isShared && decides))
    findings.push({
      code: 'hook-condition',
      ...about('if'),
      message: `Copilot doesn't read "if", so the ${event} hook runs for everything that its matcher catches.`,
      evidence: 'A stand-in with "if": "Bash(git *)" ran for another command.',
      fix: "Have the command check the event's JSON.",
      severity: 'warning',
    });
  if (code && commandKey !== 'exec' && stringsIn(entry.args).length > 0 && !shown.getsArguments)
    findings.push({
      code: 'hook-failed',
      ...about('args'),
      subject: command,
      message: `Copilot doesn't read "args" beside "${commandKey}", so the ${event} hook runs without them.`,
      evidence: 'A stand-in with args got no arguments.',
      fix: 'Write them into the command.',
    });
  return findings;
}
