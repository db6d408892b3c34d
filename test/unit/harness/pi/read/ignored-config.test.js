import test from 'ava';
import { codesOf, observed, recordingOf } from '../../../../helpers/recordings.js';

test('skillOverrides on pi is a warning', (t) => {
  const codes = (row) => codesOf(observed(recordingOf('pi-calls'), row));
  t.true(codes({ skillOverrides: { a: 'off' } }).includes('setting-skipped'));
  t.false(codes({}).includes('setting-skipped'));
});
