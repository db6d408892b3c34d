import { clip } from '../../../../support/text.js';
import { type HookCode, withoutComments } from '../../../shared/hooks/code.js';
import { mayExitWithTwo } from '../../../shared/hooks/exits.js';
import { type Print, printsIn } from '../../../shared/hooks/prints.js';
import type { Hook } from '../../config/declared.js';
import { placeInCode } from './edits.js';
import { addressesModel, adviceOnBlocking, adviceOnText } from './output.js';
import { standInRule } from './stand-in-rule.js';
import { doubtedAnswers, plainText } from './stand-ins.js';

// These rules compare what a hook's code would print, on any branch, with what the release made of that from a stand-in.

/** A guard that answers in a form that Claude Code doesn't take. */
export const hookAnswers = standInRule({
  code: 'hook-output',
  question: "Which of a hook's answers block a call",
  suspect: findDoubtedAnswer,
  check(hook, { print, key, value }, { printed, failed }) {
    const answer = JSON.stringify({ [key]: value });
    const place = placeInCode(hook, print.code, print.line);
    if (value === 'allow' && failed(answer))
      return {
        ...place,
        message: `The PreToolUse hook prints ${answer}, which Claude Code reports as the hook's error.`,
        evidence: 'A stand-in that printed the same failed.',
        fix: 'Print nothing for a call that may go ahead.',
      };
    if (value === 'allow' || !printed(answer) || !printed('called')) return undefined;
    return {
      ...place,
      severity: 'error',
      message: `The PreToolUse hook refuses a call with ${answer}, which blocks nothing.`,
      evidence: 'A stand-in printed the same, and the call ran.',
      fix: adviceOnBlocking,
    };
  },
});

/** Plain text for the model, on an event whose plain text the model doesn't get. */
export const hookPlainText = standInRule({
  code: 'hook-output',
  question: "Whether a hook's plain text reaches the model",
  suspect: findTextForModel,
  check(hook, print, { printed, wasSent }) {
    const mark = plainText(hook.event);
    if (!printed(mark) || wasSent(mark) || !wasSent(plainText('SessionStart'))) return undefined;
    const shown = clip(print.text.replace(/\s+/g, ' ').replace(/["'`]+$/, ''), 60);
    return {
      ...placeInCode(hook, print.code, print.line),
      cause: 'plain text',
      message: `The ${hook.event} hook prints ${print.isOfProgram ? 'the report of ' : ''}"${shown}" as plain text, which the model never gets.`,
      evidence: `What a stand-in printed on ${hook.event} was in no request.`,
      fix: adviceOnText(hook.event),
    };
  },
});

const allText = (code: HookCode[]): string => code.map(withoutComments).join('\n');

/** Whether Claude Code waits for the hook, and probe can read all of its code. */
export const canJudge = ({ entry }: Hook, code: HookCode[]): boolean =>
  !entry.async && !entry.asyncRewake && !code.some(({ isOpaque }) => isOpaque);

/** Code that also answers in Claude Code's own form, or that names another harness, prints its other answers for that harness. */
const servesOtherHarness = /hookSpecificOutput|gemini|cursor|copilot/i;

function findDoubtedAnswer(hook: Hook, code: HookCode[]) {
  const text = allText(code);
  if (hook.event !== 'PreToolUse' || !canJudge(hook, code) || servesOtherHarness.test(text)) return undefined;
  const canBlock = mayExitWithTwo(text) || /\bdecision\W+block\b|\bcontinue\W+[fF]alse/.test(text);
  const prints = printsIn(code);
  for (const [key, value] of doubtedAnswers) {
    const pattern = new RegExp(`^\\{+(?:[^{}]*,)?\\s*\\\\?["']?${key}\\\\?["']?\\s*:\\s*\\\\?["']?${value}\\b`, 'i');
    const print = prints.find((one) => pattern.test(one.text));
    if (print && (value === 'allow' || !canBlock)) return { print, key, value };
  }
}

/** A checker that changes no file, and whose report is cut to a length fit for reading. */
const shortReport =
  /\b(tsc\b.*--noEmit|eslint|mypy|pyright|ruff check|flake8|go vet|pytest|jest|vitest|(npm|pnpm|yarn|go|cargo) (run )?(test|typecheck|type-check)|cargo (check|clippy))\b.*\| (head|tail)\b[^|]*$/;

function findTextForModel(hook: Hook, code: HookCode[]): Print | undefined {
  const text = allText(code);
  if (!/^(Pre|Post)ToolUse$/.test(hook.event) || !canJudge(hook, code)) return undefined;
  if (mayExitWithTwo(text) || /\bexit\W+1\b|hookSpecificOutput|systemMessage|\bdecision\b/.test(text)) return undefined;
  return printsIn(code).find((print) =>
    print.isOfProgram
      ? shortReport.test(print.text) && !/--(fix|write)\b/.test(print.text)
      : !print.text.startsWith('{') && addressesModel.test(print.text) && /\S\s+\S+\s+\S/.test(print.text),
  );
}
