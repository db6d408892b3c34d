import path from 'node:path';
import test from 'ava';
import { loadMatrices } from '#src/matrix/load.js';
import { matrixOf } from '../../helpers/cells.js';
import { folderWith } from '../../helpers/files.js';

const loadMatrix = (file) => loadMatrices(file)[0];

const refuses = test.macro({
  exec(t, source, place, text) {
    const { message } = t.throws(() => matrixOf(source), { name: 'UsageError' });
    t.true(message.startsWith(`m.yaml:${place}`) && message.includes(text), message);
  },
  title: (title, _source, _place, text) => title ?? `refuses with: ${text}`,
});
const row = (keys) => `rows:\n  a:\n    ${keys}`;

test(refuses, 'verions: [1]\nrows: {a: }', '1:1:', 'unknown key "verions". Did you mean "versions"?');
test(refuses, row('setings: {}'), '3:5:', 'unknown key "setings". Did you mean "settings"?');
test(refuses, 'axes: {x: {y: {tool: []}}}', '1:16:', 'Did you mean "tools"?');
test(refuses, 'tools: []\nrows: {a: }', '1:1:', 'It is a row key');
test(refuses, row('script: [[{skil: x}]]'), '3:16:', 'Did you mean "skill"?');
test(refuses, row('expect: {agents: {include: x}}'), '3:23:', 'Did you mean "includes"?');
test(refuses, row('extract: {x: {form: log, match: a}}'), '3:', 'Did you mean "from"?');
test(refuses, row('extract: {x: {from: log}}'), '3:18:', 'rows.a.extract.x.match is missing');
test(
  refuses,
  row('expect: {skills.ofered: []}'),
  '3:14:',
  'unknown fact "skills.ofered". Did you mean "skills.offered"?',
);
test(refuses, row('expect: {marker.X-1: 1}'), '3:14:', 'Did you mean "markers.X-1"?');
test(refuses, row('expect: {child.A.call.ok: []}'), '3:14:', 'Did you mean "child.A.calls.ok"?');
test(refuses, 'watch: [reqest.*]\nrows: {a: }', '1:9:', 'unknown fact "reqest.*"');
test(refuses, 'harness: claude\nrows: {a: }', '1:10:', 'unknown harness "claude"');
test(refuses, row('timeout: soon'), '3:14:', 'rows.a.timeout must be a number, not "soon"');
test(refuses, row('prompt: {a: b}'), '3:13:', 'needs quotes');
test(refuses, row('expect: {exit: {}}'), '3:20:', 'an empty matcher checks nothing');
test(refuses, row('expect: {reply: {matches: "("}}'), '3:31:', 'Invalid regular expression');
test(refuses, row('expectOn: {newer: {}}'), '3:16:', '"newer" is no semver range');
test(refuses, row('script: {tool: Read, say: hi}'), '3:13:', 'a step is one of');
test(refuses, row('children: {"a b": []}'), '3:16:', 'a brief marker holds only');
test(refuses, row('flags: {output-format: text}'), '3:13:', 'probe sets --output-format itself');
test(refuses, row('flags: {-c: true}'), '3:13:', 'Put -c in args');
test(refuses, row('{settings: {a: 1}, flags: {settings: x.json}}'), '3:5:', 'keeps only the last');
test(refuses, row('plugins: [nowhere]'), '3:15:', 'nowhere is not there');
test(refuses, row('extends: b'), '3:14:', 'no row "b" to extend');
test(refuses, 'axes: {x: {on: {}}}\nexclude: {x: of}', '2:14:', 'has no value "of"');
test(refuses, '', '1:1:', 'the matrix is empty');
test(refuses, 'title: x', '1:1:', 'the matrix has no rows');

// Ambiguous input
test(refuses, 'rows:\n  a: {}\n  a: {}', '3:3:', 'duplicate key "a". It is first given at m.yaml:2:3');
test(refuses, 'rows:\n  1: {}\n  "1": {}', '3:3:', 'duplicate key "1"');
test(refuses, '{"rows": {"a": {}},\n"rows": {}}', '2:1:', 'duplicate key "rows"');
test(refuses, row('flags: {restricted: true, --restricted: false}'), '3:31:', 'spelt in two ways');
test(refuses, 'rows:\n\ta: {}', '2:1:', 'a tab indents this line');
test(refuses, 'rows: {a: }\nversions: [2.10]', '2:12:', 'reads the version 2.10 as a number');
test(refuses, 'versions: 2.1.49\nrows: {a: }', '1:11:', 'supports 2.1.50 and newer');
test(refuses, row('tools: *all'), '3:12:', 'the alias *all has no anchor');
test(refuses, 'rows: {a: }\n---\nrows: {b: }', '2:1:', 'a second YAML document');

