import test from 'ava';
import { normalise } from '#src/harness/claude-code/read/normalise.js';

test('prose loses the ids of saved results and commits', (t) => {
  t.is(
    normalise('Saved to: x/tool-results/b4k2m9qzp.txt\nRecent commits:\n1a2b3c4 two\n5d6e7f8 one\n\nabcdef12 stays'),
    'Saved to: x/tool-results/<id>.txt\nRecent commits:\n<commit> two\n<commit> one\n\nabcdef12 stays',
  );
});
