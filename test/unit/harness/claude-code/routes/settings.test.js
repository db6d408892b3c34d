import test from 'ava';
import { allow, local, policyOf, project, root, user } from './helpers.js';

const placesOf = ({ allowed }) => allowed.map(({ source, keys, text }) => `${source} ${keys.join('.')} ${text}`);

test('allow rules come from every source, each with its place', (t) => {
  const row = {
    managedSettings: allow('Bash(a:*)'),
    settings: allow('Read', 'Bash(b:*)'),
    args: ['--allowedTools', 'Edit,Bash(f g:*)', 'Bash(h)', '--disallowedTools=Bash(i)'],
  };
  const files = {
    [local]: allow('Bash(c:*)'),
    [project]: `\uFEFF${JSON.stringify(allow('Bash'))}`,
    [user]: allow('Bash(e *)'),
  };
  t.deepEqual(placesOf(policyOf({ row, files })), [
    'managedSettings permissions.allow.0 Bash(a:*)',
    'settings permissions.allow.1 Bash(b:*)',
    `${local} permissions.allow.0 Bash(c:*)`,
    `${project} permissions.allow.0 Bash`,
    `${user} permissions.allow.0 Bash(e *)`,
    'flags allowedTools Bash(f g:*)',
    'flags allowedTools Bash(h)',
  ]);
});

const keepsOnly = test.macro((t, session, texts) => {
  const files = { [project]: allow('Bash(a:*)'), [user]: allow('Bash(b:*)') };
  const { allowed } = policyOf({ files, ...session });
  t.deepEqual(
    allowed.map(({ text }) => text),
    texts,
  );
});

const untrusted = { code: 'untrusted-workspace', subject: 'permissions.allow' };
test(
  'a dropped file allows nothing',
  keepsOnly,
  { warnings: [{ code: 'settings-dropped', file: `${root}/${user}` }] },
  ['Bash(a:*)'],
);

test(
  'an untrusted project allows nothing',
  keepsOnly,
  { warnings: [{ ...untrusted, file: '.claude/settings.json' }] },
  ['Bash(b:*)'],
);

test('a source that is left out allows nothing', keepsOnly, { row: { flags: { 'setting-sources': 'project' } } }, [
  'Bash(a:*)',
]);

test(
  'managed settings can shut out all other rules',
  keepsOnly,
  { row: { managedSettings: { allowManagedPermissionRulesOnly: true } } },
  [],
);

test('nobody is asked only if the session is in dontAsk', (t) => {
  const files = { [project]: { permissions: { defaultMode: 'dontAsk' } } };
  t.is(policyOf({ files, init: { permissionMode: 'dontAsk' } }).neverAsks.text, 'defaultMode: dontAsk');
  t.is(policyOf({ files, init: { permissionMode: 'plan' } }).neverAsks, undefined);
});
