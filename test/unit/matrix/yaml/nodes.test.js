import test from 'ava';
import { refusesAt, rowWith } from '../matrices.js';

test(refusesAt, 'rows:\n  a: {}\n  a: {}', '3:3:', 'duplicate key "a". It is first given at m.yaml:2:3');
test(refusesAt, 'rows:\n  1: {}\n  "1": {}', '3:3:', 'duplicate key "1"');
test(refusesAt, '{"rows": {"a": {}},\n"rows": {}}', '2:1:', 'duplicate key "rows"');
test(refusesAt, rowWith('tools: *all'), '3:12:', 'the alias *all has no anchor');
test(refusesAt, rowWith('<<: text'), '3:5:', '"<<" merges only maps');
test(refusesAt, rowWith('settings: !!set {a}'), '3:21:', 'only plain lists and maps');

const bomb = Array.from(
  { length: 12 },
  (_, level) => `l${level}: &l${level} [${Array(9).fill(level ? `*l${level - 1}` : 'x')}]`,
).join('\n');
test(refusesAt, bomb, '6:', 'with every alias expanded, the file is over the limit');
test(refusesAt, 'rows: &self {a: *self}', '1:17:', 'has no anchor that ends before it');
test(refusesAt, `a: ${'['.repeat(100)}${']'.repeat(100)}`, '1:', 'nested deeper than the limit');
test(refusesAt, rowWith('settings: {__proto__: {a: 1}}'), '3:16:', "can't be a key");
