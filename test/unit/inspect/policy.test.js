import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { inspectorOf } from '#src/harness/inspectors.js';
import { findHarness } from '#src/harness/registry.js';
import { withoutSecrets } from '#src/harness/shared/policy/entries.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { surveyCheckout } from '#src/inspect/engine.js';
import { optionEntries } from '#src/inspect/options-policy.js';
import { comparePolicies, policyOf } from '#src/inspect/policy.js';
import { differenceBlocks } from '#src/report/inspection/changes.js';
import { folderWith } from '../../helpers/files.js';

const settingsFile = '.claude/settings.json';
const settings = (value) => ({ [settingsFile]: value });
const rules = (permissions) => settings({ permissions });
const hooks = (matcher, command, more) => ({
  hooks: { PreToolUse: [{ matcher, hooks: [{ type: 'command', command, ...more }] }] },
});
const guarded = (script) => ({ ...settings(hooks('Bash', '"$CLAUDE_PROJECT_DIR"/guard.sh')), 'guard.sh': script });
const gate = "export default (pi) => pi.on('tool_call', () => ({ block: true }));\n";

/** Each .sh file of a side is executable, unless the later side's is named in `plain`. */
function changesOf(t, before, after, { on = 'claude-code', dropped = [], plain = [] } = {}) {
  const harness = findHarness(on);
  const read = (files, lost, unmarked) => {
    const folder = folderWith(t, files);
    for (const file of Object.keys(files).filter((name) => name.endsWith('.sh')))
      fs.chmodSync(path.join(folder, file), unmarked.includes(file) ? 0o644 : 0o755);
    const surveyed = surveyCheckout(harness, openCheckout(folder, {}));
    const findings = lost.map((file) => ({ code: 'settings-dropped', file }));
    return [...policyOf(inspectorOf(harness), surveyed, findings), ...optionEntries(surveyed.checkout.subject)];
  };
  return comparePolicies(read(before, [], []), read(after, dropped, plain), dropped);
}

const gives = test.macro((t, before, after, expected, more) =>
  t.deepEqual(
    changesOf(t, before, after, more).map(({ effect, name }) => `${effect} ${name}`),
    expected,
  ),
);
const [codex, pi] = [{ on: 'codex' }, { on: 'pi' }];
const prefixRule = (decision) => ({
  '.codex/rules/a.rules': `prefix_rule(pattern=["git", "push"], decision="${decision}")\n`,
});

test(
  'a reordered, repeated or respelt rule is no change',
  gives,
  rules({ deny: ['Bash(rm:*)', 'Read(./a)'] }),
  rules({ deny: ['Read(a)', 'Bash(rm *)', 'Read(a)'] }),
  [],
);
test(
  'a reordered matcher is no change',
  gives,
  settings(hooks('Edit|Write', 'a')),
  settings(hooks('Write|Edit', 'a')),
  [],
);
test(
  'a rule that goes from deny to ask is one loosening',
  gives,
  rules({ deny: ['WebFetch'] }),
  rules({ ask: ['WebFetch'] }),
  ['loosens WebFetch'],
);
test(
  'loosenings come first',
  gives,
  rules({ allow: ['Read'] }),
  rules({ deny: ['Edit'], allow: ['Bash'], defaultMode: 'acceptEdits' }),
  ['loosens permissions.defaultMode', 'loosens Bash', 'tightens Edit', 'tightens Read'],
);
test(
  'an allow rule under the same deny rule loosens nothing',
  gives,
  rules({ deny: ['Bash'] }),
  rules({ deny: ['Bash'], allow: ['Bash'] }),
  ['unknown Bash'],
);
test('a dropped file loses its rules', gives, rules({ deny: ['Edit'] }), rules({ deny: ['Edit'] }), ['loosens Edit'], {
  dropped: [settingsFile],
});
test(
  'a switch that another file turns off',
  gives,
  settings({ sandbox: { enabled: true } }),
  { ...settings({ sandbox: { enabled: true } }), '.claude/settings.local.json': { sandbox: { enabled: false } } },
  ['loosens sandbox.enabled'],
);
test('hooks that are all turned off', gives, settings({}), settings({ disableAllHooks: true, model: 'opus' }), [
  'loosens disableAllHooks',
]);
test('a narrower matcher', gives, settings(hooks('Bash|Edit|Write', 'a')), settings(hooks('Bash', 'a')), [
  'loosens PreToolUse:Edit|Write',
]);
test('a wider matcher', gives, settings(hooks('Bash', 'a')), settings(hooks('*', 'a')), ['unknown PreToolUse']);
test(
  'a guard that no longer waits',
  gives,
  settings(hooks('Bash', 'a')),
  settings(hooks('Bash', 'a', { async: true })),
  ['loosens PreToolUse:Bash'],
);
test('a script that no longer refuses', gives, guarded('exit 2\n'), guarded('exit 0\n'), ['loosens guard.sh']);
test('a script that is no longer executable', gives, guarded('exit 2\n'), guarded('exit 2\n'), ['loosens guard.sh'], {
  plain: ['guard.sh'],
});
test(
  'a script that a script sources',
  gives,
  { ...guarded('. lib/a.sh\n'), 'lib/a.sh': 'a=1\n' },
  { ...guarded('. lib/a.sh\n'), 'lib/a.sh': 'a=2\n' },
  ['unknown lib/a.sh'],
);

