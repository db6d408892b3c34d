import test from 'ava';
import fc from 'fast-check';
import { openText, withEdit } from '#src/fix/edited-text.js';
import { bytesOf } from '#src/support/files.js';

const set = (path, value) => ({ kind: 'set', path, value });
const remove = (...path) => ({ kind: 'remove', path });
const move = (path, to) => ({ kind: 'move-key', path, to });
const replace = (line, from, to) => ({ kind: 'replace', line, from, to });

/** Each edit is a fix of its own, and a list of edits is one fix. */
const apply = (source, ...fixes) =>
  fixes.reduce(
    (state, fix) => [fix].flat().reduce((own, edit) => withEdit(own, edit, fix), state),
    openText(Buffer.from(source)),
  ).bytes;

const gives = test.macro((t, source, fixes, expected) =>
  t.deepEqual(apply(source, ...fixes).toString('latin1'), Buffer.from(expected).toString('latin1')),
);
const isRefused = test.macro((t, source, fixes, why) =>
  t.throws(() => apply(source, ...fixes), { name: 'FixRefusal' }).why === why ? t.pass() : t.fail(),
);

test(
  'a value changes alone',
  gives,
  '{ "a" :[1,  "x" ] ,"b":1.0}',
  [set(['a', 1], 'y')],
  '{ "a" :[1,  "y" ] ,"b":1.0}',
);
test(
  'only the parts of a new value that differ change',
  gives,
  '{"a": [ 1.0, {"b":2} ]}',
  [set(['a'], [1, { b: 3 }])],
  '{"a": [ 1.0, {"b":3} ]}',
);
test(
  'a text that becomes a list stays on its line',
  gives,
  '{\n  "a": "x"\n}',
  [set(['a'], ['x'])],
  '{\n  "a": ["x"]\n}',
);
test(
  "a new key takes the file's indent and line ends",
  gives,
  '{\r\n\t"a": 1\r\n}',
  [set(['b', 'c'], 2)],
  '{\r\n\t"a": 1,\r\n\t"b": {\r\n\t\t"c": 2\r\n\t}\r\n}',
);
test('a new key in a compact file is compact', gives, '{"a":1}', [set(['b'], [1, 2])], '{"a":1,"b":[1,2]}');
test(
  'an empty map opens for a new key',
  gives,
  '{\n  "a": {}\n}\n',
  [set(['a', 'b'], 1)],
  '{\n  "a": {\n    "b": 1\n  }\n}\n',
);
test('a removed member takes its line', gives, '[\n  1,\n  2,\n  3\n]', [remove(1)], '[\n  1,\n  3\n]');
test('the last member takes the comma before it', gives, '[\n  1,\n\n  2\n]', [remove(1)], '[\n  1\n\n]');
test('members of one line are removed with their spaces', gives, '[ 1, 2, 3 ]', [remove(0), remove(2)], '[ 2 ]');
test(
  'comments and a trailing comma stay',
  gives,
  '{\n  "a": 1, // one\n  "b": 2,\n  /* c */ "c": 3,\n}',
  [remove('b')],
  '{\n  "a": 1, // one\n  /* c */ "c": 3,\n}',
);
test('a comment before the last member still ends its line', gives, '[1, // one\n2]', [remove(1)], '[1 // one\n]');
test('a key is renamed in its place', gives, '{"a":  1, "b": 2}', [move(['a'], ['c'])], '{"c":  1, "b": 2}');
test(
  'a moved value keeps its own layout',
  gives,
  '{\n  "deny": [\n    "a", "b"\n  ],\n  "z": 1\n}',
  [move(['deny'], ['p', 'deny'])],
  '{\n  "z": 1,\n  "p": {\n    "deny": [\n      "a", "b"\n    ]\n  }\n}',
);
test(
  'two keys move under one new key',
  gives,
  '{"a": 1, "b": 2}',
  [move(['a'], ['p', 'a']), move(['b'], ['p', 'b'])],
  '{"p": {"a": 1, "b": 2}}',
);
test('a key moves below itself', gives, '{"a": 1}', [move(['a'], ['a', 'b'])], '{"a": {"b": 1}}');
test(
  'an edit follows a key that another renamed',
  gives,
  '{"a": [1, 2]}',
  [move(['a'], ['b']), set(['a', 1], 3)],
  '{"b": [1, 3]}',
);
test(
  'an index is that of the file as it was read',
  gives,
  '[0, 1, 2, 3]',
  [remove(0), set([2], 9), remove(1)],
  '[9, 3]',
);
test('a repeated edit is made once', gives, '[0, 1, 2]', [remove(0), remove(0)], '[1, 2]');
test('of two equal keys the last is set', gives, '{"a": 1, "a": 2}', [set(['a'], 3)], '{"a": 1, "a": 3}');
test(
  'a line is that of the file as it was read',
  gives,
  'a\nb\na\n',
  [replace(1, 'a', 'x\ny'), replace(3, 'a', '$&')],
  'x\ny\nb\n$&\n',
);
test('mixed line ends stay', gives, 'a\r\nb\nc\r\nd', [replace(1, 'a\nb\nc\n', 'a\nB\nc\n')], 'a\r\nB\nc\r\nd');
test('a line is inserted with the line end of its place', gives, 'a\r\nb', [replace(2, '', 'x\n')], 'a\r\nx\r\nb');
test(
  'a text edit and a key edit share a file',
  gives,
  '{\n"a": 1,\n"b": "x"\n}',
  [remove('a'), replace(3, 'x', 'y')],
  '{\n"b": "y"\n}',
);
test(
  'bytes that are no UTF-8 stay',
  gives,
  Buffer.from('d: caf\xe9 \xc3\xa9 \xff\n', 'latin1'),
  [replace(1, 'caf\uFFFD é \uFFFD', '"caf\uFFFD é \uFFFD"')],
  Buffer.from('d: "caf\xe9 \xc3\xa9 \xff"\n', 'latin1'),
);
test('UTF-16 is saved as UTF-8', gives, Buffer.from('\uFEFF"é"\r\n', 'utf16le'), [{ kind: 'save-as-utf8' }], '"é"\r\n');

