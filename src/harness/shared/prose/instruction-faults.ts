import path from 'node:path';
import type { Finding } from '../../../core/inspection.js';
import { systemText, textsIn } from '../../../protocol/request.js';
import { plural } from '../../../support/text.js';
import type { Trial } from '../../inspector.js';
import { resolveFrom } from '../../subject.js';
import { liesIn } from '../config/config-file.js';
import {
  findPreferredFile,
  isReadFromStart,
  type ProseFile,
  type ProseSurvey,
  type SentFile,
  unsentFiles,
} from './items.js';
import { importsIn, proseLines } from './markdown.js';

// For the harnesses that send one instruction file of each folder, as it is written.

interface InstructionView {
  title: string;
  /** The names that the harness reads in a folder, best first. */
  names: string[];
  survey: ProseSurvey;
  /** The first request's instruction files. */
  sent: SentFile[];
  trial: Trial;
}

export function findInstructionFaults(view: InstructionView): Finding[] {
  const unsent = unsentFiles(view.survey.instructions, view.sent);
  return [
    ...view.sent.flatMap(({ file }) => (file === null ? [] : unexpandedImports(file, unsent, view))),
    ...unsent.flatMap(({ file }) => hiddenFile(file, view)),
  ];
}

/** All the text of a session's first request. */
export const requestText = ({ evidence }: Trial): string =>
  evidence.main
    .slice(0, 1)
    .flatMap((request) => [systemText(request), ...textsIn(request.messages)])
    .join('\n');

const asksToRead = /\b(read|open|load|see|consult|refer)\b/i;
const explainsImports = /^(?=.*(^|\W)@)(?=.*\b(references?|imports?|prefix|syntax)\b)(?=.*\b(read|open|load)\b).*$/im;

/** An `@file` within a sentence, or below one that says to read it, is a pointer that the model can follow. */
function unexpandedImports(file: string, unsent: ProseFile[], { title, survey, trial }: InstructionView): Finding[] {
  const text = survey.texts.get(file) ?? '';
  if (explainsImports.test(text)) return [];
  const [lines, request] = [proseLines(text), requestText(trial)];
  const isSent = (target: string) =>
    survey.instructions.some((other) => other.file === target && !unsent.includes(other));
  return importsIn(text).flatMap(({ line, written, standsAlone }) => {
    const target = resolveFrom(survey, path.posix.dirname(file), written);
    if (!standsAlone || written.startsWith('/') || !survey.files.includes(target) || isSent(target)) return [];
    const imported = survey.texts.get(target)?.trim();
    if (!request.includes(`@${written}`) || (imported !== undefined && request.includes(imported))) return [];
    const lead = lines.slice(0, line - 1).findLast((other) => /\w/.test(other) && !/^\W*@\S+\s*$/.test(other)) ?? '';
    if (asksToRead.test(lead) && /:\W*$|^#|\b(these|following|below)\b/i.test(lead)) return [];
    return {
      code: 'import-broken',
      file,
      line,
      subject: `@${written}`,
      message: `${title} doesn't expand @${written}, so the model gets that word and not the file.`,
      evidence: `The first request holds @${written} as it is written.`,
      fix: `Move the text into ${file}, or tell the model to read it: "Read @${written} before you start."`,
      cause: file,
    };
  });
}

function hiddenFile(file: string, { title, names, survey, sent }: InstructionView): Finding | [] {
  const [folder, name] = [path.posix.dirname(file), path.posix.basename(file)];
  if (!names.includes(name) || !isReadFromStart(folder)) return [];
  const winner = findPreferredFile(names, file, survey);
  if (winner === undefined) return [];
  const [own = '', other = ''] = [file, winner].map((one) => survey.texts.get(one));
  const isEmpty = other.trim() === '';
  if (!isEmpty && !sent.some((one) => one.file === winner)) return [];
  // Where Claude Code is set up too, CLAUDE.md is what it alone should know.
  const isClaudes =
    /^claude\.md$/i.test(name) && survey.files.some((one) => liesIn(survey, path.posix.join(folder, '.claude'), one));
  if (isClaudes && !isEmpty) return [];
  // If one file names the other, the author knows of both.
  if (other.includes(name) || (!isEmpty && own.includes(path.posix.basename(winner)))) return [];
  const lost = lostLines(own, other, names);
  if (lost === 0) return [];
  const isOverride = winner.endsWith('.override.md');
  return {
    code: 'shadowed',
    file: isEmpty ? winner : file,
    line: 1,
    subject: file,
    message: isEmpty
      ? `${winner} is empty and still hides ${file}, so the model gets neither.`
      : `${winner} hides ${file}, so the model lacks ${plural(lost, 'line')} of instructions.`,
    evidence: `${title} reads one instruction file of a folder, and the first request doesn't hold ${file}.`,
    fix: isEmpty ? `Delete ${winner}.` : `Move what ${title} should know into ${winner}, or say there to read ${name}.`,
    ...(isEmpty ? { severity: 'error' } : isOverride && { severity: 'note' }),
  };
}

/** Counts the lines of `text` that `other` lacks. A copy gives 0, even if it was reworded for another harness. */
function lostLines(text: string, other: string, names: string[]): number {
  const linesOf = (whole: string) =>
    whole
      .replace(/<!--.*?-->/gs, '')
      .split('\n')
      .filter((line) => !/^#|^This file provides guidance/.test(line) && !names.some((name) => line.includes(name)))
      .map((line) => line.toLowerCase().replace(/\b(claude( code)?|codex|pi|agents?)\b|[^\p{L}\p{N}]/gu, ''))
      .filter(Boolean);
  const [own, kept] = [linesOf(text), linesOf(other).join('')];
  const lost = own.filter((line) => !kept.includes(line)).length;
  return lost > own.length / 5 ? lost : 0;
}
