import test from 'ava';
import { factsPage } from '#src/report/docs/facts.js';
import { read, repo } from '../../../helpers/files.js';

test('docs/facts.md follows from the definitions', (t) => {
  t.is(read(repo, 'docs/facts.md'), factsPage(), 'run `npm run docs`');
});
