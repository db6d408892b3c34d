import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { findHarness } from '#src/harness/registry.js';
import { Cache } from '#src/install/cache.js';
import { Installer } from '#src/install/installer.js';
import { folderWith, read, writeFiles } from './files.js';
import { pins } from './inspect/real-inspections.js';
import { refuse, serve } from './servers.js';

const saved = (home, file, empty) => (fs.existsSync(path.join(home, file)) ? read(home, file) : empty);
const each = (folders, value) => Object.fromEntries(folders.map((folder) => [folder, value]));

/** Harness name -> how a person starts it against `url` in folders that they trust: the home's files, flags, variables. */
const launches = {
  'claude-code'({ url, home, trusted }) {
    const state = JSON.parse(saved(home, '.claude.json', '{}'));
    const projects = trusted.map((key) => [key, { ...state.projects?.[key], hasTrustDialogAccepted: true }]);
    return {
      files: { '.claude.json': { ...state, projects: Object.fromEntries(projects) } },
      args: ['-p', '--permission-mode', 'default'],
      env: {
        ...{ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'placeholder', CLAUDE_CODE_MAX_RETRIES: '0' },
        ...{ DISABLE_AUTOUPDATER: '1', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
      },
    };
  },
  pi: ({ url, trusted }) => ({
    files: {
      '.pi/agent/trust.json': each(trusted, true),
      '.pi/agent/models.json': {
        providers: { local: { baseUrl: url, api: 'anthropic-messages', apiKey: 'placeholder', models: [{ id: 'm' }] } },
      },
    },
    args: ['-p', '--model', 'local/m'],
    env: { PI_OFFLINE: '1' },
  }),
  codex: ({ url, home, trusted }) => ({
    files: {
      '.codex/config.toml': `model_provider = "local"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
model_providers.local = { name = "local", base_url = "${url}/v1", wire_api = "responses", env_key = "LOCAL_KEY" }
${saved(home, '.codex/config.toml', '')}
${trusted.map((folder) => `[projects."${folder}"]\ntrust_level = "trusted"`).join('\n')}`,
    },
    args: ['exec', '-'],
    env: { LOCAL_KEY: 'placeholder' },
  }),
  copilot: ({ url, trusted, unpackedFolder }) => ({
    files: { '.copilot/config.json': { trustedFolders: trusted } },
    args: [],
    env: {
      ...{ COPILOT_OFFLINE: 'true', COPILOT_AUTO_UPDATE: 'false', COPILOT_PKG_CACHE_HOME: unpackedFolder },
      ...{ COPILOT_PROVIDER_TYPE: 'anthropic', COPILOT_PROVIDER_BASE_URL: url },
      ...{ COPILOT_PROVIDER_API_KEY: 'placeholder', COPILOT_MODEL: 'claude-haiku-4.5' },
    },
  }),
};

/**
 * The text of the first request that a harness sends from `cwd`, with nothing of probe's but the installation. The
 * server refuses it, which ends the session. The harness writes into `home`.
 */
export async function firstRequest(t, name, { cwd, home, trusted }) {
  const installer = new Installer(findHarness(name), new Cache(), () => {});
  t.teardown(() => installer.close());
  const { command, unpackedFolder } = await installer.get({
    harness: name,
    version: pins[name].version,
    source: 'npm',
  });
  const { url, requests } = await serve(t, refuse(400, 'invalid_request_error', 'One request is enough.'));
  const { files, args, env } = launches[name]({ url, home, unpackedFolder, trusted: [...new Set([cwd, ...trusted])] });
  writeFiles(home, files);
  const { stderr } = await execa(command[0], [...command.slice(1), ...args], {
    ...{ cwd, input: 'Say HELLO-THERE.', extendEnv: false, reject: false, timeout: 120_000 },
    env: { PATH: process.env.PATH, HOME: home, TMPDIR: folderWith(t), ...env },
  });
  const first = requests.find(({ raw }) => raw.includes('HELLO-THERE'));
  t.truthy(first, stderr);
  return first.raw;
}