test('two values for one key conflict', isRefused, '{"a": 1}', [set(['a'], 2), set(['a'], 3)], 'conflict');
test('an edit in a removed value conflicts', isRefused, '[[1], [2]]', [remove(0), set([0, 0], 3)], 'conflict');
test('overlapping texts conflict', isRefused, 'abc', [replace(1, 'ab', 'x'), replace(1, 'bc', 'y')], 'conflict');
test('a key is not renamed onto another', isRefused, '{"a": 1, "b": 2}', [move(['a'], ['b'])], 'exists');
test('a key is not moved onto another', isRefused, '{"a": 1, "b": {"a": 2}}', [move(['a'], ['b', 'a'])], 'exists');
test('one of two equal keys is not removed', isRefused, '{"a": 1, "a": 2}', [remove('a')], 'inapplicable');
test('a text on a later line is not taken', isRefused, 'a\nb\n', [replace(1, 'b', 'c')], 'inapplicable');
test('a line past the end has no text', isRefused, 'a', [replace(3, '', 'c')], 'inapplicable');
test('a key of a file that is no JSON is not set', isRefused, 'a = 1', [set(['a'], 2)], 'inapplicable');
test('a key is not put into a text', isRefused, '{"a": "x"}', [set(['a', 'b'], 2)], 'inapplicable');
test(
  'a byte that is no UTF-8 is not dropped',
  isRefused,
  Buffer.from('["\xe9"]', 'latin1'),
  [set([0], 'e')],
  'inapplicable',
);
test(
  'an unknown encoding is not guessed',
  isRefused,
  Buffer.from('caf\xe9', 'latin1'),
  [{ kind: 'save-as-utf8' }],
  'inapplicable',
);