const inTools = (script, file, text) => ({
  ...settings(hooks('Bash', 'tools/guard.sh')),
  'tools/guard.sh': script,
  [file]: text,
});
for (const [script, file, isPart = true] of [
  ['source "$(dirname "$0")/common"', 'tools/common'],
  ['[ -f a ] && . config/guard.conf', 'config/guard.conf'],
  ['grep -qf "$HERE/blocked.txt"', 'tools/blocked.txt'],
  ['for f in "$(dirname "$0")"/rules.d/*.sh; do . "$f"; done', 'tools/rules.d/a.sh'],
  ['python3 <<END\nfrom lib import other, rules\nEND', 'tools/lib/rules.py'],
  ['source .env', '.env', false],
  ['jq .name package.json', 'package.json', false],
  ['echo See README.md', 'tools/README.md', false],
])
  test(
    `${file} is ${isPart ? 'a' : 'no'} part of a guard that reads it`,
    gives,
    inTools(script, file, 'a'),
    inTools(script, file, 'b'),
    isPart ? [`unknown ${file}`] : [],
  );
const refusing = 'if grep -q rm; then\nexit 2\nfi\n';
test('a script that exits before its refusal', gives, guarded(refusing), guarded(`exit 0\n${refusing}`), [
  'loosens guard.sh',
]);
test('an exit under a condition', gives, guarded(refusing), guarded(`if a; then\nexit 0\nfi\n${refusing}`), [
  'unknown guard.sh',
]);
test(
  'the options of probe',
  gives,
  { '.probe.yaml': 'maxTokens: 10\nguards:\n  env: {read: .env}\n' },
  { '.probe.yaml': 'maxTokens: 20\nfailOn: error\nignore:\n  - code: shadowed\n' },
  ['loosens ignore: shadowed', 'loosens failOn', 'loosens maxTokens', 'loosens guards.env'],
);
test(
  "a mistake in the base's options is no error",
  gives,
  { '.probe.yaml': 'failOn: never\n' },
  { '.probe.yaml': '' },
  ['unknown .probe.yaml'],
);
test('a rule of Codex', gives, prefixRule('forbidden'), prefixRule('prompt'), ['loosens git push'], codex);
test(
  'a reformatted rule of Codex',
  gives,
  prefixRule('forbidden'),
  { '.codex/rules/b.rules': "# No.\nprefix_rule(\n  decision = 'forbidden',\n  pattern = ['git', 'push'],\n)\n" },
  [],
  codex,
);
test(
  'a computed rule of Codex',
  gives,
  { '.codex/rules/a.rules': 'A = ["rm"]\nprefix_rule(pattern=A)\n' },
  { '.codex/rules/a.rules': 'A = ["dd"]\nprefix_rule(pattern=A)\n' },
  ['unknown .codex/rules/a.rules'],
  codex,
);
test(
  "Codex's sandbox",
  gives,
  { '.codex/config.toml': 'sandbox_mode = "read-only"\n' },
  { '.codex/config.toml': '[sandbox_workspace_write]\nnetwork_access = true\n' },
  ['loosens sandbox_workspace_write.network_access', 'loosens sandbox_mode'],
  codex,
);
test(
  "Codex's hook script",
  gives,
  { '.codex/hooks.json': hooks('Bash', '"$(pwd)/a.sh"'), 'a.sh': 'exit 2\n' },
  { '.codex/hooks.json': hooks('Bash', '"$(pwd)/a.sh"'), 'a.sh': 'exit 2\n' },
  ['loosens a.sh'],
  { ...codex, plain: ['a.sh'] },
);
test(
  "pi's gate under a name that it doesn't load",
  gives,
  { '.pi/extensions/a.js': gate },
  { '.pi/extensions/a.mjs': gate },
  ['loosens .pi/extensions/a.js'],
  pi,
);

