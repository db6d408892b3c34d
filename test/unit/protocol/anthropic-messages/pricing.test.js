import test from 'ava';
import { costOf } from '#src/protocol/anthropic-messages/pricing.js';

test('prices follow the model, the cache and the length of the prompt', (t) => {
  const cost = (model, tokens, longLived) =>
    Number(costOf(model, { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, ...tokens }, longLived).toFixed(6));
  t.is(cost('claude-haiku-4-5-20251001', { cacheRead: 1000, cacheWrite: 2000 }, 1000), 0.00335);
  t.is(cost('claude-haiku-5-5', { input: 100_000 }), 0.01);
  t.is(cost('claude-haiku-5-5', { input: 200_000 }), 0.1);
  t.is(cost('unheard-of', { output: 1000 }), 0.075);
});
