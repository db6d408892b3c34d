import test from 'ava';
import { openText, withEdit } from '#src/fix/edited-text.js';
import { readLeniently, syntaxEdits } from '#src/harness/shared/config/lenient-json.js';

const mends = test.macro((t, text, mended) => {
  const edits = syntaxEdits({ file: 'a.json', text });
  t.is(edits.reduce((state, edit) => withEdit(state, edit), openText(Buffer.from(text))).text, mended);
  t.deepEqual(readLeniently({ text }).value, JSON.parse(mended));
});

test('trailing commas', mends, '{"a": [1, 2,], "b": ",]",}', '{"a": [1, 2], "b": ",]"}');
test('a trailing comma, with CRLF', mends, '{\r\n\t"a": "//",\r\n}\r\n', '{\r\n\t"a": "//"\r\n}\r\n');
test(
  'a missing comma',
  mends,
  '{\n  "a": [\n    "x"\n    "y"\n  ]\n  "b": 1\n}',
  '{\n  "a": [\n    "x",\n    "y"\n  ],\n  "b": 1\n}',
);

test('a file with comments is read as it was meant, and no edit deletes them', (t) => {
  for (const text of ['// One.\n{"a": 1}', '{\r\n"a": 1, // A.\r\n}', '{\n/* A,\nb. */\n"a": /* c */ 1\n}']) {
    t.deepEqual(readLeniently({ text }).value, { a: 1 });
    t.is(syntaxEdits({ file: 'a.json', text }), undefined);
  }
});

test('a text that leaves doubt is not read', (t) => {
  for (const text of ['', '{"a": [1', '{"a": ["x" "y"]}', "{'a': 1}", '[1,]', '{"a": 1} /* open', '{"a": "x\n}'])
    t.is(readLeniently({ text }), undefined, text);
});

test('lines are those of the file as it is saved', (t) => {
  const { lineOf } = readLeniently({ text: '{\n// a: b\n"a": [\n/* c */\n1,\n],\n}' });
  t.deepEqual([lineOf(['a']), lineOf(['a', 0]), lineOf(['a', 1, 'b'])], [3, 5, 3]);
});
