import { refusalsWithStatusOne } from '../../../shared/hooks/exits.js';
import { changeCommand, placeInCode } from './edits.js';
import { standInRule } from './stand-in-rule.js';

/** A guard that refuses with status 1, which blocks nothing. */
export const hookStatuses = standInRule({
  code: 'hook-failed',
  question: 'Whether status 1 blocks a call',
  isSuspect: ({ event, entry }, code) =>
    event === 'PreToolUse' && !entry.async && entry.onFailure === undefined && refusalsWithStatusOne(code).length > 0,
  check(hook, code, { printed }) {
    const refusals = refusalsWithStatusOne(code);
    const [first] = refusals;
    if (!first || !printed('status-one') || !printed('called')) return [];
    const inScripts = refusals.flatMap(({ code: { file }, line, text }) =>
      file ? { file, kind: 'replace' as const, line, from: text, to: text.replace('1', '2') } : [],
    );
    const isOnlyExit = hook.action.split(first.text).length === 2;
    const inCommand = (command: string) =>
      isOnlyExit ? command.replace(first.text, first.text.replace('1', '2')) : command;
    return [
      {
        code: 'hook-failed',
        ...placeInCode(hook, first.code, first.line),
        subject: `status 1: ${first.code.file ?? hook.action}`,
        message: 'The PreToolUse hook refuses a call with status 1, which blocks nothing.',
        evidence: 'A stand-in ended with status 1, and the call ran.',
        fix: 'Exit with status 2, and print the reason to standard error.',
        edits: first.code.file ? inScripts : changeCommand(hook, inCommand),
      },
    ];
  },
});
