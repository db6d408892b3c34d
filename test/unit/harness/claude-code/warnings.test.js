import test from 'ava';
import { observed, recordingOf } from '../../../helpers/recordings.js';

const healthy = recordingOf('claude-code-calls');
const { root } = healthy;
const project = `${root}/workspace/.claude/settings.json`;
const user = `${root}/home/.claude/settings.json`;

function warningsOf({ log = [], stderr = '', files = {}, init, events = [], row }) {
  const lines = log.map(
    (text) => `2026-12-25T12:00:40.000Z [ERROR] ${text.includes('\n') ? JSON.stringify(text) : text}\n`,
  );
  const printed = healthy.ended.stdout.replace(/^.*"subtype":"init".*/m, (line) =>
    JSON.stringify({ ...JSON.parse(line), ...init }),
  );
  const stdout = events.map((event) => `${JSON.stringify(event)}\n`).join('') + printed;
  const texts = Object.fromEntries(Object.entries(files).map(([file, value]) => [file, JSON.stringify(value)]));
  const recording = recordingOf('claude-code-calls', {
    log: healthy.log + lines.join(''),
    ended: { stderr, stdout },
    files: texts,
  });
  return observed(recording, row).warnings.filter(({ code }) => code !== 'prompt-lost');
}

/** Each expected warning is its code, the end of its file, its subject and a pattern for its message. */
const gives = test.macro((t, session, ...expected) => {
  const found = warningsOf(session);
  t.deepEqual(
    found.map(({ code, file, subject }) => [code, file?.split('/').slice(-2).join('/'), subject]),
    expected.map((fields) => [fields[0], fields[1], fields[2]]),
  );
  for (const [index, fields] of expected.entries()) if (fields[3]) t.regex(found[index].message, fields[3]);
});
const none = undefined;
const settings = '.claude/settings.json';
const invalid = (file, text) => `Invalid setting skipped without dialog (automated session): ${file}: ${text}`;
const badEvent = invalid(project, 'hooks.PreToolUs: Unknown hook event "PreToolUs" was ignored. Valid events: Stop');
const badValue = (file) => invalid(file, 'cleanupPeriodDays: Expected number, but received string');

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
  'an untrusted folder names what it lost, once',
  gives,
  {
    stderr:
      'Ignoring 1 permissions.allow entry from .claude/settings.json: this workspace has not been trusted. Run Claude Code',
    log: [
      'Dropped 1 project-scoped permissions.allow entry — workspace not yet trusted',
      "Skipping frontmatter hooks for agent 'a': the folder its definition file came from is not trusted (source: projectSettings).",
    ],
    files: { [project]: { permissions: { allow: ['Bash(touch *)'] } } },
  },
  ['untrusted-workspace', settings, 'permissions.allow', /Bash\(touch \*\).*trusted: true/],
  ['untrusted-workspace', none, 'a'],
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

const opus = { [user]: { model: 'opus' } };
test("a file's model is overridden", gives, { files: opus }, [
  'model-overridden',
  settings,
  'model',
  /opus.*model: false/,
]);
test('the variable comes before a file', gives, { files: opus, row: { env: { ANTHROPIC_MODEL: 'sonnet' } } }, [
  'model-overridden',
  none,
  'ANTHROPIC_MODEL',
]);
test('a stronger source names the same model', gives, { files: { ...opus, [project]: { model: 'haiku' } } });
for (const row of [
  { model: false },
  { model: 'sonnet' },
  { flags: { restricted: true } },
  { args: ['--setting-sources=project'] },
]) {
  test(`no model is overridden with ${JSON.stringify(row)}`, gives, { files: opus, row });
}

test(
  'each MCP server has its cause',
  gives,
  {
    init: {
      mcp_servers: ['gone', 'nocmd', 'slow'].map((name) => ({ name, status: name === 'slow' ? 'pending' : 'failed' })),
    },
    files: {
      [`${root}/workspace/.mcp.json`]: {
        mcpServers: { gone: { command: 'node' }, bad: { type: 'foo' }, off: { command: 'x' } },
      },
    },
    log: [
      'MCP server "gone" Server stderr: loader:1210\n  throw err;\n\nError: Cannot find module \'gone.mjs\'\n    at Module._load',
      'MCP server "gone" Connection failed (CONNECTION_CLOSED): Connection closed',
      'MCP server "nocmd" Connection failed (ENOENT): Executable not found in $PATH: "no-such-prog"',
      'MCP server "slow" Connection failed (CONNECT_TIMEOUT): MCP server "slow" connection timed out after 700ms',
    ],
  },
  ['mcp-failed', 'workspace/.mcp.json', 'gone', /Cannot find module/],
  ['mcp-failed', none, 'nocmd', /no-such-prog/],
  ['mcp-failed', none, 'slow', /timed out\.$/],
  ['mcp-failed', 'workspace/.mcp.json', 'bad', /foo/],
);

const result = (text) => ({ type: 'result', subtype: 'success', result: text });
test(
  'commands that are unknown or fail, and a path',
  gives,
  {
    row: { prompt: ['/no', '/nosuch', '/boom', '/usr/bin is a folder'] },
    events: [
      result('done'),
      result('Unknown command: /nosuch'),
      {
        type: 'user',
        message: { role: 'user', content: '<local-command-stderr>Error: Shell command failed</local-command-stderr>' },
      },
      result(''),
    ],
  },
  ['command-failed', none, '/nosuch'],
  ['command-failed', none, '/boom', /failed: Shell command failed/],
);

