import path from 'node:path';
import type { Piece } from '../../../facts/context.js';
import type { Evidence } from '../../../facts/session.js';
import { foldersToCwd } from '../../shared/session/folders.js';
import { knownTextsOf, underRoot } from '../../shared/session/pieces.js';
import { codexHome, memoryNames } from '../config/files.js';

// Codex joins the instruction files into one block and names none of them, so each is found by its text.

export const isMemory = (text: string): boolean => /^# AGENTS\.md instructions\b.*\n\n<INSTRUCTIONS>\n/.test(text);

/** In a continued session whose files have changed, a sentence before the texts says that they replace the old ones. */
const frame = /^(.*?<INSTRUCTIONS>\n(?:These AGENTS\.md instructions replace [^\n]*\n)?)(.*)(<\/INSTRUCTIONS>\s*)$/s;

/** A piece for each file and for the frame around them, or `null` if some text comes from no known file. */
export function splitMemory(block: string, evidence: Evidence): Piece[] | null {
  const { row, root } = evidence;
  const [, head = '', body = '', tail = ''] = frame.exec(block) ?? [];
  const folders = foldersToCwd(row, root);
  // Where two folders hold the same text, the nearer one gave it: Codex starts at the repository's root.
  for (let start = folders.length; head && start >= 0; start--) {
    const pieces: Piece[] = [];
    let rest = body;
    for (const folder of [codexHome(row, root), ...folders.slice(start)]) {
      const gap = /^\s*(--- project-doc ---\s*)?/.exec(rest)?.[0] ?? '';
      const left = rest.slice(gap.length);
      const cut = left.trimEnd().replace(/\uFFFD$/, '');
      const mayBeCut = folders.includes(folder) && cut !== '';
      const candidates = instructionsIn(folder, evidence);
      const found =
        candidates.find(({ text }) => left.startsWith(text) && /^\s*?(\n|$)/.test(left.slice(text.length))) ??
        candidates.find(({ text }) => mayBeCut && text.startsWith(cut));
      if (!found) continue;
      const end = gap.length + found.text.length;
      pieces.push({ source: 'memory', file: underRoot(found.file, evidence), text: rest.slice(0, end) });
      rest = rest.slice(end);
    }
    if (rest.trim() === '') return [{ source: 'memory', text: head + rest + tail }, ...pieces];
  }
  return null;
}

/** A folder's instruction files, best first: as the session left them, and as the row wrote them. */
function instructionsIn(folder: string, evidence: Evidence): { file: string; text: string }[] {
  const recorded = Object.keys(evidence.files).filter((file) => path.dirname(file) === folder);
  return [...memoryNames.map((name) => path.join(folder, name)), ...recorded].flatMap((file) =>
    knownTextsOf(file, evidence).flatMap((text) => (text.trim() ? { file, text: text.trim() } : [])),
  );
}
