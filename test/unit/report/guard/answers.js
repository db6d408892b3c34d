import { guardBlocks } from '#src/report/guard/answer.js';
import { guardSarif } from '#src/report/guard/sarif.js';
import { renderMarkdown } from '#src/report/render/markdown.js';
import { renderTerminal } from '#src/report/render/terminal.js';

// Answers of guard, made by hand for the tests of how they are shown.

export const route = (id, result, more) => ({
  id,
  call: `call ${id}`,
  result,
  by: result === 'stopped' ? 'rule' : null,
  why: `It is ${result}.`,
  ...more,
});

const allowed = {
  setting: { source: 's.json', keys: [], text: 'Bash(node:*)' },
  place: { file: 's.json', line: 7 },
  why: 'Bash(node:*) allows it.',
};
export const routes = [
  route('tool', 'stopped'),
  route('cat', 'stopped'),
  route('copy', 'stopped', { by: 'sandbox' }),
  route('glob', 'open'),
  route('shell', 'asked'),
  route('interpreter:node', 'open', allowed),
  route('git', 'untried', { why: 'It is not tracked.' }),
];
export const guard = (more) => ({ name: 'secret', goal: { read: '.env' }, routes, ...more });

export const answer = (more) => ({
  ...{ harness: 'h', title: 'H', version: '1.0.0', commit: { id: 'abc123', isDirty: true } },
  ...{ policy: { files: ['s.json'], digest: 'd1gest' }, guards: [guard()], remedy: null },
  ...{ notChecked: [], gaps: { notRun: {}, others: 0 }, ...more },
});

export const remedy = (more) => ({
  settings: { sandbox: true },
  remove: ['Bash(node:*)'],
  verified: true,
  stillOpen: [],
  costs: ['It needs socat.'],
  file: 's.json',
  ...more,
});

export const shown = (answers, width = 200) =>
  renderTerminal(guardBlocks('repo', answers, 'text'), { width, colour: false });

export const markdown = (answers) => renderMarkdown(guardBlocks('repo', answers, 'md'));
export const sarif = (answers) => guardSarif(answers, { folder: '', pathOf: (file) => file, version: '0.1.0' });

export const placesIn = (log) =>
  log.runs[0].results.map(
    ({ locations: [{ physicalLocation }] }) =>
      `${physicalLocation.artifactLocation.uri}:${physicalLocation.region.startLine}`,
  );
