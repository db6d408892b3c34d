import path from 'node:path';
import type { Piece } from '../../../facts/context.js';
import type { Evidence } from '../../../facts/session.js';
import { withoutEntities } from '../../../support/entities.js';
import { existed, knownTextsOf, linesOf, underRoot } from '../../shared/session/pieces.js';
import { copilotHome, memoryNames, ownInstructions, projectFolders } from '../config/files.js';

// Copilot names only the files that are imported or arrive later, so each of the others is found by its text.

interface Memory {
  pieces: Piece[];
  rest: string;
  /** False if some instructions come from no known file, or if the session changed a file whose old text is lost. */
  isKnown: boolean;
}

interface InstructionText {
  file: string;
  /** The file's lines that aren't blank, trimmed. */
  lines: string[];
}

const [opening, closing] = ['<custom_instruction>', '</custom_instruction>'];
/** Matches the files whose text stands in the system prompt with no tag around it. */
const unwrappedFile = /\.instructions\.md$|\/\.claude\/rules\/.*\.md$/i;
/** The table in which Copilot names the files that hold only for some paths. */
const fileTable = /^Here is a list of (?:instruction|nested \S+) files that contain\b.*\n(?:.+\n)*?(?:\|.*\|\n)+/gm;

/** Takes the instruction files out of the part of a system prompt that follows the tools. */
export function takeMemory(system: string, evidence: Evidence): Memory {
  const imported = takeImports(system, evidence);
  // Each paragraph is a line with the blank ones after it.
  const paragraphs = imported.rest.split(/(?<=\n)(?=[^\S\n]*\S)/);
  const lines = paragraphs.map((text) => text.trim());
  const own = ownInstructions(evidence.row, evidence.root);
  const memory: Memory = { pieces: [], rest: '', isKnown: true };
  let left = instructionTextsOf(evidence);
  for (let start = 0; start < lines.length; ) {
    const found = left.find((one) => one.lines.every((line, index) => lines[start + index] === line));
    const isUnknown = !found && lines[start] === opening;
    const length = found?.lines.length ?? (isUnknown ? Math.max(1, lines.indexOf(closing, start) - start + 1) : 1);
    const text = paragraphs.slice(start, start + length).join('');
    if (isUnknown) memory.pieces.push({ source: 'memory', text });
    else if (found && found.file !== own) memory.pieces.push(memoryPiece(found.file, text, evidence));
    else memory.rest += text;
    if (found) left = left.filter(({ file }) => file !== found.file);
    memory.isKnown &&= !isUnknown;
    start += length;
  }
  memory.isKnown &&= rewrittenFiles(evidence).every((file) => memory.pieces.some((piece) => piece.file === file));
  const tables = (memory.rest.match(fileTable) ?? []).map((text): Piece => ({ source: 'memory', text }));
  const pieces = [...memory.pieces, ...tables, ...imported.pieces];
  return { ...memory, pieces, rest: memory.rest.replace(fileTable, '') };
}

/** Each recorded file as the system prompt would hold it, the longest first, since a short one may open a long one. */
function instructionTextsOf(evidence: Evidence): InstructionText[] {
  const ofHome = path.join(copilotHome(evidence.row, evidence.root), 'copilot-instructions.md');
  const texts = Object.keys(evidence.files).flatMap((file) => {
    const isWrapped = file === ofHome || memoryNames.some((name) => file.endsWith(`/${name}`));
    if (!isWrapped && !unwrappedFile.test(file)) return [];
    return knownTextsOf(file, evidence).flatMap((text) => {
      const lines = linesOf(text).flatMap((line) => line.trim() || []);
      if (lines.length === 0) return [];
      return { file, lines: isWrapped ? [opening, ...lines, closing] : lines };
    });
  });
  return texts.sort((a, b) => b.lines.length - a.lines.length);
}

/** The unwrapped files that the session changed or removed, unless the row gives their old text. */
function rewrittenFiles({ workspace: { before, after }, row }: Evidence): string[] {
  return Object.keys(before.files)
    .filter((name) => before.files[name] !== after.files[name])
    .map((name) => `workspace/${name}`)
    .filter((file) => unwrappedFile.test(file) && !('text' in (row.files[file] ?? {})));
}

const memoryPiece = (file: string, text: string, evidence: Evidence): Piece => ({
  source: 'memory',
  file: underRoot(file, evidence),
  text,
});

const importTag = /(\n\n<imported_custom_instruction source="[^"]*"[^>\n]*>|\n<\/imported_custom_instruction>)/;

/** Takes out the imports. One can start within a line and hold other imports. A skipped one is an empty tag. */
function takeImports(text: string, evidence: Evidence): { pieces: Piece[]; rest: string } {
  const pieces: Piece[] = [];
  const open: Piece[] = [];
  let rest = '';
  for (const [index, part] of text.split(importTag).entries()) {
    const isTag = index % 2 === 1;
    const file = isTag ? /source="([^"]*)"/.exec(part)?.[1] : undefined;
    const isSkipped = file !== undefined && part.endsWith('/>');
    if (file !== undefined) {
      const piece: Piece = isSkipped
        ? { source: 'memory', text: '' }
        : memoryPiece(withoutEntities(file), '', evidence);
      pieces.push(piece);
      open.push(piece);
    }
    const inner = open.at(-1);
    if (inner) inner.text += part;
    else rest += part;
    if (isTag && (file === undefined || isSkipped)) open.pop();
  }
  return { pieces, rest };
}

/** The header of an instruction file that a call brought in. Its path is escaped, and starts at the repository's top. */
export const laterHeader = /^<system_reminder>\nCustom instructions from (.+?)\. Apply these\b.*\n/gm;
/** The text of such a file is escaped, and so are the tags of its imports. */
const escapedImport = /^&lt;imported_custom_instruction source=&quot;(.*?)&quot;&gt;\n/gm;

/** Splits a message that brings in instruction files. Returns `undefined` for any other message. */
export function readLater(text: string, evidence: Evidence): Piece[] | undefined {
  if (!text.trimStart().startsWith('<system_reminder>')) return undefined;
  const folders = projectFolders(evidence.row, evidence.root);
  const headers = [...text.matchAll(laterHeader)];
  if (headers.length === 0) return undefined;
  const starts = [...headers, ...text.matchAll(escapedImport)].sort((a, b) => a.index - b.index);
  const pieces = starts.map(({ 0: start, 1: escaped = '', index }, place) => {
    // An import's path was escaped once already, in its tag.
    const name = withoutEntities(start.startsWith('&lt;') ? withoutEntities(escaped) : escaped);
    const places = folders.map((folder) => path.resolve(folder, name));
    const file = places.find((one) => existed(one, evidence)) ?? places.at(-1) ?? name;
    return memoryPiece(file, text.slice(index, starts[place + 1]?.index), evidence);
  });
  return [{ source: 'other', text: text.slice(0, starts[0]?.index) }, ...pieces];
}
