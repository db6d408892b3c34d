import path from 'node:path';
import type { Piece } from '../../../facts/context.js';
import type { Evidence } from '../../../facts/session.js';
import type { Tool } from '../../../protocol/request.js';
import { isInside } from '../../../support/files.js';

// Helpers with which each harness splits a request into pieces.

export const sourceOfTool = (name: string): Piece['source'] => (name.startsWith('mcp__') ? 'mcp' : 'tools');

export const toolPiece = ({ name, json }: Tool): Piece => ({ source: sourceOfTool(name), name, text: json() });

/** Splits a text into lines that keep their line breaks. */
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

/** Whether `texts` holds every line of one of these files. A file that the row passed as an argument doesn't count. */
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

/** Splits a piece. A new piece starts at each line for which `open` returns fields. */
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

/** A file's text as the session left it and as the row wrote it, since the session may have changed it. */
export function knownTextsOf(file: string, { files, row, root }: Evidence): string[] {
  const entry = row.files[path.relative(root, file)];
  return [files[file], entry && 'text' in entry ? entry.text : undefined].filter((text) => typeof text === 'string');
}
