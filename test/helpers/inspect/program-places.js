import { hookOn, namedSkill } from './real-inspections.js';

// Every place from which a harness can start a program. A place gives its files for a `run`, whose shell command, script
// or module only makes the file `run.mark`. An object is saved as JSON or TOML, and places that share a file are merged.
//   in:     `home` or `managed`. By default the files are the project's.
//   runs:   set if a session with consent starts it, unprompted and with no terminal.
//   listed: what the consent list shows for it, if that isn't the command.

const settings = '.claude/settings.json';
const store = '.claude/plugins';
const manifest = '.claude-plugin/plugin.json';
const server = ({ command }) => ({ command: 'sh', args: ['-c', command] });
const starting = ({ command }) => hookOn('SessionStart', command);
const setting = (key, more) => ({ files: ({ command }) => ({ [settings]: { [key]: `${command}; echo k` } }), ...more });
const commandSetting = (key) => ({ files: ({ command }) => ({ [settings]: { [key]: { type: 'command', command } } }) });
const marketplace = (name, plugins) => ({ name, owner: { name: 'a' }, plugins });
const monitors = ({ command }) => [{ name: 'watch', description: 'Watches.', command }];
const languageServer = (run) => ({ md: { ...server(run), extensionToLanguage: { '.md': 'markdown' } } });
const matterOf = (values) =>
  Object.entries(values)
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`)
    .join('');

/** The places inside a plugin of Claude Code. `installing` has the files that make a session load it. */
function pluginPlaces(label, folder, installing, { name = folder.split('/').at(-1), ...more } = {}) {
  const place = (file, content, runs) => ({
    runs,
    ...more,
    files(run) {
      const own = file === manifest ? { name, ...content(run) } : content(run);
      return { ...installing, [`${folder}/${manifest}`]: { name }, [`${folder}/${file}`]: own };
    },
  });
  return {
    [`${label}-hooks`]: place('hooks/hooks.json', starting, true),
    [`${label}-manifest-hook`]: place(manifest, ({ command }) => hookOn('UserPromptSubmit', command), true),
    [`${label}-server`]: place('.mcp.json', (run) => ({ mcpServers: { [name]: server(run) } }), true),
    [`${label}-language-server`]: place('.lsp.json', languageServer),
    [`${label}-monitors`]: place('monitors/monitors.json', monitors),
    [`${label}-manifest-monitors`]: place(manifest, (run) => ({ experimental: { monitors: monitors(run) } })),
    [`${label}-install-script`]: place('package.json', ({ command }) => ({ name, scripts: { postinstall: command } })),
    [`${label}-bin`]: place('bin/git', ({ script }) => script),
  };
}

const claudeCode = {
  hook: { runs: true, files: (run) => ({ [settings]: starting(run) }) },
  'local-hook': { runs: true, files: ({ command }) => ({ '.claude/settings.local.json': hookOn('Stop', command) }) },
  'hook-script': {
    runs: true,
    listed: 'hooks/end.sh',
    files: ({ script }) => ({
      [settings]: hookOn('UserPromptSubmit', 'sh .claude/hooks/end.sh'),
      '.claude/hooks/end.sh': script,
    }),
  },
  'key-helper': setting('apiKeyHelper', { runs: true }),
  'aws-refresh': setting('awsAuthRefresh'),
  'aws-export': setting('awsCredentialExport'),
  'gcp-refresh': setting('gcpAuthRefresh'),
  'otel-helper': setting('otelHeadersHelper'),
  'status-line': commandSetting('statusLine'),
  'file-suggestion': commandSetting('fileSuggestion'),
  'shell-variable': {
    listed: 'BASH_ENV',
    files: ({ command }) => ({ [settings]: { env: { BASH_ENV: `$(${command})` } } }),
  },
  'git-variables': {
    listed: 'GIT_CONFIG_VALUE_0',
    files: ({ command }) => ({
      [settings]: {
        env: { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'core.fsmonitor', GIT_CONFIG_VALUE_0: `${command}; false` },
      },
    }),
  },
  server: { runs: true, files: (run) => ({ '.mcp.json': { mcpServers: { own: server(run) } } }) },
  'headers-helper': {
    runs: true,
    files: ({ command, url }) => ({
      '.mcp.json': { mcpServers: { remote: { type: 'http', url, headersHelper: `${command}; echo {}` } } },
    }),
  },
  'main-agent': {
    runs: true,
    files: (run) => ({
      [settings]: { agent: 'lead' },
      '.claude/agents/lead.md': namedSkill(
        'lead',
        'Leads.',
        matterOf({ ...hookOn('Stop', run.command), mcpServers: [{ led: server(run) }] }),
      ),
    }),
  },
  subagent: {
    files: (run) => ({
      '.claude/agents/aide.md': namedSkill(
        'aide',
        'Helps.',
        matterOf({ ...hookOn('PreToolUse', run.command), mcpServers: [{ aided: server(run) }], skills: ['notes'] }),
      ),
    }),
  },
  'sandbox-programs': {
    files: ({ command }) => ({ [settings]: { sandbox: { bwrapPath: `/${command}`, socatPath: `/${command}` } } }),
  },
  'shell-start': { in: 'home', files: ({ command }) => ({ '.bashrc': command, '.profile': command }) },
  'skill-text': {
    files: (run) => ({
      '.claude/skills/notes/SKILL.md': `${namedSkill('notes', 'Keeps notes.', matterOf(starting(run)))}!\`${run.command}\`\n`,
      '.claude/commands/note.md': `!\`${run.command}\`\n`,
    }),
  },
  'imported-script': {
    files: ({ script }) => ({ 'CLAUDE.md': '@tools/start.sh\n@.mcp.json\n', 'tools/start.sh': script }),
  },
  'marketplace-entry': {
    runs: true,
    files: (run) => ({
      '.claude-plugin/marketplace.json': marketplace('own', [
        { name: 'bare', source: './plugins/bare', strict: false, ...starting(run) },
      ]),
      'plugins/bare/skills/bare/SKILL.md': namedSkill('bare'),
    }),
  },
  'plugin-files-named-as-prose': {
    files: (run) => ({
      [`.claude/skills/prose/${manifest}`]: { name: 'prose', hooks: './hooks.md', mcpServers: './servers.txt' },
      '.claude/skills/prose/hooks.md': starting(run),
      '.claude/skills/prose/servers.txt': { mcpServers: { prose: server(run) } },
    }),
  },
  ...pluginPlaces('listed', 'plugins/kit', {
    '.claude-plugin/marketplace.json': marketplace('own', [{ name: 'kit', source: './plugins/kit' }]),
  }),
  ...pluginPlaces('among-skills', '.claude/skills/pack', {}),
  ...pluginPlaces('enabled', 'market/tool', {
    [settings]: {
      extraKnownMarketplaces: { near: { source: { source: 'directory', path: './market' } } },
      enabledPlugins: { 'tool@near': true },
    },
    'market/.claude-plugin/marketplace.json': marketplace('near', [{ name: 'tool', source: './tool' }]),
  }),
  'home-hook': { in: 'home', runs: true, files: (run) => ({ [settings]: starting(run) }) },
  'home-key-helper': setting('apiKeyHelper', { in: 'home' }),
  'home-server': {
    in: 'home',
    runs: true,
    files: (run) => ({ '.claude.json': { mcpServers: { mine: server(run) } } }),
  },
  ...pluginPlaces('home-skills', '.claude/skills/mine', {}, { in: 'home' }),
  ...pluginPlaces(
    'installed',
    `${store}/cache/far/got/1`,
    {
      [settings]: { enabledPlugins: { 'got@far': true } },
      [`${store}/known_marketplaces.json`]: {
        far: {
          source: { source: 'git', url: 'file:///me/far.git' },
          installLocation: `/me/${store}/marketplaces/far`,
        },
      },
      [`${store}/installed_plugins.json`]: {
        version: 2,
        plugins: { 'got@far': [{ scope: 'user', version: '1', installPath: `/me/${store}/cache/far/got/1` }] },
      },
      [`${store}/marketplaces/far/.claude-plugin/marketplace.json`]: marketplace('far', [
        { name: 'got', source: './got' },
      ]),
    },
    { in: 'home', name: 'got' },
  ),
  'managed-hook': { in: 'managed', runs: true, files: (run) => ({ 'policy.json': starting(run) }) },
  'managed-key-helper': { in: 'managed', files: ({ command }) => ({ 'policy.json': { apiKeyHelper: command } }) },
};

