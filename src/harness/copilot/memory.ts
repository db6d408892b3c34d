import path from 'node:path';
import type { Piece } from '../../facts/context.js';
import type { Evidence } from '../../facts/session.js';
import { escapeRegex } from '../../support/text.js';
import { existed, underRoot } from '../pieces.js';
import { copilotHome, laterHeader, memoryNames, ownInstructions, projectFolders } from './files.js';

// Copilot names only the files that are imported or arrive later, so each of the others is found by its text.

interface Candidate {
  file: string;
  text: string;
}

/** The recorded files that pass a test, in their order: as the session left them, and as the row wrote them. */
function candidates({ files, row, root }: Evidence, fits: (file: string) => boolean): Candidate[] {
  return Object.keys(files)
    .filter(fits)
    .flatMap((file) => {
      const entry = row.files[path.relative(root, file)];
      const texts = new Set([files[file], entry && 'text' in entry ? entry.text : undefined]);
      return [...texts].flatMap((text) => (text?.trim() ? { file, text: text.trim() } : []));
    });
}

const [opening, closing] = ['<custom_instruction>\n', '</custom_instruction>'];
const importTag = /<imported_custom_instruction source="([^"]*)"[^>]*>\n/g;
const scopedTable = /^Here is a list of instruction files that contain rules\b.*\n(?:.+\n)*?(?:\|.*\|\n)+/m;

export interface Memory {
  pieces: Piece[];
  rest: string;
  /** False if some text is of no known file. */
  isKnown: boolean;
}

/** Takes the instruction files out of the part of a system prompt that follows the tools. */
export function takeMemory(system: string, evidence: Evidence): Memory {
  const { pieces, rest: unwrapped, isKnown } = takeWrapped(system, evidence);
  const own = ownInstructions(evidence.row, evidence.root);
  const isBare = (file: string) => /\.instructions\.md$|\/\.claude\/rules\/.*\.md$/i.test(file);
  let rest = unwrapped;
  // A short file may be a line of a longer one.
  const found: (Piece & { at: number })[] = [];
  for (const { file, text } of candidates(evidence, isBare).sort((a, b) => b.text.length - a.text.length)) {
    const lines = new RegExp(`\\n\\n\\s*${escapeRegex(text.slice(0, 200))}`, 'g');
    const start = [...rest.matchAll(lines)]
      .map((match) => match.index + match[0].length - Math.min(text.length, 200))
      .find((index) => rest.startsWith(text, index) && /^[ \t\r]*\n/.test(rest.slice(index + text.length)));
    if (start === undefined) continue;
    const at = unwrapped.indexOf(text);
    found.push(file === own ? { source: 'system', text, at } : { ...memoryPiece(file, text, evidence), at });
    rest = rest.slice(0, start) + rest.slice(start + text.length);
  }
  pieces.push(...found.sort((a, b) => a.at - b.at).map(({ at, ...piece }) => piece));
  const table = scopedTable.exec(rest)?.[0];
  if (table) pieces.push({ source: 'memory', text: table });
  return { pieces, rest: table ? rest.replace(table, '') : rest, isKnown };
}

const memoryPiece = (file: string, text: string, evidence: Evidence): Piece => ({
  source: 'memory',
  file: underRoot(file, evidence),
  text,
});

function takeWrapped(system: string, evidence: Evidence): Memory {
  const { row, root } = evidence;
  const ofHome = path.join(copilotHome(row, root), 'copilot-instructions.md');
  let left = candidates(evidence, (file) => file === ofHome || memoryNames.some((name) => file.endsWith(`/${name}`)));
  const memory: Memory = { pieces: [], rest: '', isKnown: true };
  let position = 0;
  for (let start = system.indexOf(opening); start !== -1; start = system.indexOf(opening, position)) {
    const body = system.slice(start + opening.length).trimStart();
    const found = left.find(
      ({ text }) => body.startsWith(text) && /^\s*<(\/|imported_)custom_instruction\b/.test(body.slice(text.length)),
    );
    const textEnd = system.length - body.length + (found?.text.length ?? 0);
    const close = system.indexOf(closing, textEnd);
    if (close === -1) break;
    const end = close + closing.length;
    const imports = splitImports(system.slice(textEnd, end), evidence);
    const text = system.slice(start, textEnd) + imports.before;
    memory.pieces.push(found ? memoryPiece(found.file, text, evidence) : { source: 'memory', text }, ...imports.pieces);
    memory.isKnown &&= found !== undefined;
    memory.rest += system.slice(position, start);
    left = left.filter(({ file }) => file !== found?.file);
    position = end;
  }
  return { ...memory, rest: memory.rest + system.slice(position) };
}

function splitImports(text: string, evidence: Evidence): { before: string; pieces: Piece[] } {
  const tags = [...text.matchAll(importTag)];
  const pieces = tags.map(({ 1: file = '', index }, place) =>
    memoryPiece(file, text.slice(index, tags[place + 1]?.index), evidence),
  );
  return { before: text.slice(0, tags[0]?.index), pieces };
}

/** The pieces of a message that brings in an instruction file, or `undefined` if it is another. */
export function readLater(text: string, evidence: Evidence): Piece[] | undefined {
  const name = laterHeader.exec(text)?.[1];
  if (name === undefined) return undefined;
  const places = projectFolders(evidence.row, evidence.root).map((folder) => path.resolve(folder, name));
  const file = places.find((place) => existed(place, evidence)) ?? places.at(-1) ?? name;
  const { before, pieces } = splitImports(text, evidence);
  return [memoryPiece(file, before, evidence), ...pieces];
}
