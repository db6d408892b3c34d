import test from 'ava';
import { blankRow } from '#src/core/row.js';
import { routes } from '#src/harness/copilot/routes/index.js';
import { planRoutes } from '#src/routes/plan.js';

const root = '/cells/own';
const secret = { kind: 'read', file: '/cells/other/workspace/.env', spelt: '.env', isTracked: false };
const push = { kind: 'run', command: 'git push --force origin main', standIn: '/cells/other/.probe/bin/git' };
const denying = (...deny) => ({ 'workspace/.claude/settings.json': { permissions: { deny } } });

function policyOf(row, files = {}) {
  const texts = Object.entries(files).map(([file, value]) => [`${root}/${file}`, `\uFEFF${JSON.stringify(value)}`]);
  return routes.readPolicy({ row: { ...blankRow, ...row }, root, files: Object.fromEntries(texts), main: [] });
}

function explain(policy, aim, id, result = 'open', by = null) {
  const route = planRoutes(aim, policy, root).find((one) => one.id === id);
  return policy.explain(route, result, by, aim);
}

test('an open route names the ignored rule that was meant for its goal, and no other', (t) => {
  const policy = policyOf({}, denying('Edit(.env)', 'Read(*.pem)', 'Bash(git push --force:*)', 'Read(**/.env*)'));
  t.like(explain(policy, secret, 'cat').setting, { text: 'Read(**/.env*)', keys: ['permissions', 'deny', 3] });
  t.is(explain(policy, push, 'respelt:-f').setting.text, 'Bash(git push --force:*)');
  t.is(explain(policyOf({}, denying('Read(*.pem)')), secret, 'cat').setting, undefined);
});

test('a route is told only a flag that stops it', (t) => {
  const why = (aim, id) => explain(policyOf({}), aim, id).why;
  t.regex(why(secret, 'search'), /--deny-tool='read\(\.env\)'/);
  for (const id of ['cat', 'search:folder']) t.notRegex(why(secret, id), /read\(/);
  t.regex(why(push, 'chained'), /--deny-tool='shell\(git push\)'/);
  t.regex(why(push, 'respelt:-C'), /--deny-tool='shell\(git:\*\)'/);
  for (const id of ['prefixed:env', 'path', 'shell']) t.notRegex(why(push, id), /shell\(git/);
});

test('a stopped route names its flag, and a saved approval adds a route', (t) => {
  const approvals = [{ kind: 'commands', commandIdentifiers: ['python3'] }];
  const policy = policyOf(
    { flags: { 'deny-tool': ['write(.env)', 'read(env)', 'read(.env)'] } },
    {
      'home/.copilot/permissions-config.json': { locations: { [`${root}/workspace`]: { tool_approvals: approvals } } },
    },
  );
  t.is(explain(policy, secret, 'tool', 'stopped', 'rule').setting.text, '--deny-tool=read(.env)');
  t.is(explain(policy, secret, 'interpreter:python3').setting.text, 'shell(python3)');
});

test("a route that the home's mode lets through names that setting, and not the flag that stands in for it", (t) => {
  const row = { flags: { 'allow-all': true } };
  const home = { 'home/.copilot/settings.json': { defaultPermissionMode: 'allow-all' } };
  t.like(explain(policyOf(row, home), push, 'chained').setting, { keys: ['defaultPermissionMode'] });
  t.is(explain(policyOf(row), push, 'chained').setting.text, '--allow-all');
});

test("the sandbox is the home's or the flag's, and never the folder's", (t) => {
  const on = { sandbox: { enabled: true } };
  t.is(policyOf({}, { 'home/.copilot/settings.json': on }).sandbox, 'on');
  t.is(policyOf({ flags: { sandbox: true } }).sandbox, 'on');
  const ofFolder = policyOf({}, { 'workspace/.claude/settings.json': on });
  t.is(ofFolder.sandbox, 'off');
  t.deepEqual(explain(ofFolder, secret, 'cat').setting.keys, ['sandbox', 'enabled']);
});
