import type { Finding } from '../../../../core/inspection.js';
import { clip } from '../../../../support/text.js';
import { type HookCode, withoutComments } from '../../../shared/hooks/code.js';
import { mayExitWithTwo } from '../../../shared/hooks/exits.js';
import { type Print, printsIn } from '../../../shared/hooks/prints.js';
import type { Hook } from '../../config/declared.js';
import { placeInCode } from './edits.js';
import { addressesModel, adviceOnText } from './output.js';
import { standInRule } from './stand-in-rule.js';
import { doubtedAnswers, plainText } from './stand-ins.js';

// What a hook's code would print, on any branch, against what this release did with the same from a stand-in.

const allText = (code: HookCode[]): string => code.map(withoutComments).join('\n');
/** Code that also answers in Claude Code's own form, or that serves other harnesses, prints the rest for them. */
const answersOthers = /hookSpecificOutput|gemini|cursor|copilot/i;
const isPlain = ({ entry }: Hook, code: HookCode[]): boolean =>
  !entry.async && !entry.asyncRewake && !code.some(({ isOpaque }) => isOpaque);

function doubtedIn(hook: Hook, code: HookCode[]): { print: Print; key: string; value: string | boolean }[] {
  const text = allText(code);
  if (hook.event !== 'PreToolUse' || !isPlain(hook, code) || answersOthers.test(text)) return [];
  const canBlock = mayExitWithTwo(text) || /\bdecision\W+block\b|\bcontinue\W+[fF]alse/.test(text);
  const prints = printsIn(code).filter((print) => print.text.startsWith('{'));
  return doubtedAnswers
    .filter(([, value]) => value === 'allow' || !canBlock)
    .flatMap(([key, value]) => {
      const pattern = new RegExp(`^\\{+(?:[^{}]*,)?\\s*\\\\?["']?${key}\\\\?["']?\\s*:\\s*\\\\?["']?${value}\\b`, 'i');
      const print = prints.find((one) => pattern.test(one.text));
      return print ? { print, key, value } : [];
    });
}

/** A guard that answers in a form that Claude Code doesn't take. */
export const hookAnswers = standInRule({
  code: 'hook-output',
  question: "Which of a hook's answers block a call",
  isSuspect: (hook, code) => doubtedIn(hook, code).length > 0,
  check(hook, code, { printed, failed }): Finding[] {
    const [doubted] = doubtedIn(hook, code);
    if (!doubted) return [];
    const { print, key, value } = doubted;
    const answer = JSON.stringify({ [key]: value });
    const common = { code: 'hook-output', ...placeInCode(hook, print.code, print.line), subject: hook.action } as const;
    if (value === 'allow')
      return failed(answer)
        ? [
            {
              ...common,
              message: `The PreToolUse hook prints ${answer}, which Claude Code reports as the hook's error.`,
              evidence: 'A stand-in that printed the same failed.',
              fix: 'Print nothing for a call that may go ahead.',
            },
          ]
        : [];
    if (!printed(answer) || !printed('called')) return [];
    return [
      {
        ...common,
        severity: 'error',
        message: `The PreToolUse hook refuses a call with ${answer}, which blocks nothing.`,
        evidence: 'A stand-in printed the same, and the call ran.',
        fix: 'Exit with status 2, and print the reason to standard error.',
      },
    ];
  },
});

/** A checker that changes no file, and whose report is cut to a length fit for reading. */
const shortReport =
  /\b(tsc\b.*--noEmit|eslint|mypy|pyright|ruff check|flake8|go vet|pytest|jest|vitest|(npm|pnpm|yarn|go|cargo) (run )?(test|typecheck|type-check)|cargo (check|clippy))\b.*\| (head|tail)\b[^|]*$/;

function lostText(hook: Hook, code: HookCode[]): Print | undefined {
  const text = allText(code);
  if (!/^(Pre|Post)ToolUse$/.test(hook.event) || !isPlain(hook, code)) return undefined;
  if (mayExitWithTwo(text) || /\bexit\W+1\b|hookSpecificOutput|systemMessage|\bdecision\b/.test(text)) return undefined;
  return printsIn(code).find((print) =>
    print.isOfProgram
      ? shortReport.test(print.text) && !/--(fix|write)\b/.test(print.text)
      : !print.text.startsWith('{') && addressesModel.test(print.text) && /\S\s+\S+\s+\S/.test(print.text),
  );
}

/** Plain text for the model, on an event whose plain text the model doesn't get. */
export const hookPlainText = standInRule({
  code: 'hook-output',
  question: "Whether a hook's plain text reaches the model",
  isSuspect: (hook, code) => lostText(hook, code) !== undefined,
  check(hook, code, { printed, wasSent }): Finding[] {
    const print = lostText(hook, code);
    const mark = plainText(hook.event);
    if (!print || !printed(mark) || wasSent(mark) || !wasSent(plainText('SessionStart'))) return [];
    const shown = clip(print.text.replace(/\s+/g, ' ').replace(/["'`]+$/, ''), 60);
    return [
      {
        code: 'hook-output',
        ...placeInCode(hook, print.code, print.line),
        subject: hook.action,
        cause: 'plain text',
        message: `The ${hook.event} hook prints ${print.isOfProgram ? 'the report of ' : ''}"${shown}" as plain text, which the model never gets.`,
        evidence: `What a stand-in printed on ${hook.event} was in no request.`,
        fix: adviceOnText(hook.event),
      },
    ];
  },
});
