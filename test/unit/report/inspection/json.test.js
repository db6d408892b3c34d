import test from 'ava';
import { inspectionJson } from '#src/report/inspection/json.js';
import { finding, result } from '../../../helpers/inspect/inspection-results.js';
import { accepted, edits, entryUses } from './accepted.js';

test("the JSON has `fixable` in place of probe's own fields, wherever a finding stands", (t) => {
  const findings = [finding({ edits, cause: 'x', amount: 1 })];
  const difference = { newFindings: findings, goneFindings: findings };
  const json = inspectionJson([
    result({ findings, ignored: [accepted], entryUses, base: difference, upgrade: difference }),
  ]);
  const text = JSON.stringify(json);
  t.notRegex(text, /"(edits|cause|amount|entryUses)"/);
  t.is(text.match(/"fixable":true/g).length, 12);
  t.like(json, { ignored: [{ reason: 'It is a draft.' }], unusedIgnores: [entryUses[0].entry] });
});