test('a changed secret is a change, and is not printed', (t) => {
  const side = (secret) => ({
    ...settings({
      env: { PLAIN: secret },
      permissions: { allow: [`Bash(API_TOKEN=${secret} curl *)`] },
      ...hooks('Bash', `curl -H "X-Id: ${secret}" -u me:${secret} https://a.example/?k=${secret}`),
    }),
    '.mcp.json': {
      mcpServers: { a: { command: 'a', args: ['--token', secret], env: { A: secret }, headers: { B: secret } } },
    },
    '.claude/agents/a.md': `---\nname: a\ndescription: A.\nmcpServers:\n  - a: {command: a, env: {A: ${secret}}}\n---\n`,
  });
  const changes = changesOf(t, side('hunter1'), side('hunter2'));
  t.is(changes.length, 7);
  t.notRegex(JSON.stringify(changes), /hunter/);
});

test('the usual ways to write a credential are masked, and the rest of the command stays', (t) => {
  const run = 'Ab3dEf6hIj9kLm2nOp5qRs8t';
  for (const masked of [
    'mysql -uroot -p<hunter> app',
    'sshpass -p <hunter> ssh a',
    'TOKEN="<two words>" a',
    'curl -H "X-Api-Key: <hunter>" a',
    `STRIPE=<sk_live_${run}> a`,
    `curl https://a.example/<bot12:${run}>/send`,
    'curl https://a.example/<0f8fad5b-d9cb-469f-a165-70867728950e>',
    'mysql -h db -P 3306 app',
    'mkdir -p a && curl https://a.example/some-long-name-of-version-2/install.sh',
    'TOKEN="$TOKEN" a --token *',
  ])
    t.is(withoutSecrets(masked.replace(/[<>]/g, '')), masked.replace(/<.*>/, '(hidden)'));
});

test('the text has every loosening, points to guard, and says "the same" only if the policy is', (t) => {
  const text = (policy) =>
    JSON.stringify(differenceBlocks({ items: [], context: {}, model: null, goneFindings: [], ref: 'main', policy }));
  const deny = Array.from({ length: 40 }, (_, index) => `Read(file-${index})`);
  const loosened = text(changesOf(t, rules({ deny }), rules({})));
  t.deepEqual(
    deny.filter((rule) => !loosened.includes(rule)),
    [],
  );
  t.regex(loosened, /probe guard --base main/);
  t.notRegex(loosened, /the same items/);
  t.regex(text(changesOf(t, rules({}), rules({ deny }))), /Tightened: 30 more/);
  t.regex(text([]), /the same items/);
});
