import test from 'ava';
import { project } from '../helpers/cli.js';

const blocksTwo = { type: 'command', command: 'if grep -q "second"; then exit 2; fi' };
const typos = {
  '--restricted takes no value, so it is on and "no" went into the prompt.': { flags: { restricted: 'no' } },
  'Prompt 2 did not reach the model as written.': {
    prompt: ['first', 'second', 'third'],
    settings: { hooks: { UserPromptSubmit: [{ hooks: [blocksTwo] }] } },
  },
  'extract.x reads "stdot", which is no file. Did you mean "stdout"?': {
    extract: { x: { from: 'stdot', match: '.' } },
  },
  'markers.ZEBRA is expected, and the row\'s markers has no "ZEBRA". Did you mean "ZEBRA-1"?': {
    markers: 'ZEBRA-1',
    expect: { 'markers.ZEBRA': 0 },
  },
  'extract.x is expected, and the row\'s extract has no "x".': { expect: { 'extract.x': [] } },
  'child.KID.calls.ok is expected, and the row\'s children has no "KID".': { expect: { 'child.KID.calls.ok': [] } },
  'skills.callable needs sweep: true.': { expect: { 'skills.callable': [] } },
  'files.changed looks at workspace/ alone, and the session starts in elsewhere.': {
    cwd: 'elsewhere',
    expect: { 'files.changed': [] },
  },
};

// A hook has no `t.teardown`.
const teardowns = [];
test.after.always(() => Promise.all(teardowns.map((teardown) => teardown())));

test.before(async (t) => {
  const meant = { flags: { 'permission-mode': 'dontAsk' }, expect: { 'skills.offered': { excludes: 'absent' } } };
  const rows = { ...Object.values(typos), meant };
  const { json } = project({ is: t.is, teardown: (teardown) => teardowns.push(teardown) }, { 'matrix.yaml': { rows } });
  const { cells } = await json(['run', '--on', '2.1.303'], 1);
  t.context.cells = cells;
});

for (const [index, warning] of Object.keys(typos).entries()) {
  test(`a valid row that can hardly be meant warns: ${warning}`, (t) => {
    const starts = t.context.cells[index].warnings.map((found) => found.slice(0, warning.length));
    t.deepEqual(starts, [warning]);
  });
}

test('a row that is meant has no warning', (t) => {
  t.deepEqual(t.context.cells.at(-1).warnings, []);
});
