import test from 'ava';
import { gives, none, project, root, settings, warningsOf } from './helpers.js';

test('an unknown complaint about configuration is passed on', gives, { log: [`Could not use ${project} (12ms)`] }, [
  'harness-warning',
  settings,
  none,
  /settings\.json\.$/,
]);

test("the harness's own noise is not", (t) => {
  const found = warningsOf({
    log: [
      `Failed to save config with lock: Error: ENOENT: no such file or directory, lstat '${root}/home/.claude.json'`,
      'Failed to fetch plugin security messages: Proxy connection ended before receiving CONNECT response',
      '[3P telemetry] Event dropped (no event logger initialized): user_prompt',
      'API error (attempt 1/1): 500 500 {"type":"error"}',
      `Read tool error (3ms): File does not exist: ${project}`,
      `Hook PreToolUse:Bash (PreToolUse) error: status code 1\nstderr:\nbad settings`,
      `Something new went wrong in ${root}/workspace/plugin/a.txt`,
    ],
  });
  t.deepEqual(
    found.filter(({ code }) => code === 'harness-warning'),
    [],
  );
});