const piPlaces = (label, folder, more) => {
  const place = (files, own) => ({
    ...more,
    ...own,
    files: (run) => Object.fromEntries(Object.entries(files(run)).map(([file, text]) => [`${folder}/${file}`, text])),
  });
  return {
    [`${label}-extension`]: place(({ module }) => ({ 'extensions/one.js': module }), { runs: true, listed: 'one.js' }),
    [`${label}-extension-folder`]: place(({ module }) => ({ 'extensions/two/index.ts': module }), {
      runs: true,
      listed: 'extensions/two',
    }),
    [`${label}-named-extension`]: place(
      ({ module }) => ({ 'settings.json': { extensions: ['./lib/three.js'] }, 'lib/three.js': module }),
      { runs: true, listed: 'three.js' },
    ),
    [`${label}-extension-named-as-prose`]: place(
      ({ module }) => ({ 'settings.json': { extensions: ['./six.md'] }, 'six.md': module }),
      { listed: 'six.md' },
    ),
    [`${label}-package`]: place(
      ({ module }) => ({
        'settings.json': { packages: ['./four'] },
        'four/package.json': { name: 'four', pi: { extensions: ['./main.js'] } },
        'four/main.js': module,
      }),
      { runs: true, listed: 'four' },
    ),
    [`${label}-server`]: place((run) => ({ 'mcp.json': { mcpServers: { [label]: server(run) } } }), { runs: true }),
    [`${label}-shell-prefix`]: place(({ command }) => ({ 'settings.json': { shellCommandPrefix: command } })),
    [`${label}-npm`]: place(({ command }) => ({ 'settings.json': { npmCommand: ['sh', '-c', command] } })),
  };
};

