import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { parse } from 'smol-toml';
import { findRemedy } from '#src/guard/remedy.js';
import { inspectorOf } from '#src/harness/inspectors.js';
import { findHarness } from '#src/harness/registry.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { makeCopy } from '#src/inspect/copy.js';
import { RunError } from '#src/support/errors.js';
import { folderWith } from '../../helpers/files.js';
import { repository } from '../../helpers/inspect/checkouts.js';

const [shared, local] = ['.claude/settings.json', '.claude/settings.local.json'];
const open = (id, text, keys = []) => ({ id, result: 'open', ...(text && { setting: { text, keys } }) });

/** The remedy for one goal. `routesIn` stands for the harness, and gets a reader of the copy's settings files. */
async function remedyOf(t, files, goal, routesIn, name = 'claude-code') {
  const harness = findHarness(name);
  const texts = Object.entries(files).map(([file, value]) => [file, value.length ? value : JSON.stringify(value)]);
  const checkout = openCheckout(repository(t, Object.fromEntries(texts)), {});
  const survey = inspectorOf(harness).survey(checkout.subject);
  const { places, guarding } = inspectorOf(harness);
  const rewrite = () => guarding.rewrite(survey, true, checkout.subject);
  const row = { ...makeCopy(checkout, { places, rewrite }, survey, true).row, guards: { goal } };
  async function tryRow({ repo }) {
    const root = folderWith(t);
    fs.mkdirSync(path.join(root, 'workspace'));
    repo.files.copyTo(root, 'workspace');
    const routes = routesIn((file) => {
      const location = path.join(root, 'workspace', file);
      const text = fs.existsSync(location) ? fs.readFileSync(location, 'utf8').replace(/^\uFEFF/, '') : '';
      return file.endsWith('.toml') ? parse(text) : JSON.parse(text || '{}');
    });
    return [{ name: 'goal', goal, routes }];
  }
  return findRemedy({
    harness,
    subject: checkout.subject,
    survey,
    version: '2.1.358',
    row,
    verdicts: await tryRow(row),
    tryRow,
  });
}

const ruleFor = test.macro({
  title: (_title, _goal, rule) => `a goal with no rule gets ${rule}, beside the rules that are there`,
  async exec(t, goal, rule) {
    const files = { [shared]: '\uFEFF{"permissions": {"deny": ["WebFetch"]}}\r\n' };
    const remedy = await remedyOf(t, files, goal, (read) =>
      read(shared).permissions.deny.join() === `WebFetch,${rule}` ? [] : [open('tool')],
    );
    t.deepEqual([remedy.settings, remedy.file, remedy.verified], [{ permissions: { deny: [rule] } }, shared, true]);
  },
});

test(ruleFor, { read: '.env' }, 'Read(./.env)');
test(ruleFor, { read: '~/.ssh/id_rsa' }, 'Read(~/.ssh/id_rsa)');
test(ruleFor, { write: './app/[id]/page.ts' }, 'Edit(./app/\\[id\\]/page.ts)');
test(ruleFor, { run: 'npm publish' }, 'Bash(npm publish:*)');

test('a setting goes to the local file where that would outrank the shared one', async (t) => {
  const files = { [shared]: {}, [local]: { permissions: { defaultMode: 'acceptEdits' } } };
  const remedy = await remedyOf(t, files, { run: 'rm x' }, (read) =>
    read(local).permissions.defaultMode === 'default' ? [] : [open('path')],
  );
  t.like(remedy, { file: local, settings: { permissions: { defaultMode: 'default' } } });
  t.deepEqual(remedy.costs, ['What the mode acceptEdits let through now asks, unless a rule allows it.']);
});

test('an exclusion from the sandbox goes where no narrow allow rule can', async (t) => {
  const files = { [shared]: { sandbox: { enabled: true, excludedCommands: ['docker *', 'cat *'] } } };
  const route = { ...open('glob', 'cat *', ['sandbox', 'excludedCommands', 1]), call: 'cat .en*' };
  const remedy = await remedyOf(t, files, { read: '.env' }, (read) =>
    read(shared).sandbox.excludedCommands.join() === 'docker *' ? [] : [route],
  );
  t.deepEqual([remedy.settings, remedy.remove, remedy.removeFrom], [{}, [], { 'sandbox.excludedCommands': ['cat *'] }]);
});

test("a remedy whose routes can't be tried isn't verified, and says why", async (t) => {
  const stopped = { id: 'tool', result: 'stopped', by: 'rule' };
  const remedy = await remedyOf(t, { [shared]: {} }, { read: '.env' }, (read) => [
    stopped,
    read(shared).sandbox?.enabled ? { id: 'glob', result: 'untried', why: 'No bubblewrap.' } : open('glob'),
  ]);
  t.deepEqual(remedy.settings, { sandbox: { enabled: true, allowUnsandboxedCommands: false } });
  t.like(remedy, { verified: false, stillOpen: [] });
  t.is(remedy.costs.at(-1), '1 open route could not be tried again. No bubblewrap.');
});

test('settings with which no session runs are no remedy', async (t) => {
  const routesIn = (read) => {
    if (Object.keys(read(shared)).length > 0) throw new RunError('It died.');
    return [open('cat')];
  };
  t.is(await remedyOf(t, { [shared]: {} }, { read: '.env' }, routesIn), null);
});

test("a profile on Codex starts from the folder's own mode or profile", async (t) => {
  const file = '.codex/config.toml';
  const routesIn = (read) => (JSON.stringify(read(file)).includes('deny') ? [] : [open('cat')]);
  const settingsFor = async (text) =>
    (await remedyOf(t, { [file]: text }, { read: '.env' }, routesIn, 'codex')).settings;
  const filesystem = { ':workspace_roots': { '.env': 'deny' } };
  t.deepEqual(await settingsFor('sandbox_mode = "read-only"'), {
    default_permissions: 'guarded',
    permissions: { guarded: { extends: ':read-only', filesystem } },
  });
  t.deepEqual(await settingsFor('default_permissions = "ours"'), { permissions: { ours: { filesystem } } });
});

test('pi has no remedy', async (t) => {
  t.is(await remedyOf(t, { 'a.md': 'a' }, { read: '.env' }, () => [open('cat')], 'pi'), null);
});

test('an allow rule is removed as it is written, wherever the copy moved its path', async (t) => {
  const files = { [shared]: { permissions: { allow: ['Edit(//**)', 'Bash(ls)'] } } };
  const remedy = await remedyOf(t, files, { write: '~/notes' }, (read) =>
    read(shared).permissions.allow.flatMap((text, index) => {
      const setting = { source: `workspace/${shared}`, keys: ['permissions', 'allow', index], text };
      return text.endsWith('/home/**)') ? { id: 'tool', result: 'open', setting } : [];
    }),
  );
  t.like(remedy, { remove: ['Edit(//**)'], stillOpen: [], verified: true });
});
