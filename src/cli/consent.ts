import readline from 'node:readline';
import type { Program } from '../core/inspection.js';
import { oneLine } from '../report/render/blocks.js';
import { unique } from '../support/json.js';
import { tell } from './output.js';

interface Programs {
  own: Program[];
  /** The programs of the commit `ref`. */
  atBase: Program[];
  ref: string;
}

export const isAtTerminal = (): boolean => [process.stdin, process.stdout, process.stderr].every(({ isTTY }) => isTTY);

/** Lists the programs with their whole commands, and asks whether they may run. Only a yes is consent. */
export async function askConsent({ own, atBase, ref }: Programs, signal: AbortSignal): Promise<boolean> {
  const entry = ({ kind, file, line, command }: Program, note = '') =>
    `  ${oneLine(`${file}:${line} (${kind}${note})`)}\n    ${oneLine(command)}`;
  const entries = unique([
    ...own.map((program) => entry(program)),
    ...atBase.map((program) => entry(program, `, at ${ref}`)),
  ]);
  if (entries.length === 0) return false;
  tell(`To check these, probe has to run them as you, in a copy of the folder:\n${entries.join('\n')}`);
  process.stderr.write('Run them? [y/N] ');
  // The terminal itself edits the line, so Ctrl-C stays a signal.
  const lines = readline.createInterface({ input: process.stdin, terminal: false, signal });
  const { value = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  signal.throwIfAborted();
  return /^y(es)?$/i.test(value.trim());
}
