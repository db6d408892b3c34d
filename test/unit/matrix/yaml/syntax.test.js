import test from 'ava';
import { refusesAt } from '../matrices.js';

test(refusesAt, 'rows:\n\ta: {}', '2:1:', 'a tab indents this line');
test(refusesAt, 'rows: {a: }\n---\nrows: {b: }', '2:1:', 'a second YAML document');

test(refusesAt, '```yaml\nrows: {a: }\n```', '1:1:', 'a Markdown code fence');
test(refusesAt, 'title:\u00a0x\nrows: {a: }', '1:1:', 'a no-break space');
test(refusesAt, '// Mine\n{"rows": {"a": {}}}', '1:1:', 'a comment starts with "#"');

const nested = (open, close = '') => `${open.repeat(100_000)}1${close.repeat(100_000)}\n`;
for (const [kind, source] of Object.entries({
  'flow lists': nested('[', ']'),
  'flow maps': nested('{a: ', '}'),
  'JSON objects': nested('{"a":', '}'),
  'unclosed lists': nested('['),
  'block lists': `${nested('- ')}- 2`,
  'block keys': nested('? '),
}))
  test(`100,000 levels of ${kind}`, refusesAt, source, '1:', 'nested deeper than the limit of 64 levels');
