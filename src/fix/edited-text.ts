import { isUtf8 } from 'node:buffer';
import type { Edit, KeyPath } from '../core/edit.js';
import { digestOf } from '../support/json.js';
import { moveKey, removeValue, setValue } from './json-splices.js';
import { FixRefusal } from './refusal.js';
import { decode, encode, plainUtf8, type Saving, unreadableBytes } from './saved.js';
import { applySplice, replaceOnLine, shiftSplice, type TextSplice } from './splice.js';

type TextEdit = Exclude<Edit, { kind: 'move-file' | 'make-executable' }>;
type KeyEdit = Extract<Edit, { path: KeyPath }>;

/** A file's text after some edits. Each edit gives its line or its keys as they were before all of them. */
export interface EditedText {
  bytes: Buffer;
  original: string;
  text: string;
  saving: Saving;
  /** The digests of the edits so far. */
  made: string[];
  splices: TextSplice[];
  /** The key edits so far, each with its paths as they were when it was made, and with the fix that it belongs to. */
  keyEdits: { edit: KeyEdit; owner: unknown }[];
}

export function openText(bytes: Buffer): EditedText {
  const { text, saving } = decode(bytes);
  return { bytes, original: text, text, saving, made: [], splices: [], keyEdits: [] };
}

/** Applies an edit. A repeated edit changes nothing, and an edit that overlaps another fix's is refused. */
export function withEdit(state: EditedText, edit: TextEdit, owner?: unknown): EditedText {
  const digest = digestOf({ ...edit, file: undefined });
  if (state.made.includes(digest)) return state;
  const next = { ...state, made: [...state.made, digest] };
  let splices: TextSplice[] = [];
  if (edit.kind === 'save-as-utf8') {
    if (!state.saving.unreadable.every((run) => isUtf8(run))) throw unreadableBytes();
    next.saving = plainUtf8;
  } else if (edit.kind === 'replace') {
    const splice = replaceOnLine(state.original, edit.line, edit.from, edit.to);
    splices = [state.splices.reduce((own, earlier) => shiftSplice(own, earlier) ?? conflict(), splice)];
  } else {
    const current = state.keyEdits.reduce(
      (own, earlier) => shiftEdit(own, earlier.edit, earlier.owner === owner),
      edit,
    );
    splices = splicesOf(state.text, current);
    next.keyEdits = [...state.keyEdits, { edit: current, owner }];
  }
  const text = splices.reduce(applySplice, state.text);
  return { ...next, text, splices: [...state.splices, ...splices], bytes: encode(text, next.saving) };
}

function splicesOf(text: string, edit: KeyEdit): TextSplice[] {
  if (edit.kind === 'set') return setValue(text, edit.path, edit.value);
  return edit.kind === 'remove' ? removeValue(text, edit.path) : moveKey(text, edit.path, edit.to);
}

function conflict(): never {
  throw new FixRefusal('conflict', 'Another edit changes the same text.');
}

const startsWith = (path: KeyPath, prefix: KeyPath): boolean => prefix.every((key, index) => key === path[index]);

/** Gives an edit's paths as they are after an earlier edit. */
function shiftEdit(edit: KeyEdit, earlier: KeyEdit, isSameOwner: boolean): KeyEdit {
  const [isBelow, isAbove] = [startsWith(edit.path, earlier.path), startsWith(earlier.path, edit.path)];
  const followsMove = isBelow && earlier.kind === 'move-key' && (edit.kind === 'set' || !isAbove);
  const isCarried = isAbove && edit.kind === 'move-key' && (earlier.kind === 'set' || !isBelow);
  const meetsMoved = earlier.kind === 'move-key' && edit.kind !== 'move-key' && startsWith(earlier.to, edit.path);
  if (!isSameOwner && (meetsMoved || ((isBelow || isAbove) && !followsMove && !isCarried))) conflict();
  if (earlier.kind === 'set') return edit;

  const depth = earlier.path.length - 1;
  const gone = earlier.path[depth];
  const closeGap = (path: KeyPath): KeyPath =>
    typeof gone === 'number' && startsWith(path, earlier.path.slice(0, -1))
      ? path.map((key, index) => (index === depth && typeof key === 'number' && key > gone ? key - 1 : key))
      : path;
  // A fix that moves a key away and then sets it means the old place.
  const isRefilled = isSameOwner && isAbove && isBelow;
  const follow = (path: KeyPath) =>
    earlier.kind === 'move-key' && startsWith(path, earlier.path) && !startsWith(path, earlier.to) && !isRefilled
      ? [...earlier.to, ...path.slice(depth + 1)]
      : path;
  const shift = (path: KeyPath) => closeGap(follow(path));
  return { ...edit, path: shift(edit.path), ...(edit.kind === 'move-key' && { to: shift(edit.to) }) };
}
