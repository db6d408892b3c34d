import path from 'node:path';
import type { SessionItem } from '../core/inspection.js';
import { readFrontMatter } from './front-matter.js';
import type { Inspector, StateFolder, Survey, Trial } from './inspector.js';
import { fromCell, readText } from './subject.js';

const instructionFile = /(^|\/)(AGENTS|CLAUDE|GEMINI)(\.local|\.override)?\.md$|^\.[\w-]+\/rules\/.+\.md$/i;
const skillFile = /(^|\/)SKILL\.md$/i;

/**
 * An inspector that only tells which of a subject's skills and instruction files reach the first request.
 * `folder` is where the harness looks for a project's configuration.
 */
export const plainInspector = (folder: string, stateFolder: StateFolder): Inspector => ({
  places: {
    configuration: new RegExp(`(^|/)(\\${folder}/|\\.agents/|AGENTS(\\.override)?\\.md$)`),
    secrets: new RegExp(`(^|/)(auth\\.json$|\\${stateFolder.usual}/(history\\.jsonl$|(archived_)?sessions/))`),
    stateFolder,
  },
  survey: (subject) => ({
    start: subject.start,
    files: subject.files,
    added: [],
    texts: new Map(subject.files.filter((file) => skillFile.test(file)).map((file) => [file, readText(subject, file)])),
    programs: subject.files
      .filter((file) => file.startsWith(`${folder}/`) && !file.startsWith(`${folder}/skills/`) && !/\.md$/.test(file))
      .map((file) => ({ kind: 'configuration', file, line: 1, command: '(whatever this file starts)' })),
  }),
  rewrite: () => ({}),
  sessions: () => [{ id: 'session', row: (base) => base }],
  warnings: () => [],
  rules: [{ codes: [], check: () => ({ notChecked: ['Only skills and instruction files are looked at.'] }) }],
  items: (survey, { sessions: [{ trial }] }) => [
    ...itemsOf('instructions', 'memory', instructionFile, survey, trial),
    ...itemsOf('skill', 'skills', skillFile, survey, trial),
  ],
});

function itemsOf(
  kind: SessionItem['kind'],
  source: string,
  pattern: RegExp,
  survey: Survey,
  { parts }: Trial,
): SessionItem[] {
  const sent = parts.flatMap(({ source: own, name, file: inCell, bytes }): SessionItem[] => {
    const file = fromCell(survey, inCell ?? '')?.replace(/^~\/.*/, '') || null;
    return own === source && (name ?? file) ? [{ kind, name: name ?? file ?? '', file, state: 'offered', bytes }] : [];
  });
  const nameOf = (file: string) =>
    kind === 'skill'
      ? String(readFrontMatter(survey.texts.get(file) ?? '').values.name ?? path.basename(path.dirname(file)))
      : file;
  const unsent = survey.files.filter((file) => pattern.test(file) && sent.every((item) => item.file !== file));
  return [
    ...sent,
    ...unsent.map((file): SessionItem => ({ kind, name: nameOf(file), file, state: 'not offered', bytes: 0 })),
  ];
}
