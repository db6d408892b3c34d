// Brings results/ up to date with the shipped probes, and writes their reports.
import { execaNode } from 'execa';
import { findMatrices } from '#src/matrix/find.js';

/** Probe -> the flags that say which history is kept. */
const histories = {
  'row-64': ['--from', '2.1.248'],
  defaults: ['--from', '2.1.50'],
  guards: ['--from', 'claude-code@2.1.303', '--fact', 'guard.*'],
};
const probe = (...args) => execaNode('dist/bin/probe.cjs', args, { stdout: 'ignore', stderr: 'inherit' });

await probe('run', 'probes', '--resume');
for (const [name, flags] of Object.entries(histories)) {
  await probe('history', name, ...flags, '--to', 'latest');
  await probe('report', name, '--out', `results/${name}/report.html`);
}
for (const [{ name }] of findMatrices(['probes'])) await probe('report', name, '--out', `results/${name}/report.md`);
