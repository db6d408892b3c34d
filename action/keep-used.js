// Drops the harness versions that were last used before a given time, and prints the names of the others.
// The Actions cache would otherwise grow with each release. A run that used no version changes and prints nothing.
import { execFileSync } from 'node:child_process';

const [probe, started] = process.argv.slice(2);
const cache = (...args) => JSON.parse(execFileSync(probe, ['cache', ...args, '--json']));

const used = cache('list').versions.filter(({ lastUsed }) => lastUsed >= started);
if (used.length > 0) {
  const bytes = used.reduce((sum, entry) => sum + entry.bytes, 0);
  const names = cache('prune', `--max=${bytes}`).kept.map(({ harness, version }) => `${harness}@${version}`);
  console.log(names.sort().join('\n'));
}
