import fs from 'node:fs';
import path from 'node:path';
import { type Block, oneLine, paragraph, printable } from '../report/render/blocks.js';
import { renderMarkdownWithin } from '../report/render/markdown.js';
import { renderTerminal } from '../report/render/terminal.js';
import { messageOf, RunError } from '../support/errors.js';
import { makeFolder, resolvePath, statOf } from '../support/files.js';
import { replaceFile } from '../support/replace-file.js';
import type { Options } from './options.js';

const { env, stdout, stderr } = process;
let isOverwritable = false;
let lastWrite: Promise<unknown> = Promise.resolve();

// A CI runner obeys `::command::` lines in a log, and a row id or a harness's message could spell one.
const defuse = (text: string): string => text.replace(/^(\s*):(?=:)/gm, '$1: ').replace(/##(?=\[)/g, '## ');

function clearProgress(): void {
  if (isOverwritable) stderr.write('\r\x1b[K');
  isOverwritable = false;
}

/** Writes to stderr. On a terminal, the next message overwrites a transient one. */
export function tell(message: string, isTransient = false): void {
  clearProgress();
  isOverwritable = isTransient && stderr.isTTY && env.TERM !== 'dumb';
  const text = defuse(isTransient ? oneLine(message) : printable(message));
  stderr.write(isOverwritable ? text.slice(0, (stderr.columns || 80) - 1) : `${text}\n`);
}

/** Returns a function that shows progress. A terminal has one line that changes, and a pipe gets a line every few seconds. */
export function progressLine(): (message: string) => void {
  let shownAt = Number.NEGATIVE_INFINITY;
  return (message) => {
    if (!stderr.isTTY && Date.now() - shownAt < 5000) return;
    shownAt = Date.now();
    tell(message, true);
  };
}

export function printText(text: string, stream: NodeJS.WriteStream = stdout): void {
  clearProgress();
  lastWrite = new Promise((resolve) => stream.write(text, resolve));
}

/** Whether stdout took the last text that was printed. A closed pipe takes none. */
export const wasPrinted = (): Promise<boolean> => lastWrite.then((error) => !error);

export const printMarkdown = (text: string): void => printText(defuse(text));

export const formatJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** Several JSON documents are printed as a list, and one as itself. */
export const oneOrAll = <T>(documents: T[]): T | T[] | undefined => (documents.length > 1 ? documents : documents[0]);

export function printBlocks(blocks: Block[], stream: NodeJS.WriteStream = stdout): void {
  const width = (stream.isTTY && stream.columns) || Number(env.COLUMNS) || 120;
  const isForced = env.FORCE_COLOR !== undefined && !/^(0|false)$/.test(env.FORCE_COLOR);
  const colour = !env.NO_COLOR && (isForced || (stream.isTTY && stream.hasColors()));
  printText(defuse(renderTerminal(blocks, { width, colour })), stream);
}

/** Prints a command's answer: as JSON, or as blocks. */
export function printAnswer({ json }: Options, value: unknown, blocks: () => Block[]): void {
  if (json) printText(formatJson(value));
  else printBlocks(blocks());
}

/** GitHub drops a step's whole summary if it is over 1 MiB. The margin is for the runner's masking of secrets. */
const stepSummaryLimit = 1024 * 1024 - 4096;
const cutNotice =
  "The step summary is cut short, because GitHub takes at most 1 MiB. The command's own output is whole.";

/** On GitHub Actions, adds to the job's summary page. */
export function addStepSummary(blocks: () => Block[]): void {
  if (!env.GITHUB_STEP_SUMMARY) return;
  try {
    const room = stepSummaryLimit - (statOf(env.GITHUB_STEP_SUMMARY)?.size ?? 0);
    const { text, isCut } = renderMarkdownWithin(blocks(), room - 1, paragraph(cutNotice));
    if (text) fs.appendFileSync(env.GITHUB_STEP_SUMMARY, `${text}\n`);
    if (isCut) tell(cutNotice);
  } catch (error) {
    tell(`The step summary could not be written: ${messageOf(error)}`);
  }
}

const notWritten = (written: string, error: unknown) =>
  new RunError(`${written} could not be written: ${messageOf(error)}.`);

/** Makes the folder of an `--out` file, and throws if the file can't go there. Call it before any session. */
export function prepareOut(written: string | undefined): void {
  if (written === undefined) return;
  const file = resolvePath(written);
  try {
    makeFolder(path.dirname(file));
    const stats = statOf(file);
    if (stats?.isDirectory()) throw new Error('it is a folder');
    if (!stats) fs.accessSync(path.dirname(file), fs.constants.W_OK);
  } catch (error) {
    throw notWritten(written, error);
  }
}

export async function writeOut(written: string, text: string): Promise<void> {
  const file = resolvePath(written);
  try {
    makeFolder(path.dirname(file));
    // Renaming over a device or a pipe would replace it.
    if (statOf(file)?.isFile() === false) fs.writeFileSync(file, text);
    else await replaceFile(file, text);
  } catch (error) {
    throw notWritten(written, error);
  }
  tell(`Wrote ${written}`);
}
