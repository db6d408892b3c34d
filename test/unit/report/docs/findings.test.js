import test from 'ava';
import { withFindingCodes } from '#src/report/docs/findings.js';
import { read, repo } from '../../../helpers/files.js';

test('docs/inspect.md lists every finding code', (t) => {
  const page = read(repo, 'docs/inspect.md');
  t.is(page, withFindingCodes(page), 'run `npm run docs`');
});
