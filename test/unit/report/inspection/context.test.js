import test from 'ava';
import { inspectionJson } from '#src/report/inspection/json.js';
import { item, result, shown } from '../../../helpers/inspect/inspection-results.js';

test('built-in items are charted nowhere, and stay in the JSON', (t) => {
  const target = result({ items: [item('Bash', { kind: 'tool', file: null, bytes: 4000 })] });
  t.notRegex(shown(target), /Bash/);
  t.like(inspectionJson([target]).items, [{ name: 'Bash', bytes: 4000, tokens: 1000 }]);
});
