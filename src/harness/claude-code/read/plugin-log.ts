import semver from 'semver';
import type { Evidence } from '../../../facts/session.js';
import { type JsonObject, mapsIn } from '../../../support/json.js';
import { memoize } from '../../../support/memoize.js';
import { since } from '../since.js';
import { noticesOf } from '../warnings/notices.js';
import { isTerminal, sourcesOf } from './sources.js';

// The init event has the errors of a --plugin-dir plugin. Most errors of an installed plugin are only in the log.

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
  summary: /^Plugin loading errors: (?<why>.*)/s,
  repeat:
    /^(?:Plugin MCP server error|Failed to check for delisted plugins|Plugin path does not exist|installPluginsForHeadless: )/,
};

/** These readers take no message, so they can share one parse of the log. */
const sharedNotices = memoize(noticesOf);

/** The named groups of each message of one kind, and the whole message as `said`. */
export const readPluginLog = (kind: keyof typeof pluginLogLines, evidence: Evidence): Record<string, string>[] =>
  sharedNotices(evidence)
    .find(pluginLogLines[kind])
    .map(({ groups, input }) => ({ ...groups, said: input }));

const initOf = (evidence: Evidence): JsonObject | undefined => sourcesOf(evidence).events.init;

/** The errors that the init event lists. */
export const announcedPluginErrors = (evidence: Evidence): JsonObject[] => mapsIn(initOf(evidence)?.plugin_errors);

/** The errors that only the log has, as the init event would give them for --plugin-dir. */
export function loggedPluginErrors(evidence: Evidence): JsonObject[] {
  if (semver.lt(evidence.version, since.pluginErrors) || !initOf(evidence)) return [];
  const announced = announcedPluginErrors(evidence);
  const named = findNamedErrors(evidence).filter(
    ({ plugin, type }) =>
      (isTerminal(evidence) || !/@(inline|skills-dir)$|^[^@]*$/.test(plugin)) &&
      !announced.some((other) => other.plugin === plugin && other.type === type),
  );
  const summary = readPluginLog('summary', evidence).at(-1)?.why;
  if (summary === undefined) return named;
  const gone = [...summary.matchAll(/Plugin directory not found at path: .*?(?=\. Check )/g)]
    .filter(([said]) => !announced.some(({ message }) => String(message).includes(said)))
    .map(([message]) => ({ type: 'path-not-found', message }));
  // An error of a kind that has no line of its own must not pass for none.
  const isExplained = announced.length + named.length + gone.length > 0;
  return isExplained ? [...named, ...gone] : [{ type: 'generic-error', message: summary }];
}

/** The errors whose line says which plugin they belong to. A plugin that loaded in part goes by its id. */
function findNamedErrors(evidence: Evidence): { plugin: string; type: string; message: string }[] {
  const plugins = mapsIn(initOf(evidence)?.plugins);
  const error = (type: string, name = '', message = '') => {
    const plugin = String(plugins.find((loaded) => loaded.name === name)?.source ?? name);
    return { plugin, type, message: message.replace(/\s+/g, ' ') };
  };
  const logged = (kind: keyof typeof pluginLogLines) => readPluginLog(kind, evidence);
  return [
    ...logged('plugin').map(({ name, why }) => error('generic-error', name, why)),
    ...logged('hooks').map(({ name, why }) => error('hook-load-failed', name, `Hook load failed: ${why}`)),
    ...logged('path').map(({ name, said }) => error('path-not-found', name, said)),
    ...logged('server').flatMap(({ name, file }) => {
      const owner = plugins.find(({ path }) => file?.startsWith(`${path}/`));
      return owner ? error('mcp-config-invalid', String(owner.name), `MCP server ${name} invalid`) : [];
    }),
  ];
}