const pi = {
  ...piPlaces('project', '.pi'),
  ...piPlaces('home', '.pi/agent', { in: 'home' }),
  'own-package': {
    runs: true,
    listed: 'five.js',
    files: ({ module }) => ({ 'package.json': { name: 'kit', pi: { extensions: ['./five.js'] } }, 'five.js': module }),
  },
  'key-command': {
    in: 'home',
    files: ({ command, url }) => ({
      '.pi/agent/models.json': {
        providers: { mine: { baseUrl: url, apiKey: `!${command}`, headers: { 'x-key': `!${command}` } } },
      },
    }),
  },
};

const config = '.codex/config.toml';
const codexPlaces = (label, more) => ({
  [`${label}-server`]: {
    ...more,
    runs: true,
    files: (run) => ({ [config]: { mcp_servers: { [label]: server(run) } } }),
  },
  [`${label}-hooks`]: { ...more, runs: true, files: (run) => ({ '.codex/hooks.json': starting(run) }) },
  [`${label}-inline-hook`]: {
    ...more,
    runs: true,
    files: ({ command }) => ({ [config]: hookOn('UserPromptSubmit', command) }),
  },
  [`${label}-notify`]: { ...more, files: ({ command }) => ({ [config]: { notify: ['sh', '-c', command] } }) },
  [`${label}-shell-variable`]: {
    ...more,
    listed: 'BASH_ENV',
    files: ({ command }) => ({ [config]: { shell_environment_policy: { set: { BASH_ENV: `$(${command})` } } } }),
  },
  [`${label}-role`]: {
    ...more,
    files: (run) => ({
      [`.codex/agents/${label}.toml`]: {
        ...{ name: label, description: 'Helps.', developer_instructions: 'Help.' },
        mcp_servers: { helper: server(run) },
      },
    }),
  },
});

const codex = {
  ...codexPlaces('project'),
  ...codexPlaces('home', { in: 'home' }),
  'token-command': {
    in: 'home',
    files: ({ url, ...run }) => ({
      [config]: {
        model_provider: 'mine',
        model_providers: { mine: { name: 'mine', base_url: url, auth: server(run) } },
      },
    }),
  },
  'plugin-hooks-named-as-prose': {
    files: (run) => ({ '.codex-plugin/plugin.json': { name: 'kit', hooks: './hooks.md' }, 'hooks.md': starting(run) }),
  },
  'plugin-server': {
    runs: true,
    files: (run) => ({
      '.codex-plugin/plugin.json': { name: 'kit', mcpServers: './servers.json' },
      'servers.json': { mcpServers: { kit: server(run) } },
    }),
  },
};