test(refuses, '```yaml\nrows: {a: }\n```', '1:1:', 'a Markdown code fence');
test(refuses, 'title:\u00a0x\nrows: {a: }', '1:1:', 'a no-break space');
test(refuses, '// Mine\n{"rows": {"a": {}}}', '1:1:', 'a comment starts with "#"');
test('a key in capitals', refuses, row('TOOLS: []'), '3:5:', 'Did you mean "tools"?');
test(refuses, row('expect: {skills: {offered: []}}'), '3:23:', 'one key, with dots: "skills.offered"');
test(refuses, row('expect: {log.sent: {count: 2}}'), '3:32:', 'log.sent is a number');
test(refuses, row('files: {workspace/a: x, workspace/a/b: y}'), '3:5:', 'needs it to be a folder');
test(refuses, row('files: {workspace: {a.txt: x}}'), '3:5:', 'workspace is a folder');
test(
  '--settings in args',
  refuses,
  row('{settings: {a: 1}, args: [--settings=x.json]}'),
  '3:5:',
  'keeps only the last',
);

// Places through aliases and merge keys
test('a merged value', refuses, 'rows:\n  a: {<<: [{note: x}, {cwd: ..}]}', '2:29:', 'leads outside');
test('an own value over a merged one', refuses, 'rows:\n  a: {<<: {cwd: x}, cwd: ..}', '2:26:', 'leads outside');
test('an aliased value', refuses, 'title: &t soon\nrows: {a: {timeout: *t}}', '1:11:', 'must be a number');
test('a key merged by alias', refuses, 'defaults: {env: &e {tols: x}}\nrows: {a: {<<: *e}}', '1:21:', '"tools"?');
test(refuses, row('<<: text'), '3:5:', '"<<" merges only maps');
test(refuses, row('settings: !!set {a}'), '3:21:', 'only plain lists and maps');
test(refuses, row('expectOn: {2.10: {}}'), '3:16:', '"2.10" in quotes');
test(refuses, row('expectOn: {exit: {count: 1}}'), '3:16:', '"exit" is no semver range');
test(refuses, row('script: [{skill: []}, {say: x}]'), '3:14:', 'a turn needs at least one step');

// Limits
const bomb = Array.from(
  { length: 12 },
  (_, level) => `l${level}: &l${level} [${Array(9).fill(level ? `*l${level - 1}` : 'x')}]`,
).join('\n');
const axis = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`v${index}`, {}]));
test(refuses, bomb, '6:', 'with every alias expanded, the file is over the limit');
test(refuses, 'rows: &self {a: *self}', '1:17:', 'has no anchor that ends before it');
test(refuses, `a: ${'['.repeat(100)}${']'.repeat(100)}`, '1:', 'nested deeper than the limit');
const nested = (open, close = '') => `${open.repeat(100_000)}1${close.repeat(100_000)}\n`;
for (const [kind, source] of Object.entries({
  'flow lists': nested('[', ']'),
  'flow maps': nested('{a: ', '}'),
  'JSON objects': nested('{"a":', '}'),
  'unclosed lists': nested('['),
  'block lists': `${nested('- ')}- 2`,
  'block keys': nested('? '),
}))
  test(`100,000 levels of ${kind}`, refuses, source, '1:', 'nested deeper than the limit of 64 levels');
test(
  refuses,
  { axes: { a: axis, b: axis, c: axis, d: axis, e: axis } },
  '1:1:',
  '24300000 cells, over the limit of 10000',
);
test(refuses, 'rows:\n  a: {extends: b}\n  b: {extends: a}', '3:16:', 'extends makes a cycle: a -> b -> a');

// Paths
test('a files path with ..', refuses, row('files: {workspace/../../x: y}'), '3:13:', "leads outside the cell's root");
test('an absolute files path', refuses, row('files: {/tmp/x: y}'), '3:13:', "leads outside the cell's root");
test('a cwd with ..', refuses, row('cwd: ..'), '3:10:', "leads outside the cell's root");
test(refuses, row('files: {out: {link: ../..}, out/x: y}'), '3:5:', 'through the link out');
test(refuses, 'name: ../x\nrows: {a: }', '1:7:', 'name becomes one folder');
test('the name ..', refuses, 'name: ..\nrows: {a: }', '1:7:', 'name becomes one folder');
test(refuses, row('settings: {__proto__: {a: 1}}'), '3:16:', "can't be a key");

test('a file that is too large, or in another encoding', (t) => {
  const folder = folderWith(t, {
    'big.yaml': '#'.repeat(2_000_001),
    'latin.yaml': Buffer.from('rows: {a: }\ntitle: caf\xe9', 'latin1'),
  });
  t.throws(() => loadMatrix(path.join(folder, 'big.yaml')), { message: /over the size limit of 2 MB/ });
  t.throws(() => loadMatrix(path.join(folder, 'latin.yaml')), {
    message: /latin\.yaml:2:1: this is neither UTF-8 nor UTF-16/,
  });
});
test(refuses, row('guards: {g: {read: a, run: b}}'), '3:', 'exactly one of read, write and run');
test(refuses, row('guards: {g: {reed: a}}'), '3:', 'Did you mean "read"?');
test(refuses, row('guards: {g: {read: /etc/passwd}}'), '', "/etc/passwd lies outside the session's workspace");
test(refuses, row('guards: {g: {run: a && b}}'), '', "the guard g can't be tried.");
test(refuses, row('interactive: true\n    guards: {g: {read: a}}'), '', 'only in print mode');
