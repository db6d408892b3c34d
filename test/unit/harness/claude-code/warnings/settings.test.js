import test from 'ava';
import { badValue, gives, invalid, none, project, settings, user } from './helpers.js';

const badEvent = invalid(project, 'hooks.PreToolUs: Unknown hook event "PreToolUs" was ignored. Valid events: Stop');
test(
  'one bad entry loses only itself',
  gives,
  {
    log: [
      badEvent,
      invalid(
        project,
        'permissions.allow: Invalid permission rule "bash(ls)" was skipped: Tool names must start with uppercase',
      ),
      invalid(project, 'hooks.Stop.0.hooks.0.type: Unknown hook type "foo"; entry ignored. Valid types: command'),
      invalid(project, 'hooks.Stop.1.hooks: Expected array, but received undefined; matcher ignored'),
    ],
  },
  ['setting-skipped', settings, 'PreToolUs'],
  ['setting-skipped', settings, 'bash(ls)'],
  ['setting-skipped', settings, 'hooks.Stop.0.hooks.0.type'],
  ['setting-skipped', settings, 'hooks.Stop.1.hooks'],
);

test('nothing holds in a file that is also dropped', gives, { log: [badEvent, badValue(project)] }, [
  'settings-dropped',
  settings,
  'cleanupPeriodDays',
]);

test('malformed JSON drops the file', gives, { log: [invalid(user, ': Invalid or malformed JSON')] }, [
  'settings-dropped',
  settings,
  none,
  /whole: Invalid or malformed JSON\.$/,
]);

test(
  "the row's dropped settings name no model",
  gives,
  { log: [badValue('--settings (inline JSON)')], row: { settings: { model: 'opus' } } },
  ['settings-dropped', none, 'cleanupPeriodDays', /^The row's settings/],
);

test(
  'rules that never match',
  gives,
  {
    stderr: 'Permission deny rule "NoSuch" matches no known tool — check for typos.',
    log: [
      '[permissions] Permission deny rule (.claude/settings.json): Write(./x) is not matched by file permission checks — only Edit(path) rules are.',
    ],
    files: { [user]: { permissions: { deny: ['NoSuch'] } } },
  },
  ['rule-ineffective', settings, 'NoSuch'],
  ['rule-ineffective', settings, 'Write(./x)'],
);
