import test from 'ava';
import { compareInspections } from '#src/inspect/compare.js';
import { inspectionJson } from '#src/report/inspection/json.js';
import { finding, item, result, shown } from '../../../helpers/inspect/inspection-results.js';

test('a difference pairs items, and knows a finding whose line moved', (t) => {
  const hook = (state) => item('h', { kind: 'hook', state, bytes: 0 });
  const before = result({
    items: [item('same'), item('gone'), item('grown'), item('off'), hook('ignored'), hook('offered')],
    findings: [finding(), finding({ subject: 'mended' })],
  });
  const after = result({
    version: '2.0.0',
    items: [
      item('same'),
      item('new'),
      item('grown', { bytes: 30 }),
      item('off', { state: 'ignored' }),
      hook('offered'),
    ],
    findings: [finding({ line: 9 }), finding({ subject: 'b' })],
    context: { system: 100, tools: 350 },
  });
  const difference = compareInspections(before, after);
  t.deepEqual(difference.newFindings, [finding({ subject: 'b' })]);
  const results = [before, { ...after, upgrade: { from: '1.0.0', ...difference } }];
  t.deepEqual(/Changes from 1\.0\.0 to 2\.0\.0\n {2}(.*?)\n\n/s.exec(shown(...results))[1].split('\n  '), [
    'Added skill new: offered, 10 bytes',
    'Removed skill gone: was offered, 10 bytes',
    'Removed hook h: was ignored',
    'Changed skill off: offered → ignored',
    'Resized skill grown: 10 → 30 bytes (+20)',
    'Context, tools: 400 → 350 bytes (-50)',
    'No longer found in a.md: not-loaded',
  ]);
  t.like(inspectionJson(results), {
    version: '2.0.0',
    findings: after.findings,
    targets: [{ version: '1.0.0' }, { upgrade: difference }],
  });
});
