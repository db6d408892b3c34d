// Brings results/ up to date with the shipped probes, and writes their reports.
import { execaNode } from 'execa';
import { findMatrices } from '#src/matrix/find.js';

/** Probe -> the release from which its history is kept. */
const histories = { 'row-64': '2.1.248', defaults: '2.1.50' };
const probe = (...args) => execaNode('dist/bin/probe.cjs', args, { stdout: 'ignore', stderr: 'inherit' });

await probe('run', 'probes', '--resume');
for (const [name, from] of Object.entries(histories)) {
  await probe('history', name, '--from', from, '--to', 'latest');
  await probe('report', name, '--out', `results/${name}/report.html`);
}
for (const [{ name }] of findMatrices(['probes'])) await probe('report', name, '--out', `results/${name}/report.md`);