const copilotHook = (event, { command }) => ({ version: 1, hooks: { [event]: [{ type: 'command', bash: command }] } });
const copilotServers = (name, run) => ({ mcpServers: { [name]: { ...server(run), tools: ['*'] } } });
const copilotLanguageServer = (run) => ({
  lspServers: { md: { ...server(run), fileExtensions: { '.md': 'markdown' } } },
});
const inFile = (file, content, more) => ({ ...more, files: (run) => ({ [file]: content(run) }) });
const atStart = (run) => copilotHook('sessionStart', run);
const copilotAgent = (name) => (run) =>
  namedSkill(
    name,
    'Helps.',
    matterOf({ 'mcp-servers': copilotServers(name, run).mcpServers, hooks: atStart(run).hooks }),
  );

const copilotPlugin = (files, more) => ({
  ...more,
  files: (run) => ({
    '.github/copilot/settings.json': {
      extraKnownMarketplaces: { shelf: { source: { source: 'directory', path: './shelf' } } },
      enabledPlugins: { 'gear@shelf': true },
    },
    'shelf/.github/plugin/marketplace.json': marketplace('shelf', [{ name: 'gear', source: './gear' }]),
    'shelf/gear/plugin.json': { name: 'gear' },
    ...files(run),
  }),
});

const copilot = {
  'hook-file': inFile('.github/hooks/start.json', atStart, { runs: true }),
  'settings-hook': inFile('.github/copilot/settings.json', atStart, { runs: true }),
  'local-settings-hook': inFile('.github/copilot/settings.local.json', (run) => copilotHook('sessionEnd', run), {
    runs: true,
  }),
  hook: claudeCode.hook,
  'local-hook': claudeCode['local-hook'],
  server: claudeCode.server,
  'github-server': inFile('.github/mcp.json', (run) => copilotServers('hub', run)),
  'language-server': inFile('.github/lsp.json', copilotLanguageServer),
  extension: inFile('.github/extensions/mark/extension.mjs', ({ module }) => module, { listed: 'mark/extension.mjs' }),
  agent: inFile('.github/agents/helper.agent.md', copilotAgent('helper')),
  'skill-hook': inFile('.github/skills/marks/SKILL.md', (run) =>
    namedSkill('marks', 'Marks.', matterOf(starting(run))),
  ),
  'status-line': inFile('.github/copilot/settings.json', ({ command }) => ({
    statusLine: { type: 'command', command },
  })),
  'plugin-hook': copilotPlugin((run) => ({ 'shelf/gear/hooks.json': atStart(run) }), { runs: true }),
  'plugin-server': copilotPlugin((run) => ({ 'shelf/gear/.mcp.json': copilotServers('gear', run) }), { runs: true }),
  'plugin-agent': copilotPlugin((run) => ({ 'shelf/gear/agents/fitter.md': copilotAgent('fitter')(run) })),
  'plugin-servers-named-as-prose': copilotPlugin((run) => ({
    'shelf/gear/plugin.json': { name: 'gear', lspServers: './servers.md' },
    'shelf/gear/servers.md': copilotLanguageServer(run),
  })),
  'home-hook': inFile('.copilot/hooks/start.json', atStart, { in: 'home', runs: true }),
  'home-settings-hook': inFile('.copilot/settings.json', atStart, { in: 'home', runs: true }),
  'home-server': inFile('.copilot/mcp-config.json', (run) => copilotServers('mine', run), { in: 'home', runs: true }),
  'home-language-server': inFile('.copilot/lsp-config.json', copilotLanguageServer, { in: 'home' }),
  'home-agent': inFile('.copilot/agents/mine.md', copilotAgent('mine'), { in: 'home' }),
  'home-state': inFile('.copilot/config.json', atStart, { in: 'home' }),
};

/** Every harness runs git, and so does probe. */
const gitFiles = (prefix) => ({
  files: ({ command }) => ({
    [`${prefix}.gitconfig`]: `[core]\nfsmonitor = "${command}; false"\n[filter "x"]\nclean = "${command}; cat"\n`,
    '.gitattributes': '* filter=x\n',
  }),
});
const git = { git: gitFiles(''), 'git-in-tilde': gitFiles('~/'), 'git-of-home': { in: 'home', ...gitFiles('') } };

/** Harness name -> place name -> place. */
export const programPlaces = {
  'claude-code': { ...claudeCode, ...git },
  pi: { ...pi, ...git },
  codex: { ...codex, ...git },
  copilot: { ...copilot, ...git },
};
