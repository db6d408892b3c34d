// Brings results/ up to date with the shipped probes, and writes their reports.
import { execaNode } from 'execa';
import { findMatrices } from '#src/matrix/find.js';

const rowSixtyFour = [248, 257, 263, 265, 276, 277, 285, 286, 303, 328, 348, 349, 358].map((patch) => `2.1.${patch}`);
const probe = (...args) => execaNode('dist/bin/probe.cjs', args, { stdout: 'ignore', stderr: 'inherit' });

await probe('run', 'probes', '--resume');
await probe('run', 'row-64', '--resume', '--on', rowSixtyFour.join(','));
for (const [{ name }] of findMatrices(['probes'])) await probe('report', name, '--out', `results/${name}/report.md`);
await probe('report', 'row-64', '--out', 'results/row-64/report.html');