const skill = `${root}/home/.claude/skills/x/SKILL.md`;
const unparsed = `Failed to parse YAML frontmatter in ${skill}: YAML Parse error`;
test(
  'bad front matter warns once',
  gives,
  {
    log: [
      unparsed,
      unparsed,
      `[skills] YAML frontmatter in ${skill} failed to parse and was ignored: YAML Parse error`,
    ],
  },
  ['front-matter-invalid', 'x/SKILL.md', 'x'],
);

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

/** The session gives one warning, which has this data. */
const carries = test.macro((t, session, expected) => {
  const found = warningsOf(session).filter(({ code }) => code === expected.code);
  t.is(found.length, 1);
  t.like(found[0], { suggestion: undefined, ...expected });
});
const emptyRule =
  'permissions.allow: Invalid permission rule "Bash()" was skipped: Empty parentheses. Either specify a pattern or use just "Bash" without parentheses';
const unmatched =
  'Write(x) is not matched by file permission checks — only Edit(path) rules are. Use Edit(x) instead (Edit rules cover all file-editing tools).';
const unknownKeys =
  'Agent file .claude/agents/y.md has frontmatter keys Claude Code does not recognize or apply: "tool" (did you mean "tools"?), "allowed-tools" (did you mean "tools"?), "modle" (did you mean "model"?)';
const untrusted = 'Ignoring 1 permissions.allow entry from .claude/settings.json: this workspace has not been trusted';
const overBudget = 'Skill listing over budget: 40 skills, 9000 chars > 8000 budget';

for (const [code, line, said, suggestion] of [
  ['setting-skipped', invalid(project, emptyRule), emptyRule, 'Bash'],
  ['settings-dropped', badValue(project), 'cleanupPeriodDays: Expected number, but received string'],
  [
    'rule-ineffective',
    `[permissions] Permission deny rule (.claude/settings.json): ${unmatched}`,
    unmatched,
    'Edit(x)',
  ],
  ['harness-warning', `[agents] ${unknownKeys}`, unknownKeys, 'tools, model'],
  ['untrusted-workspace', `${untrusted}. Run Claude Code`, untrusted],
  ['front-matter-invalid', unparsed, 'YAML Parse error'],
  ['listing-over-budget', overBudget, overBudget],
  [
    'mcp-failed',
    `MCP config errors for ${root}/.mcp.json: ["MCP config is not a valid JSON"]`,
    'MCP config is not a valid JSON',
  ],
])
  test(`${code} carries the harness's words`, carries, { log: [line] }, { code, said, suggestion });

test(
  'an unknown command carries the nearest name',
  carries,
  { row: { prompt: '/simplfy' }, events: [result('Unknown command: /simplfy. Did you mean /simplify?')] },
  { code: 'command-failed', said: 'Unknown command: /simplfy. Did you mean /simplify?', suggestion: '/simplify' },
);
test(
  'a server that closed the connection carries its last error',
  carries,
  {
    init: { mcp_servers: [{ name: 'a', status: 'failed' }] },
    log: ['MCP server "a" Server stderr: Error: no token', 'MCP server "a" Connection failed: Connection closed'],
  },
  { code: 'mcp-failed', said: 'Error: no token' },
);
test(
  "probe's own conclusion carries no words",
  carries,
  { files: opus },
  { code: 'model-overridden', said: undefined },
);

const plugins = [{ name: 'pc', path: `${root}/c`, source: 'pc@inline' }];
const badHooks = { plugin: 'c@inline', type: 'hook-load-failed', message: 'Hook load failed: JSON Parse error' };
const manifest = '.claude-plugin/plugin.json';

for (const [title, error, log, subject, file] of [
  [
    'a corrupt manifest',
    {
      plugin: 'inline[0]',
      type: 'generic-error',
      message: `Plugin a has a corrupt manifest file at ${root}/a/${manifest}. JSON parse error`,
    },
    [],
    'inline[0]',
    `a/${manifest}`,
  ],
  [
    'a missing part',
    { plugin: 'c@inline', type: 'path-not-found', message: `Path not found: ${root}/c/no (skills)` },
    [],
    'pc@inline',
    `c/${manifest}`,
  ],
  [
    'a missing folder',
    { plugin: 'inline[1]', type: 'path-not-found', message: `Path not found: ${root}/no` },
    [],
    'inline[1]',
  ],
  [
    'the usual hooks file',
    badHooks,
    ['Failed to load hooks for pc: JSON Parse error'],
    'pc@inline',
    'c/hooks/hooks.json',
  ],
  [
    'another hooks file',
    badHooks,
    ['Failed to load hooks from ./own.json for pc: JSON Parse error'],
    'pc@inline',
    'c/own.json',
  ],
  ['hooks that the log is silent about', badHooks, [], 'pc@inline'],
  [
    'an invalid server',
    { plugin: 'pc@inline', type: 'mcp-config-invalid', message: 'MCP server y invalid: The server didn’t load' },
    [`Invalid MCP server config for y in ${root}/c/.mcp.json: [\n]`],
    'pc@inline',
    'c/.mcp.json',
  ],
]) {
  const said = error.message.replaceAll(root, () => '$PROBE_ROOT');
  test(
    `a plugin's failure names its id and file: ${title}`,
    carries,
    { init: { plugins, plugin_errors: [error] }, log },
    { code: 'plugin-failed', subject, file: file && `$PROBE_ROOT/${file}`, said },
  );
}
