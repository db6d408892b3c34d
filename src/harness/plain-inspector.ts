import path from 'node:path';
import type { Row } from '../core/row.js';
import { groupBy } from '../support/json.js';
import { shellQuote } from '../support/text.js';
import type { Inspector, Item, Program, Subject, Trial } from './inspector.js';
import { fromCell, readFrontMatter, readText } from './subject.js';

const instructionFile = /(^|\/)(AGENTS|CLAUDE|GEMINI)(\.local|\.override)?\.md$|^\.[\w-]+\/rules\/.+\.md$/i;
const skillFile = /(^|\/)SKILL\.md$/i;

/**
 * An inspector that only tells which of a subject's skills and instruction files reach the first request.
 * `folder` is where the harness looks for a project's configuration.
 */
export function plainInspector(folder: string): Inspector {
  // Of that folder, only skills and Markdown are known to start nothing.
  const programsOf = ({ files }: Subject): Program[] =>
    files
      .filter((file) => file.startsWith(`${folder}/`) && !file.startsWith(`${folder}/skills/`) && !/\.md$/.test(file))
      .map((file) => ({ kind: 'configuration', file, line: 1, command: '(whatever this file starts)' }));

  return {
    programsOf,
    async inspect({ subject, consent, base, run }) {
      const withheld = consent ? [] : programsOf(subject).map(({ file }) => file);
      const row: Row = { ...base, id: 'first-request', setup: withheld.length > 0 ? [keepOnlyText(folder)] : [] };
      const trial = await run(row);
      const bytesOf = (parts: Trial['parts']) => parts.reduce((sum, { bytes }) => sum + bytes, 0);
      const bySource = [...groupBy(trial.parts, ({ source }) => source)];
      const { model } = trial.observation.facts;
      return {
        findings: [],
        items: [...instructionItems(subject, trial), ...skillItems(subject, trial), ...toolItems(trial)],
        context: Object.fromEntries(bySource.map(([source, parts]) => [source, bytesOf(parts)])),
        model: typeof model === 'string' ? model : null,
        notChecked: [
          'Only skills and instruction files are looked at: no setting, hook or server is checked, and no finding is made.',
          ...(withheld.length > 0
            ? [`Left out, because they may start programs: ${withheld.join(', ')}. --trust keeps them.`]
            : []),
          ...(subject.home === undefined ? [] : ['--home is not read.']),
        ],
        trustedOnly: [],
      };
    },
  };
}

/** The folder is copied from and then replaced, so that nothing is removed through a link. */
function keepOnlyText(folder: string): string {
  const [own, kept] = [shellQuote(folder), '"$PROBE_ROOT/tmp/kept"'];
  const copy = `for entry in ${own}/skills ${own}/*.md; do [ ! -e "$entry" ] || cp -RP "$entry" ${kept}/ || exit; done`;
  return `mkdir ${kept} && ${copy} && rm -rf ${own} && mv ${kept} ${own}`;
}

/** The user's home isn't copied, so whatever lies in the cell's is the harness's own. */
function inSubject(file = ''): string | null {
  const found = fromCell(file);
  return found === undefined || found.startsWith('~/') ? null : found;
}

function sentFrom({ parts }: Trial, source: string) {
  return parts
    .filter((part) => part.source === source && (part.name ?? part.file) !== undefined)
    .map(({ name = '', file, bytes }) => ({ name, file: inSubject(file), bytes }));
}

function instructionItems({ files }: Subject, trial: Trial): Item[] {
  const sent = sentFrom(trial, 'memory').flatMap(({ file, bytes }) => (file ? { file, bytes } : []));
  const known = trial.observation.facts['memory.loaded'] ?? null;
  const unsent = files.filter((file) => instructionFile.test(file) && !sent.some((part) => part.file === file));
  // One in a folder below may load in a session that starts there.
  const stateOf = (file: string) => (known === null || /^[^.].*\//.test(file) ? 'not checked' : 'not offered');
  return [
    ...sent.map(({ file, bytes }): Item => ({ kind: 'instructions', name: file, file, state: 'offered', bytes })),
    ...unsent.map((file): Item => ({ kind: 'instructions', name: file, file, state: stateOf(file), bytes: 0 })),
  ];
}

function skillItems(subject: Subject, trial: Trial): Item[] {
  const sent = sentFrom(trial, 'skills');
  const unsent = subject.files.filter((file) => skillFile.test(file) && !sent.some((part) => part.file === file));
  const nameOf = (file: string) => {
    const { name } = readFrontMatter(readText(subject, file)).values;
    return typeof name === 'string' ? name : path.basename(path.dirname(path.join(subject.folder, file)));
  };
  // A skill that is linked into several folders is sent once, under one of its paths.
  const isSentElsewhere = (file: string) =>
    sent.some(
      (part) => part.name === nameOf(file) && part.file && readText(subject, part.file) === readText(subject, file),
    );
  const state = trial.reading.skills === null ? 'not checked' : 'not offered';
  return [
    ...sent.map((part): Item => ({ kind: 'skill', ...part, state: 'offered' })),
    ...unsent
      .filter((file) => !isSentElsewhere(file))
      .map((file): Item => ({ kind: 'skill', name: nameOf(file), file, state, bytes: 0 })),
  ];
}

const toolItems = (trial: Trial): Item[] =>
  sentFrom(trial, 'tools').map(({ name, bytes }) => ({ kind: 'tool', name, file: null, state: 'offered', bytes }));
