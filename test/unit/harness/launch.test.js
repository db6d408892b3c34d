import test from 'ava';
import { flagArguments } from '#src/harness/flags.js';
import { findBrief } from '#src/model/threads.js';
import { filesIn, read, repo } from '../../helpers/files.js';

test('flags: true is bare, false absent, a map JSON, a list repeats, "" is a value', (t) => {
  t.deepEqual(flagArguments({ aa: true, bb: false, cc: { x: [1] }, dd: ['1', '2'], ee: '' }), [
    '--aa',
    '--cc',
    '{"x":[1]}',
    '--dd',
    '1',
    '--dd',
    '2',
    '--ee',
    '',
  ]);
});

test("a brief is the latest user text with a marker, and never the row's own prompt", (t) => {
  const body = (...texts) => ({
    messages: texts.map((content, index) => ({ role: index % 2 ? 'assistant' : 'user', content })),
  });
  const prompts = ['Fork with the brief ONE.'];
  t.is(findBrief(body(prompts[0], 'ONE'), ['ONE'], prompts), undefined);
  t.deepEqual(findBrief(body(prompts[0], '', 'ONE go', '', 'ONE-B go'), ['ONE', 'ONE-B'], prompts), {
    marker: 'ONE-B',
    message: 4,
  });
});

test("no code outside harness/ branches on a harness's name", (t) => {
  const sources = filesIn(`${repo}/src`).filter((file) => !file.startsWith('harness/'));
  t.true(sources.length > 50);
  t.deepEqual(
    sources.filter((file) => /['"`](pi|claude-code)['"`]|harness\/(pi|claude-code)\//.test(read(repo, 'src', file))),
    [],
  );
});
