import type { Screen } from '../../../process/terminal.js';

/** What the interface shows. It is `other` while it starts, and when a frame is half drawn. */
export type View = { kind: 'input'; draft: string; isBusy: boolean } | { kind: 'permission' | 'dialog' | 'other' };

/** It may have a label. */
const rule = /^(?=.*─{8})─.*─$/;
const permission = /^ *(Do you want to|.*Would you like to proceed|(Enter|Exit) plan mode\?)[^❯]*❯ 1\. Yes\b/m;
const dialog = /^[ │]*❯ \d+\. |\b(enter|esc) to (confirm|continue|select|cancel|close|exit|go back)\b/im;

export function readScreen({ lines, title }: Screen): View {
  const bottom = lines.findLastIndex((line) => rule.test(line));
  const top = lines.findLastIndex((line, index) => index < bottom && rule.test(line));
  const below = lines.slice(bottom + 1).join('\n');
  if (permission.test(below)) return { kind: 'permission' };
  const box = top === -1 ? [] : lines.slice(top + 1, bottom);
  if (isInputBox(box) && !dialog.test(below)) {
    // While it works, a spinner takes the place of the title's star.
    const isBusy = /esc to interrupt/.test(below) || /^[^✳\w]/.test(title);
    return { kind: 'input', draft: box.join('\n').replace(/^❯/, ''), isBusy };
  }
  return { kind: dialog.test(lines.slice(Math.max(top, 0)).join('\n')) ? 'dialog' : 'other' };
}

/** A long draft scrolls, and its mark with it. */
const isInputBox = (box: string[]): boolean =>
  /^[❯!](\s|$)/.test(box[0] ?? '') || (box.length > 10 && box.every((line) => /^( {2}|$)/.test(line)));
