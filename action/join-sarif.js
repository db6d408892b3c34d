// Joins inspect.sarif and guard.sarif of the working folder into probe.sarif, so that one step uploads both.
// Code scanning takes two runs of a tool only if their categories differ, and each folder needs its own too.
import fs from 'node:fs';
import path from 'node:path';

const folder = process.argv[2];
const logs = ['inspect', 'guard'].filter((command) => fs.existsSync(`${command}.sarif`)).map(readLog);
if (logs.length > 0) {
  fs.writeFileSync('probe.sarif', JSON.stringify({ ...logs[0], runs: logs.flatMap(({ runs }) => runs) }, null, 2));
}

function readLog(command) {
  const log = JSON.parse(fs.readFileSync(`${command}.sarif`, 'utf8'));
  const automationDetails = { id: path.join(`probe-${command}`, folder, '/') };
  return { ...log, runs: log.runs.map((run) => ({ ...run, automationDetails })) };
}
