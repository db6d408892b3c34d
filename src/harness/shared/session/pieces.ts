import path from 'node:path';
import type { Piece } from '../../../facts/context.js';
import type { Evidence } from '../../../facts/session.js';
import type { Tool } from '../../../protocol/request.js';
import { isInside } from '../../../support/files.js';

// What the harnesses share in taking a request apart.

export const sourceOfTool = (name: string): Piece['source'] => (name.startsWith('mcp__') ? 'mcp' : 'tools');

export const toolPiece = ({ name, json }: Tool): Piece => ({ source: sourceOfTool(name), name, text: json() });

/** Each line with its line break, so that they join to the text again. */
export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

export const underRoot = (file: string, { root }: Evidence): string =>
  isInside(root, file) ? path.relative(root, file) : file;

/** Whether a file was there at the session's start or at its end. */
export function existed(file: string, { root, row, files, workspace }: Evidence): boolean {
  const relative = path.relative(root, file);
  return (
    typeof files[file] === 'string' ||
    Object.hasOwn(row.files, relative) ||
    Object.hasOwn(workspace.before.files, path.relative('workspace', relative))
  );
}

/** Whether one of these files stands line for line in `texts`, although the row didn't pass it as an argument. */
export function holdsAnyOf(candidates: string[], texts: string[], evidence: Evidence): boolean {
  if (candidates.length === 0) return false;
  const { files, launch, instructions = '' } = evidence;
  const sent = new Set(texts.flatMap((text) => text.split('\n')).map((line) => line.trim()));
  return candidates.some((file) => {
    const body = (files[file] ?? '').replace(/^\uFEFF?---\r?\n.*?\n---|<!--.*?-->/gs, '').trim();
    if (!/\p{L}/u.test(body) || !body.split('\n').every((line) => !line.trim() || sent.has(line.trim()))) return false;
    const isPassed = (arg: string) => arg.includes(body) || path.resolve(launch.cwd, arg) === file;
    return !instructions.includes(body) && !launch.command.some(isPassed);
  });
}

/** Cuts a piece at each line for which `open` gives the fields of a new one. */
export function splitPiece(piece: Piece, open: (line: string) => Partial<Piece> | undefined): Piece[] {
  const pieces: Piece[] = [];
  for (const line of linesOf(piece.text)) {
    const opened = open(line.trimEnd());
    const last = pieces.at(-1);
    if (last && !opened) last.text += line;
    else pieces.push({ ...piece, ...opened, text: line });
  }
  return pieces;
}
