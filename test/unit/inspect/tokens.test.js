import test from 'ava';
import { estimateTokens } from '#src/inspect/tokens.js';
import { item } from '../../helpers/inspect/inspection-results.js';

const memory = (file, bytes) => item(file, { kind: 'instructions', file, bytes });
test('text that is not ASCII costs more tokens for its bytes', (t) => {
  const texts = { 'a.md': 'abc'.repeat(400), 'b.md': '日'.repeat(400) };
  const pieces = Object.entries(texts).map(([file, text]) => ({ source: 'memory', file: `workspace/${file}`, text }));
  const found = { items: Object.keys(texts).map((file) => memory(file, 1200)), context: { memory: 2400 } };
  const { items, tokens } = estimateTokens(found, pieces, { start: '' });
  t.like(items, [{ tokens: 300 }, { tokens: 400 }]);
  t.like(tokens, { own: 700, context: { memory: 700 } });
});
