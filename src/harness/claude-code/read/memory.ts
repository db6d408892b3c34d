import path from 'node:path';
import type { Exchange } from '../../../core/recording.js';
import type { Piece, RequestContext } from '../../../facts/context.js';
import type { Evidence } from '../../../facts/session.js';
import { anthropicMessages } from '../../../protocol/anthropic-messages/index.js';
import { textsIn } from '../../../protocol/request.js';
import { isInside } from '../../../support/files.js';
import { unique } from '../../../support/json.js';
import { existed, holdsAnyOf, underRoot } from '../../shared/session/pieces.js';

const header = /^(?:tool\.call hook additional context: )?Contents of (\/.*?)( \([^()/]+\))?:$/;

/** Reads the line that introduces an instruction file. The files that are loaded at the start have a label. */
export function readHeader(line: string): { file: string; isLabelled: boolean } | undefined {
  const [, file, label] = header.exec(line) ?? [];
  return file === undefined ? undefined : { file: path.normalize(file), isLabelled: label !== undefined };
}

const isMemoryFile = (file: string): boolean =>
  /\/(CLAUDE(\.local)?|AGENTS|memory\/MEMORY)\.md$|\/\.claude\/rules\/.*\.md$/.test(file);

/** A header may be forged, so it must not get just any file of the machine recorded. */
const mayRecord = (file: string, root: string): boolean =>
  !file.includes('\0') && file.length < 1000 && (isInside(root, file) || isMemoryFile(file));

const headedFiles = (texts: string[], root: string): string[] =>
  texts
    .flatMap((text) => (text.includes('Contents of /') ? text.split('\n') : []))
    .flatMap((line) => readHeader(line)?.file ?? [])
    .filter((file) => mayRecord(file, root) && file.split('/').every((name) => Buffer.byteLength(name) < 256));

/** Picks the instruction files of `sources`, and adds those that a request says it holds: an import can have any name. */
export function memoryFiles(sources: string[], root: string, exchanges: Exchange[]): string[] {
  const texts = exchanges.flatMap((exchange) => textsIn(anthropicMessages.decode(exchange).messages));
  const onDisk = sources.filter((file) => isMemoryFile(file.slice(root.length)));
  return unique([...onDisk, ...headedFiles(unique(texts), root)]);
}

/** The instruction files among the pieces of a request that Claude Code wrote itself. */
export function readMemory(pieces: Piece[], evidence: Evidence): RequestContext['memory'] {
  const { files, root } = evidence;
  const unknown = pieces.filter(({ source }) => source === 'other' || source === 'system').map(({ text }) => text);
  const isUnrecorded = (file: string) => !(file in files) && !existed(file, evidence);
  const rest = pieces.filter(({ source, file }) => source === 'other' || (source === 'memory' && !file));
  const restTexts = rest.map(({ text }) => text);
  if (headedFiles(restTexts, root).some(isUnrecorded)) return undefined;

  const memory = pieces.filter(({ source }) => source === 'memory');
  const loaded = unique(memory.flatMap(({ file }) => file ?? []));
  const absent = Object.keys(files).filter((file) => isMemoryFile(file) && !loaded.includes(underRoot(file, evidence)));
  // A file with a reworded header would look like the end of the file before it.
  const runOn = memory.flatMap(({ file, text }) => {
    const own = file === undefined ? '' : files[path.resolve(root, file)];
    if (absent.length === 0 || typeof own !== 'string' || (file && !own)) return [];
    const ownLines = new Set(own.split('\n').map((line) => line.trim()));
    return text.split('\n').filter((line) => !ownLines.has(line.trim()));
  });
  return holdsAnyOf(absent, [...unknown, ...runOn], evidence) ? null : loaded;
}
