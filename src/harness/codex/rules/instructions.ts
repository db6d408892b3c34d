import path from 'node:path';
import type { Finding } from '../../../core/inspection.js';
import { sum } from '../../../support/json.js';
import type { Rule, Trial } from '../../inspector.js';
import { aboutFile } from '../../shared/findings.js';
import { findInstructionFaults, requestText } from '../../shared/prose/instruction-faults.js';
import { type SentFile, sentFiles, unsentFiles } from '../../shared/prose/items.js';
import { isMemoryKnown } from '../../shared/session/memory.js';
import { prefixesUp } from '../../subject.js';
import type { CodexSurvey } from '../config/survey.js';
import { isCutNotice } from '../read/notices.js';

/** Instructions that the model gets in part, garbled or not at all. */
export const instructionRule: Rule<CodexSurvey> = {
  codes: ['instructions-cut', 'import-broken', 'shadowed', 'misplaced', 'not-loaded'],
  check(survey, { sessions: [{ trial }] }) {
    const sent = sentFiles(survey, trial, 'memory');
    const request = requestText(trial);
    const garbled = garbledFiles(survey, request);
    if (!isMemoryKnown(trial) || garbled.length > 0) return { findings: garbled };
    return {
      findings: [
        ...cutFiles(survey, trial, sent, request),
        ...findInstructionFaults({ title: 'Codex', names: survey.instructionNames, survey, sent, trial }),
        ...misplacedInstructions(survey, sent, request),
      ],
    };
  },
};

/** The file that Codex takes from each folder, from the top down. */
const filesInEffect = (survey: CodexSurvey): string[] =>
  prefixesUp(survey)
    .reverse()
    .flatMap(
      (prefix) => survey.instructionNames.map((name) => prefix + name).find((file) => survey.texts.has(file)) ?? [],
    );

const garbledFiles = (survey: CodexSurvey, request: string): Finding[] =>
  filesInEffect(survey)
    .filter((file) => {
      const text = survey.texts.get(file) ?? '';
      return text.includes('\0') && request.includes(text.slice(2, 40));
    })
    .map((file) => ({
      ...aboutFile('not-loaded', file),
      message: 'The file is saved as UTF-16, and the model gets it garbled.',
      evidence: 'The first request holds its bytes read as UTF-8.',
      fix: 'Save the file as UTF-8.',
      edits: [{ file, kind: 'save-as-utf8' }],
    }));

/** Older releases cut without a word, so each file is compared with the request. */
function cutFiles(survey: CodexSurvey, { reading }: Trial, sent: SentFile[], request: string): Finding[] {
  const chain = filesInEffect(survey).filter((file) => survey.texts.get(file)?.trim());
  const needed = sum(chain.map((file) => Buffer.byteLength(survey.texts.get(file) ?? '') + 3));
  const unsent = unsentFiles(survey.instructions, sent).map(({ file }) => file);
  let isSpent = false;
  return chain.flatMap((file): Finding | [] => {
    const text = (survey.texts.get(file) ?? '').trim();
    const whole = Buffer.byteLength(text);
    const got = sent.find((part) => part.file === file)?.bytes ?? 0;
    const isSkipped = unsent.includes(file) && (isSpent || reading.warnings.some(isCutNotice));
    if (request.includes(text) || !(isSkipped || (got > 0 && got < whole))) return [];
    isSpent = true;
    const line = isSkipped ? 1 : firstLostLine(survey.texts.get(file) ?? '', request);
    return {
      code: 'instructions-cut',
      file,
      line,
      subject: '',
      message: isSkipped
        ? 'The model gets none of this file: the files above it use up the bytes that Codex takes.'
        : `The model gets this file only up to line ${line}, where Codex's limit of bytes is reached.`,
      evidence: `The first request holds ${isSkipped ? 'none' : `about ${got}`} of its ${whole} bytes.`,
      fix: `Shorten the instructions, or set project_doc_max_bytes = ${Math.ceil(needed / 8192) * 8192} at the top of .codex/config.toml.`,
    };
  });
}

function firstLostLine(text: string, request: string): number {
  const lines = text.split('\n');
  let [kept, lost] = [0, lines.length];
  while (lost - kept > 1) {
    const middle = Math.floor((kept + lost) / 2);
    if (request.includes(lines.slice(0, middle).join('\n').trim())) kept = middle;
    else lost = middle;
  }
  return lost;
}

/** Whether the repository holds someone's dotfiles. Codex reads those once they are installed in the home. */
const isDotfiles = ({ files }: CodexSurvey): boolean =>
  files.some((file) => /^(\.\.\/)*\.(zshrc|bashrc|vimrc|tmux\.conf|gitconfig)$/.test(file));

/** Whether some instructions or settings name a file, and so may send the model or a program there. */
export const isNamedElsewhere = (survey: CodexSurvey, file: string, part: string): boolean =>
  [...survey.instructions, ...survey.skills, ...survey.configs, ...survey.roles, ...survey.hookFiles].some(
    (other) => other.file !== file && survey.texts.get(other.file)?.includes(part),
  );

/** Where there is an AGENTS.md too, the one in .codex may be about work in that folder, or only point to the other. */
const isForItsFolder = (text: string, ofTop: string): boolean =>
  /\bthis (directory|folder)\b|\bscope\b|\.codex\/(\*|`|\s)/i.test(text.slice(0, 600)) ||
  (text.length < 400 && text.includes('AGENTS.md')) ||
  /^(?=.*\.codex)(?=.*\b(nearest|nested|own|local|scoped)\b)/im.test(ofTop);

function misplacedInstructions(survey: CodexSurvey, sent: SentFile[], request: string): Finding[] {
  return prefixesUp(survey).flatMap((prefix) => {
    const to = `${prefix}AGENTS.md`;
    const isTaken = survey.instructionNames.some((name) => survey.files.includes(prefix + name));
    const pattern = isTaken
      ? /^\.codex\/(agents|instructions)\.md$/i
      : /^(\.codex\/(agents|instructions)|agents|codex)\.md$/i;
    const files = survey.files.filter((file) => file.startsWith(prefix) && pattern.test(file.slice(prefix.length)));
    return files.flatMap((file): Finding | [] => {
      const text = survey.texts.get(file)?.trim() ?? '';
      const name = file.slice(prefix.length);
      const isPointedTo = sent.some((part) => survey.texts.get(part.file ?? '')?.includes(name));
      const isSetting = survey.configs.some((config) => config.text.includes(`${path.posix.basename(file)}"`));
      const isAside = isTaken && isForItsFolder(text, survey.texts.get(to) ?? '');
      if (request.includes(text) || isPointedTo || isSetting || isAside || isDotfiles(survey)) return [];
      const canMove = !isTaken && files.length === 1 && (!name.includes('/') || !/\]\((?!\w+:|#)/.test(text));
      return {
        ...aboutFile('misplaced', file),
        message: `Codex doesn't read ${file}.`,
        evidence: "The first request doesn't hold its text.",
        fix: isTaken ? `Move its text into ${to}, or say there to read it.` : `Move it to ${to}.`,
        ...(canMove && !isNamedElsewhere(survey, file, name) && { edits: [{ file, kind: 'move-file', to }] }),
      };
    });
  });
}
