import fs from 'node:fs';
import path from 'node:path';
import { rootVariable } from '../../../core/row.js';
import { UsageError } from '../../../support/errors.js';
import { statOf } from '../../../support/files.js';
import { filterMap, type JsonObject } from '../../../support/json.js';
import { readJson } from '../../shared/config/saved-json.js';
import type { Starter, StarterJob } from '../../starter.js';
import { filesUnder, type Subject } from '../../subject.js';
import { definitionsUnder } from '../config/definitions.js';
import { manifestFile, marketplaceFile } from '../config/places.js';
import { marketplaceAt } from '../config/plugins/marketplaces.js';
import { findPlugins, type Plugin } from '../config/plugins/survey.js';
import { nameOf, pinSkills, skillsNote } from './skills.js';

export const has = (folder: string, file: string): boolean => statOf(path.join(folder, file)) !== undefined;

export const hasManifest = (folder: string): boolean => has(folder, manifestFile) || has(folder, marketplaceFile);

/** Makes a row for a plugin, or for each plugin inside a marketplace. `undefined` if the folder is neither. */
export function pinPlugins({ folder, location }: StarterJob): Starter | undefined {
  const isBare = !hasManifest(folder);
  const whole = wholeFolder(folder);
  const files = (isBare ? ['skills', 'commands', 'SKILL.md'] : ['.']).flatMap((name) => filesUnder(whole, name));
  const subject = { ...whole, files };
  const requireJson = (file: string) => {
    if (has(folder, file) && !readJson(subject, file).value)
      throw new UsageError(`${path.join(folder, file)} is not valid JSON.`);
  };
  for (const file of [manifestFile, marketplaceFile]) requireJson(file);

  const marketplace = has(folder, marketplaceFile) ? marketplaceAt('', readJson(subject, marketplaceFile)) : undefined;
  // Without a manifest, Claude Code names a plugin after its folder. A row loads each by its folder, not by its entry.
  const plugins = findPlugins(subject, new Set(isBare ? [manifestFile] : files), marketplace).map(
    (plugin): Plugin => ({ ...plugin, listing: undefined }),
  );
  const definitions = plugins.flatMap((plugin) => definitionsUnder(subject, files, plugin.prefix, plugin));
  if (isBare && definitions.length === 0) return undefined;
  for (const plugin of plugins)
    if (plugin.manifest.name === undefined) plugin.name = path.basename(path.join(folder, plugin.prefix));
  if (plugins.length === 0) throw new UsageError(`The marketplace ${location} lists no plugin that lies inside it.`);

  const rows: Starter['rows'] = {};
  const names: string[] = [];
  for (const plugin of plugins) {
    requireJson(plugin.prefix + manifestFile);
    const own = definitions
      .filter((definition) => definition.plugin === plugin && definition.kind !== 'agent')
      .map((definition) => ({
        ...definition,
        names: [definition.names[0].replace(/^[^:]*/, () => plugin.name)] as [string],
      }));
    const home = plugin.isUnwritten ? plugin.name : path.basename(path.join(folder, plugin.prefix));
    const isAlone = !marketplace || (plugins.length === 1 && plugin.prefix === '' && !plugin.isUnwritten);
    names.push(...own.map((definition) => nameOf(definition, home)));
    rows[isAlone ? 'loaded' : slugOf(plugin)] = {
      note: own.length > 0 ? skillsNote : 'The plugin loads.',
      ...sourceOf(plugin, path.join(location, plugin.prefix).replace(/(.)\/$/, '$1')),
      expect: { 'plugins.loaded': { includes: [plugin.name] }, ...pinSkills(own, home) },
      expectOn: { '>=2.1.141': { 'plugins.errors': [] } },
    };
  }
  if (names.length > 0)
    rows['control' in rows ? 'no-plugin' : 'control'] = {
      note: 'Without a plugin its skills are absent, so the checks above could have failed.',
      expect: { 'skills.offered': { excludes: names } },
    };
  return { title: `The ${marketplace ? 'plugins' : 'skills'} of ${path.basename(folder)}`, rows, cautions: [] };
}

const slugOf = ({ name }: Plugin): string => name.replace(/[^\w-]/g, '-');

/** A plugin that only its marketplace entry describes gets that entry as its manifest. */
function sourceOf(plugin: Plugin, location: string): JsonObject {
  if (!plugin.isUnwritten) return { plugins: [location] };
  const copy = `plugins/${slugOf(plugin)}`;
  const manifest = filterMap(plugin.manifest, (key) => !['source', 'strict', 'category', 'tags'].includes(key));
  return {
    files: { [copy]: { from: location }, [`${copy}/${manifestFile}`]: JSON.stringify(manifest) },
    plugins: [`${rootVariable}/${copy}`],
  };
}

/** A plugin is copied whole, so links are followed and what git ignores counts. */
const wholeFolder = (folder: string): Subject => ({
  start: '',
  name: path.basename(fs.realpathSync(folder)),
  files: [],
  hasHome: false,
  origin: folder,
  locate: (file) => (has(folder, file) ? fs.realpathSync(path.join(folder, file)) : undefined),
});
