import test from 'ava';
import { item, result, shown } from '../../../helpers/inspect/inspection-results.js';

test('an ignored item is shown with its reason', (t) => {
  const items = [
    item('a', { state: 'ignored', reason: 'It is empty.' }),
    item('b', { state: 'ignored', reason: 'It is late.' }),
  ];
  t.regex(shown(result({ items })), /1 skill ignored: a\. It is empty\.\n +1 skill ignored: b\. It is late\./);
});