const seeded = { seed: 21, numRuns: 400 };
const key = fc.constantFrom('a', 'b', 'c', 'é', 'x y', '"');
const { map: document, value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.string({ maxLength: 4 }),
    fc.nat(9),
    tie('map'),
    fc.array(tie('value'), { maxLength: 4 }),
  ),
  map: fc.dictionary(key, tie('value'), { noNullPrototype: true }),
}));
const saving = fc.record({
  indent: fc.constantFrom('', '  ', '    ', '\t'),
  end: fc.constantFrom('\n', '\r\n'),
  hasFinalEnd: fc.boolean(),
  mark: fc.constantFrom('', '\uFEFF'),
  encoding: fc.constantFrom('utf-8', 'utf-16le', 'utf-16be'),
});
const save = (json, { indent, end, hasFinalEnd, mark, encoding }) =>
  bytesOf({
    text: mark + `${JSON.stringify(json, null, indent)}${hasFinalEnd ? '\n' : ''}`.replaceAll('\n', end),
    encoding,
  });
const load = (bytes, { encoding }) => JSON.parse(new TextDecoder(encoding).decode(bytes));
const at = (json, path) => path.reduce((inner, step) => inner[step], json);
const pathsIn = (json) =>
  typeof json === 'object'
    ? Object.entries(json).flatMap(([name, inner]) => {
        const step = Array.isArray(json) ? Number(name) : name;
        return [[step], ...pathsIn(inner).map((path) => [step, ...path])];
      })
    : [];
const overlaps = (a, b) => a.every((step, index) => index >= b.length || step === b[index]);

/** A document with some paths of it, none of which lies in another. */
const withPaths = document
  .filter((json) => pathsIn(json).length > 0)
  .chain((json) =>
    fc.shuffledSubarray(pathsIn(json), { minLength: 1 }).map((paths) => ({
      json,
      paths: paths.filter((path, index) => paths.slice(0, index).every((other) => !overlaps(path, other))),
    })),
  );

const gone = Symbol('gone');
const sweep = (json) =>
  Array.isArray(json)
    ? json.filter((item) => item !== gone).map(sweep)
    : typeof json === 'object'
      ? Object.fromEntries(Object.entries(json).flatMap(([name, item]) => (item === gone ? [] : [[name, sweep(item)]])))
      : json;

test('removing members and setting texts, in any order, gives the bytes that saving the result would', (t) => {
  fc.assert(
    fc.property(withPaths, saving, fc.infiniteStream(fc.option(fc.string())), ({ json, paths }, how, texts) => {
      const expected = structuredClone(json);
      const edits = paths.map((path) => {
        const text = texts.next().value;
        at(expected, path.slice(0, -1))[path.at(-1)] = text ?? gone;
        return text === null ? remove(...path) : set(path, text);
      });
      t.deepEqual(apply(save(json, how), ...edits), save(sweep(expected), how));
    }),
    seeded,
  );
});

test('keys that move to a new map give the bytes that saving the result would', (t) => {
  fc.assert(
    fc.property(withPaths, saving, ({ json, paths }, how) => {
      const expected = { ...structuredClone(json), moved: {} };
      const edits = paths.map((path, index) => {
        expected.moved[`k${index}`] = at(json, path);
        at(expected, path.slice(0, -1))[path.at(-1)] = gone;
        return move(path, ['moved', `k${index}`]);
      });
      t.deepEqual(apply(save(json, how), ...edits), save(sweep(expected), how));
    }),
    seeded,
  );
});

test('any value that is set reads back, and the rest with it', (t) => {
  fc.assert(
    fc.property(withPaths, saving, value, ({ json, paths }, how, replacement) => {
      const expected = structuredClone(json);
      for (const path of paths) at(expected, path.slice(0, -1))[path.at(-1)] = replacement;
      t.deepEqual(load(apply(save(json, how), ...paths.map((path) => set(path, replacement))), how), expected);
    }),
    seeded,
  );
});

test('an edit of the first line leaves any bytes after it as they are', (t) => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 60 }), (rest) => {
      const after = (first) => Buffer.concat([Buffer.from(first), rest]);
      t.deepEqual(apply(after('old'), replace(1, 'old', 'newer')), after('newer'));
    }),
    seeded,
  );
});
