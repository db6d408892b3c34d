import test from 'ava';
import { inspectProse, skill } from '../../../../helpers/copilot-prose.js';

test('a listing over its budget is one finding', async (t) => {
  const many = Array.from({ length: 24 }, (_, index) => skill(`s${index}`, 'word '.repeat(150)));
  const { findings } = await inspectProse(t, 'budget', Object.assign(...many));
  t.like(findings, [{ code: 'listing-over-budget' }]);
  t.is(findings.length, 1);
});
