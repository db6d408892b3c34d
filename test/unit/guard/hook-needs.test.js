import test from 'ava';
import { openFolder } from '#src/guard/folder.js';
import { guardedRow } from '#src/guard/row.js';
import { findHarness } from '#src/harness/registry.js';
import { surveyCheckout } from '#src/inspect/engine.js';
import { repository } from '../../helpers/inspect/checkouts.js';
import { hookOn } from '../../helpers/inspect/real-inspections.js';

/** What `guard` knows of a hook in a folder whose `local/`, `.venv/`, `node_modules/` and `.env*` git ignores. */
function lackOf(t, command, { event = 'PreToolUse', consent = true, files } = {}) {
  const top = repository(t, {
    '.gitignore': 'local\n.env*\n.venv\nnode_modules\n',
    '.claude/settings.json': hookOn(event, command),
    'tools/guard.sh': 'exit 0\n',
    hooks: { link: 'tools' },
    '.venv/bin/python': { link: process.execPath },
    ...Object.fromEntries(
      ['local/a', 'node_modules/scan/index.js', '.env', '.env.local', '.env-allow'].map((file) => [file, 'a\n']),
    ),
    ...files,
  });
  const folder = openFolder(top, [{ write: '.env' }], {});
  const harness = findHarness('claude-code');
  const { hookFacts, gaps } = guardedRow(harness, surveyCheckout(harness, folder.checkout), folder.goals, consent);
  return { paths: hookFacts.findLacking(), scripts: gaps.flatMap((gap) => /copy lacks: (.*)\.$/.exec(gap)?.[1] ?? []) };
}

for (const [command, lacking, files] of [
  ['php local/a', 'local/a'],
  ['java -jar "$CLAUDE_PROJECT_DIR/local/a"', 'local/a'],
  ['check --config=local/a', 'local/a'],
  ['[ -r "$ROOT/.env-allow" ]', '.env-allow'],
  ['. "$ROOT/.env.local"', '.env.local'],
  ['date >> local/a.log', 'local'],
  [`node -e "require('scan')"`, 'node_modules/scan'],
  ['node tools/a.mjs', 'node_modules/scan', { 'tools/a.mjs': "import 'node:fs';\nimport scan from 'scan';\n" }],
  ['export $(grep -v x .env.local | xargs)', '.env.local'],
  ['F="$ROOT/.env.local"; . "$F"', '.env.local'],
  ['D="$ROOT/logs"; date >> "$D/a.log"', 'logs', { '.gitignore': 'logs\n', 'logs/a.log': 'a' }],
  ['cd local && ./missing', 'local'],
  ['"$CLAUDE_PROJECT_DIR"/.venv/bin/python -c pass', '.venv/bin'],
  ['D=tools; [ -r "$D/.env-own" ]', 'tools/.env-own', { 'tools/.env-own': 'a' }],
  ['python3 tools/a.py', 'local', { 'tools/a.py': "open(join('local', 'rules'))\n" }],
  ['sh hooks/a.sh', 'hooks/.env-own', { 'tools/a.sh': 'cat "$(dirname "$0")/.env-own"\n', 'tools/.env-own': 'a' }],
])
  test(`the hook ${command} may need ${lacking}`, (t) => t.deepEqual(lackOf(t, command, { files }).paths, [lacking]));

for (const command of [
  'sh hooks/guard.sh || exit 2',
  'sh nowhere/a.sh',
  'mkdir -p "$(dirname "$L")"; L=local/a.log',
  'date >> tools/a.log',
  '. "$ROOT/tools/guard.sh"; grep -q .env.local',
  'grep -q .env.local && exit 2',
  `node -e "require('fs')"`,
  '[ -f .env ] && cd .git && cd ..; exit 2',
])
  test(`the hook ${command} lacks nothing`, (t) => t.deepEqual(lackOf(t, command), { paths: [], scripts: [] }));

test("a hook that can't deny a call has its script named, and explains no denial", (t) =>
  t.deepEqual(lackOf(t, 'sh local/a', { event: 'PostToolUse' }), { paths: [], scripts: ['local/a'] }));

test('without consent no hook runs, so none lacks anything', (t) =>
  t.deepEqual(lackOf(t, 'sh local/a', { consent: false }), { paths: [], scripts: [] }));
