import path from 'node:path';
import type { Warning } from '../../../core/codes.js';
import { type JsonObject, mapsIn } from '../../../support/json.js';
import { escapeRegex } from '../../../support/text.js';
import { makeWarning } from './make-warning.js';
import { firstLine, type Notices } from './notices.js';

/** What the log says when a marketplace, a plugin or a part of one doesn't load. */
export const pluginLogLines = {
  marketplace:
    /^(?:Failed to read cached|Refusing to load|Cache corrupted or missing for) marketplace '?(?<name>.*?)'?(?:, re-fetching from source)?: (?<why>.*)/s,
  entry: /^(?:Stubbing|Dropping) unparseable marketplace plugin entry \((?<name>.*?)\): (?<why>.*)/s,
  conflict: /^Plugin (?<name>\S+) has both plugin\.json and marketplace manifest entries/,
  plugin: /^Failed to load (?:session )?plugin (?:from )?(?<name>\S+): (?<why>.*)/s,
  manifest: /^(?<why>Plugin (?<name>\S+) has (?:a corrupt|an invalid) manifest.*)/s,
  hooks: /^Failed to load hooks (?:from (?<file>.*?) )?for (?<name>\S+): (?<why>.*)/s,
  entryHooks: /^Plugin loading errors: .*?(?<why>hooks: the file-path and array forms are not yet supported[^.]*\.)/s,
  path: /^[\w ]+? (?:path|file) (?<path>.*?) (?<where>from marketplace entry|specified in manifest) .* for (?<name>\S+)$/,
  server: /^Invalid MCP server config for (?<name>\S+) in (?<file>.*?\.json): /,
  repeat:
    /^(?:Plugin MCP server error|Failed to check for delisted plugins|Plugin path does not exist|installPluginsForHeadless: )/,
};

/** Takes the lines that repeat in other words what the init event says of a plugin. */
export function takeRepeats(notices: Notices, errors: JsonObject[]): void {
  if (errors.length === 0) return;
  const { plugin, manifest, hooks, path: missing, server, repeat } = pluginLogLines;
  const quoting = errors.map(({ message }) => new RegExp(escapeRegex(firstLine(String(message)) || '\0')));
  const hasInline = errors.some((error) => /@inline$|^inline\[/.test(String(error.plugin)));
  for (const pattern of [...quoting, repeat, ...(hasInline ? [plugin, manifest, hooks, missing, server] : [])])
    notices.take(pattern);
}

/** The plugin errors of the init event. */
export function findPluginFailures(notices: Notices, init: JsonObject | undefined): Warning[] {
  const plugins = mapsIn(init?.plugins);
  return mapsIn(init?.plugin_errors).map(({ plugin, type, message }) => {
    const said = String(message);
    // An error calls a --plugin-dir plugin after its folder, although its id comes from its manifest.
    const loaded =
      plugins.find(({ source }) => source === plugin) ??
      plugins.find(({ path: folder }) => `${path.basename(String(folder))}@inline` === plugin);
    const file = manifestIn(said) ?? (loaded && fileAtFault(String(type), said, loaded, notices));
    const warning = makeWarning('plugin-failed', '', { file, subject: String(loaded?.source ?? plugin), said });
    return { ...warning, message: `The plugin ${plugin} failed (${type}): ${said.replace(/\.$/, '')}.` };
  });
}

const manifestIn = (said: string): string | undefined => /\bmanifest file at (\/.*?\.json)\b/.exec(said)?.[1];

/** The file behind an error of a plugin that loaded in part. The log tells which of several it is. */
function fileAtFault(type: string, said: string, plugin: JsonObject, notices: Notices): string | undefined {
  const folder = String(plugin.path);
  const manifest = path.join(folder, '.claude-plugin/plugin.json');
  if (type === 'path-not-found') return manifest;
  if (type === 'hook-load-failed') {
    const files = notices
      .find(/^Failed to load hooks (?:from (.*?) )?for (\S+): /)
      .flatMap(([, file = 'hooks/hooks.json', name]) => (name === plugin.name ? path.resolve(folder, file) : []));
    return files.length === 1 ? files[0] : undefined;
  }
  const server = /^MCP server (\S+) invalid/.exec(said)?.[1];
  return notices
    .find(/^Invalid MCP server config for (\S+) in (.*?\.json): /)
    .find(([, name, file]) => name === server && file?.startsWith(`${folder}/`))?.[2];
}
