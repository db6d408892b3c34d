import type { Screen } from '../../../process/terminal.js';

/** What the interface shows. The kind is `other` during start-up, and when a frame is half drawn. */
export type View =
  | { kind: 'input'; draft: string; isBusy: boolean }
  | { kind: 'permission'; isYesSelected: boolean }
  | { kind: 'auto-mode-notice' | 'dialog' | 'other' };

/** A horizontal line of the interface, which may have a label. */
const rule = /^(?=.*─{8})─.*─$/;
const permission = /^ *(Do you want to|.*Would you like to proceed|(Enter|Exit) plan mode\?)[^❯]*❯ (1\. Yes|Yes|No)\b/m;
/** Auto mode says this once, when probe's server has given no verdict on a call. Enter keeps the mode. */
const autoModeNotice = /^\s*(Auto mode can't check actions|We're changing auto mode).*\benter to (stay|continue)/is;
const dialog = /^[ │]*❯ \d+\. |\b(enter|esc) to (confirm|continue|select|cancel|close|exit|go back)\b/im;

export function readScreen({ lines, title }: Screen): View {
  const bottom = lines.findLastIndex((line) => rule.test(line));
  const top = lines.findLastIndex((line, index) => index < bottom && rule.test(line));
  const below = lines.slice(bottom + 1).join('\n');
  const selected = permission.exec(below)?.[3];
  if (selected) return { kind: 'permission', isYesSelected: selected !== 'No' };
  if (autoModeNotice.test(below)) return { kind: 'auto-mode-notice' };
  const box = top === -1 ? [] : lines.slice(top + 1, bottom);
  if (isInputBox(box) && !dialog.test(below)) {
    // While Claude Code works, a spinner takes the place of the title's star.
    const isBusy = /esc to interrupt/.test(below) || /^[^✳\w]/.test(title);
    return { kind: 'input', draft: box.join('\n').replace(/^❯/, ''), isBusy };
  }
  return { kind: dialog.test(lines.slice(Math.max(top, 0)).join('\n')) ? 'dialog' : 'other' };
}

/** A long draft scrolls, so its prompt mark may be out of sight. */
const isInputBox = (box: string[]): boolean =>
  /^[❯!](\s|$)/.test(box[0] ?? '') || (box.length > 10 && box.every((line) => /^( {2}|$)/.test(line)));
