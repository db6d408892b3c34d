import { occurrences } from '../../../../support/text.js';
import { findRefusalsWithStatusOne } from '../../../shared/hooks/exits.js';
import { changeCommand, placeInCode } from './edits.js';
import { adviceOnBlocking } from './output.js';
import { ifAny, standInRule } from './stand-in-rule.js';

/** A guard that refuses with status 1, which blocks nothing. */
export const hookStatuses = standInRule({
  code: 'hook-failed',
  question: 'Whether status 1 blocks a call',
  suspect: ({ event, entry }, code) =>
    event === 'PreToolUse' && !entry.async && entry.onFailure === undefined && ifAny(findRefusalsWithStatusOne(code)),
  check(hook, refusals, { printed }) {
    if (!printed('status-one') || !printed('called')) return undefined;
    const [first] = refusals;
    const inScripts = refusals.flatMap(({ code: { file }, line, text }) =>
      file ? { file, kind: 'replace' as const, line, from: text, to: text.replace('1', '2') } : [],
    );
    const isOnlyExit = occurrences(hook.action, first.text) === 1;
    const inCommand = (command: string) =>
      isOnlyExit ? command.replace(first.text, first.text.replace('1', '2')) : command;
    return {
      ...placeInCode(hook, first.code, first.line),
      subject: `status 1: ${first.code.file ?? hook.action}`,
      message: 'The PreToolUse hook refuses a call with status 1, which blocks nothing.',
      evidence: 'A stand-in ended with status 1, and the call ran.',
      fix: adviceOnBlocking,
      edits: first.code.file ? inScripts : changeCommand(hook, inCommand),
    };
  },
});
