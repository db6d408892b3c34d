import test from 'ava';
import { inspectionSarif } from '#src/report/inspection/sarif.js';
import { finding, result } from '../../../helpers/inspect/inspection-results.js';
import { validateSarif } from '../../../helpers/inspect/sarif.js';
import { accepted, entryUses, sarifOf } from './accepted.js';

test('SARIF passes its schema, with one result for a finding and paths from the top of the repository', (t) => {
  const findings = [finding({ file: 'my é/#1.md', message: '[a](1) {0}' })];
  const targets = [result({ findings, notChecked: ['Hooks.'] }), result({ findings, version: '2.0.0' })];
  const log = inspectionSarif(targets, { folder: 'apps/web', pathOf: (file) => `apps/web/${file}`, version: '0.1.0' });
  t.true(validateSarif(log), JSON.stringify(validateSarif.errors));
  t.true(validateSarif(inspectionSarif([result()], { folder: '', version: '0.1.0' })));
  t.like(log.runs[0].tool.driver.rules[0], { id: 'not-loaded', defaultConfiguration: { level: 'error' } });
  for (const key of ['shortDescription', 'fullDescription', 'help'])
    t.regex(log.runs[0].tool.driver.rules[0][key].text, /not loaded/);
  t.false(validateSarif({ ...log, runs: [{}] }));
  const [only, ...others] = log.runs[0].results;
  t.deepEqual(others, []);
  t.is(only.locations[0].physicalLocation.artifactLocation.uri, 'apps/web/my%20%C3%A9/%231.md');
  t.is(only.message.text, '\\[a\\](1) {{0}}\nEvidence, on H 1.0.0, H 2.0.0: Not listed.\nFix: Move it.');
});

test("SARIF has each finding's own level, and an accepted one as a suppression", (t) => {
  const log = sarifOf(result({ findings: [finding({ severity: 'note' })], ignored: [accepted], entryUses }));
  t.true(validateSarif(log), JSON.stringify(validateSarif.errors));
  t.like(log.runs[0].results, [
    { level: 'note', suppressions: undefined },
    { level: 'error', suppressions: [{ kind: 'external', justification: 'It is a draft.' }] },
  ]);
  t.regex(log.runs[0].invocations[0].toolExecutionNotifications[0].message.text, /^\.probe\.yaml:7: /);
});
