import path from 'node:path';
import type { Warning } from '../../../core/codes.js';
import { type JsonObject, mapsIn } from '../../../support/json.js';
import { escapeRegex } from '../../../support/text.js';
import { manifestFile } from '../config/places.js';
import { pluginLogLines } from '../read/plugin-log.js';
import { makeWarning } from './make-warning.js';
import { firstLine, type Notices } from './notices.js';

/** Takes the lines that repeat in other words what these errors say. */
export function takeRepeats(notices: Notices, errors: JsonObject[], hasLogged: boolean): void {
  if (errors.length === 0) return;
  const { plugin, manifest, hooks, path: missing, server, repeat } = pluginLogLines;
  const quoting = errors.map(({ message }) => new RegExp(escapeRegex(firstLine(String(message)) || '\0')));
  const hasInline = errors.some((error) => /@inline$|^inline\[/.test(String(error.plugin)));
  const ownLines = hasInline || hasLogged ? [plugin, manifest, hooks, missing, server] : [];
  for (const pattern of [...quoting, repeat, ...ownLines]) notices.take(pattern);
}

export function findPluginFailures(notices: Notices, errors: JsonObject[], init: JsonObject | undefined): Warning[] {
  const plugins = mapsIn(init?.plugins);
  return errors.map(({ plugin, type, message }) => {
    const said = String(message);
    // An error calls a --plugin-dir plugin after its folder, although its id comes from its manifest.
    const loaded =
      plugins.find(({ source }) => source === plugin) ??
      plugins.find(({ path: folder }) => `${path.basename(String(folder))}@inline` === plugin);
    const file = manifestIn(said) ?? (loaded && fileAtFault(String(type), said, loaded, notices));
    const warning = makeWarning('plugin-failed', '', { file, subject: String(loaded?.source ?? plugin ?? ''), said });
    const which = plugin === undefined ? 'A plugin' : `The plugin ${plugin}`;
    return { ...warning, message: `${which} failed (${type}): ${said.replace(/\.$/, '')}.` };
  });
}

const manifestIn = (said: string): string | undefined => /\bmanifest file at (\/.*?\.json)\b/.exec(said)?.[1];

/** The file behind an error of a plugin that loaded in part. The log tells which of several it is. */
function fileAtFault(type: string, said: string, plugin: JsonObject, notices: Notices): string | undefined {
  const folder = String(plugin.path);
  const manifest = path.join(folder, manifestFile);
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
