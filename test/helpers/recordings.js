import { observe } from '#src/derive/observe.js';
import { matrixOf } from './cells.js';
import { read, repo } from './files.js';

/**
 * A real session from test/fixtures/recordings, with these fields in place of its own. `ended` and `files` are merged.
 * Its root is /cell, and the harness's prompts and descriptions are taken out.
 */
export function recordingOf(name, { ended, files, ...fields } = {}) {
  const real = JSON.parse(read(repo, 'test/fixtures/recordings', `${name}.json`));
  return { ...real, ...fields, ended: { ...real.ended, ...ended }, files: { ...real.files, ...files } };
}

/** A recording with a text replaced wherever it stands. */
export const reworded = (recording, text, replacement) =>
  JSON.parse(JSON.stringify(recording), (_key, value) =>
    typeof value === 'string' ? value.replaceAll(text, replacement) : value,
  );

/** What a row with these keys observes in a recording. */
export function observed(recording, row = {}) {
  const { harness, rows } = matrixOf({ harness: recording.target.harness, rows: { a: row } });
  return observe(harness, rows[0], recording);
}

export const codesOf = ({ warnings }) => warnings.map(({ code }) => code);
