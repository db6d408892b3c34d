import test from 'ava';
import { openFolder } from '#src/guard/folder.js';
import { guardedRow } from '#src/guard/row.js';
import { findHarness } from '#src/harness/registry.js';
import { surveyCheckout } from '#src/inspect/engine.js';
import { repository } from '../../helpers/inspect/checkouts.js';
import { hookOn } from '../../helpers/inspect/real-inspections.js';

/** What `guard` says of a hook in a folder whose `local/` and `.env*` git ignores. */
function lackOf(t, command, { event = 'PreToolUse', script = '', consent = true } = {}) {
  const top = repository(t, {
    '.gitignore': 'local\n.env*\n',
    '.claude/settings.json': hookOn(event, command),
    'tools/guard.sh': script,
    hooks: { link: 'tools' },
    ...Object.fromEntries(['local/a', 'local/a.log', '.env', '.env-allow'].map((file) => [file, 'a\n'])),
  });
  const folder = openFolder(top, [{ write: '.env' }], {});
  const harness = findHarness('claude-code');
  const { row, gaps } = guardedRow(harness, surveyCheckout(harness, folder.checkout), folder.goals, consent);
  const named = gaps.flatMap((gap) => /copy lacks: (.*)\.$/.exec(gap)?.[1] ?? []);
  return { named, voidsStops: Object.values(row.guards)[0].hooksLack ?? [] };
}

for (const command of [
  'sh local/a 2>/dev/null',
  'php local/a || exit 2',
  'java -jar "$CLAUDE_PROJECT_DIR/local/a" || exit 2',
  'check --config=local/a || exit 2',
  'grep -qsf local/a || exit 2',
  'grep -qs yes local/a || exit 2',
  '[ -f local/a ] || exit 2',
  '[[ -s local/a ]] || exit 2',
  'read -r a < local/a || exit 2',
  `[ "$(cat local/a)" ] || echo '{"hookSpecificOutput":{"permissionDecision":"deny"}}'`,
])
  test(`may deny in silence for lack of a file: ${command}`, (t) =>
    t.deepEqual(lackOf(t, command), { named: ['local/a'], voidsStops: ['local/a'] }));

test('a script may lack a file, and its caller hide the error', (t) =>
  t.deepEqual(lackOf(t, 'sh hooks/guard.sh &>/dev/null', { script: 'awk -f local/a\n' }).voidsStops, ['local/a']));

for (const [command, event] of [
  ['awk -f local/a', 'PreToolUse'],
  ['sh local/a 2>/dev/null', 'PostToolUse'],
])
  test(`the file is named, and other hooks still stop a route: ${event} ${command}`, (t) =>
    t.deepEqual(lackOf(t, command, { event }), { named: ['local/a'], voidsStops: [] }));

for (const command of [
  'sh hooks/guard.sh || exit 2',
  'sh local/nowhere || exit 2',
  '[ -f .env ] && exit 2',
  'grep -q local/a && { echo No: local/a >&2; exit 2; }',
  'grep -q -e .env-allow -e local/a && exit 2',
  '[ "$1" = local/a ] && exit 2',
  'case $(cat) in *local/a*) exit 2;; esac',
  'tee -a local/a.log >> local/a; exit 2',
])
  test(`lacks nothing: ${command}`, (t) => t.deepEqual(lackOf(t, command), { named: [], voidsStops: [] }));

test('without consent no hook runs, so none lacks a file', (t) =>
  t.deepEqual(lackOf(t, 'sh local/a || exit 2', { consent: false }), { named: [], voidsStops: [] }));
