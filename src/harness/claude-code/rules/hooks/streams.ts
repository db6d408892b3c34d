import { clip } from '../../../../support/text.js';
import { type HookCode, uncommentedText } from '../../../shared/hooks/code.js';
import { isSwallowed, mayExitWithTwo } from '../../../shared/hooks/exits.js';
import { type Print, printsIn } from '../../../shared/hooks/prints.js';
import { nodesOf, type ShellNode } from '../../../shared/hooks/shell.js';
import type { Hook } from '../../config/declared.js';
import { canJudge } from './answers.js';
import { placeInCode } from './edits.js';
import { addressesModel, adviceOnText } from './output.js';
import { standInRule } from './stand-in-rule.js';
import { errorText, plainText, reasons } from './stand-ins.js';

// These rules find a shell hook that prints its message to the stream that Claude Code doesn't pass on.

/** A guard that blocks with status 2, and prints its reason to standard output. */
export const hookLostReason = standInRule({
  code: 'hook-output',
  question: "Whether a guard's standard output reaches the model",
  suspect: findReasonOnOutput,
  check(hook, { code, line }, { printed, wasSent }) {
    if (!printed(reasons.onOutput) || wasSent(reasons.onOutput) || !wasSent(reasons.onError)) return undefined;
    return {
      ...placeInCode(hook, code, line),
      cause: 'reason on standard output',
      message:
        'The PreToolUse hook blocks a call, and the model is never told why: the reason goes to standard output.',
      evidence: 'Of two stand-ins that exited with status 2, only the reason on standard error was in a request.',
      fix: 'Print the reason to standard error: add >&2.',
    };
  },
});

/** A hook that never blocks, and prints a warning or a reminder to standard error. */
export const hookLostWarning = standInRule({
  code: 'hook-output',
  question: "Whether a hook's standard error reaches the model",
  suspect: findWarningOnError,
  check(hook, { code, line, text }, { printed, wasSent }) {
    const { event } = hook;
    if (!printed(plainText(event)) || wasSent(errorText(event)) || !wasSent(reasons.onError)) return undefined;
    return {
      ...placeInCode(hook, code, line),
      cause: 'warning on standard error',
      message: `The ${event} hook prints "${clip(text, 60)}" to standard error and exits with status 0, so the model never gets it.`,
      evidence: `What a stand-in printed to standard error on ${event} was in no request.`,
      fix: adviceOnText(event),
    };
  },
});

/** The text of a hook that is all shell, that Claude Code waits for, and that gives no answer in JSON. */
function plainShellText(hook: Hook, code: HookCode[]): string | undefined {
  const own = code.filter(({ start }) => start !== 'inline');
  const text = code.map(uncommentedText).join('\n');
  const isPlain = canJudge(hook, code) && own.every(({ shell }) => shell);
  return isPlain && !/hookSpecificOutput|systemMessage|\bdecision\b|\bexec +\d?[>&]/.test(text) ? text : undefined;
}

function findReasonOnOutput(hook: Hook, code: HookCode[]): Print | undefined {
  const text = hook.event === 'PreToolUse' && plainShellText(hook, code);
  if (!text || />& ?2|stderr|\/fd\/2|console\.(error|warn)/.test(text)) return undefined;
  return printsIn(code).find((print) => {
    if (!print.code.shell || isSwallowed(print.code) || print.isOfProgram || !/^[^{].*\S\s+\S/.test(print.text))
      return false;
    const following = uncommentedText(print.code)
      .split('\n')
      .slice(print.line - print.code.offset - 1);
    return /^(.*[;&]\s*|.*\n([ \t]*((echo|printf)\b.*)?\n)*[ \t]*)exit 2\b/.test(following.join('\n'));
  });
}

const printsToError = /^(?:echo|printf) +(?:-e +)?(["'])(.+)\1 *1?>&2/;
const warnsModel = /^\W*(⚠|warning\b|reminder\b)/i;
/** A message about the hook's own trouble is for whoever debugs it. */
const isAboutHook =
  /not (found|installed|available|set)|missing|skip|fail|could ?n[o']t|can ?n?[o']t|unable|unavailable|invalid|error|timed? ?out|empty|\bno input/i;

function findWarningOnError(hook: Hook, code: HookCode[]): Print | undefined {
  const text = /^(Pre|Post)ToolUse$/.test(hook.event) && plainShellText(hook, code);
  const mayFail = text && (mayExitWithTwo(text) || /\b(exit|return) +1\b|\bset +-\w*e|\bexec +\w/.test(text));
  if (!text || mayFail || /debug|verbose/i.test(text) || /2>|&>/.test(hook.action)) return undefined;
  const commands = code.flatMap((piece) =>
    (piece.shell ? nodesOf(piece.shell, 'Command') : []).map((call) => ({ ...call, piece })),
  );
  const isUncalled = (outer: ShellNode['node']) =>
    outer.type === 'Function' && commands.every(({ node }) => node.name?.value !== outer.name.value);
  for (const { node, above, line, piece } of commands) {
    const message = printsToError.exec(piece.text.replaceAll('\r\n', '\n').slice(node.pos, node.end))?.[2] ?? '';
    // A logging function only puts a label before the text that its caller gives it.
    const isLabel = /^\W*\w*\W*\$\{?[1*@]\}?$/.test(message);
    const isForModel = (warnsModel.test(message) || addressesModel.test(message)) && !isAboutHook.test(message);
    if (isForModel && !isLabel && !above.some(isUncalled))
      return { code: piece, line: piece.offset + line, text: message };
  }
}
