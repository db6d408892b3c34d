import test from 'ava';
import { carries, root } from './helpers.js';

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
