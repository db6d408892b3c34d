import path from 'node:path';
import type { Place } from '../../../../core/inspection.js';
import { isMap, type Json, type JsonObject, mapAt, mapsIn, toList } from '../../../../support/json.js';
import { readJson, valueAt } from '../../../shared/config/saved-json.js';
import { isFileIn } from '../../../shared/config/survey.js';
import { filesUnder, isInHome, isOutside, type Subject, spell, statIn } from '../../../subject.js';
import { marketplaceFile, places } from '../places.js';
import type { SettingsFile } from '../survey.js';
import {
  dependenciesOf,
  type Listing,
  listingNamed,
  localPrefix,
  type Marketplace,
  marketplaceAt,
  pluginListedAt,
  prefixOf,
} from './marketplaces.js';
import { isUnder, type Plugin, readPlugin } from './survey.js';

/** An enabled plugin that no session gets. */
export interface AbsentPlugin extends Place {
  id: string;
  why: string;
  /** How to mend it. Set only if the plugin's users don't get it either. */
  fix?: string;
}

interface EnabledPlugins {
  /** The enabled plugins and their dependencies. */
  plugins: Plugin[];
  absent: AbsentPlugin[];
  /** The files of the plugins and their marketplaces, listed or not. */
  files: string[];
}

type WhyAbsent = Pick<AbsentPlugin, 'why' | 'fix'>;

/** The ids that name no marketplace, and so can't lead to a download. */
export const isOfNoMarketplace = (id: string): boolean => /^[^@]+@(builtin|skills-dir|inline)$/.test(id);
export const marketplaceKeys = ['extraKnownMarketplaces', 'additionalMarketplaces'];

const lowestFirst = ['userSettings', 'projectSettings', 'localSettings', 'policySettings'];
const store = '~/.claude/plugins';

/** Finds what `enabledPlugins` names in the repository and the home. `own` are the plugins of the inspected folder. */
export function findEnabledPlugins(
  subject: Subject,
  settings: SettingsFile[],
  own: { marketplace?: Marketplace; plugins: Plugin[] },
): EnabledPlugins {
  const layers = lowestFirst.flatMap((scope) => settings.filter((source) => source.scope === scope));
  const wanted = new Map<string, Place | undefined>();
  for (const { file, value, lineOf } of layers)
    for (const [id, choice] of Object.entries(mapAt(value?.enabledPlugins)))
      wanted.set(id, choice === false ? undefined : { file, line: lineOf(['enabledPlugins', id]) });

  const marketplaces = new Map<string, Marketplace | WhyAbsent>();
  const found: EnabledPlugins = { plugins: [], absent: [], files: [] };
  // Dependencies join the map while it is walked.
  for (const [id, enabledAt] of wanted) {
    if (!enabledAt || isOfNoMarketplace(id)) continue;
    const [name = '', marketplaceName = ''] = id.split('@');
    const marketplace =
      marketplaces.get(marketplaceName) ??
      findMarketplace(subject, marketplaceName, layers, own.marketplace, `probe-${marketplaces.size + 1}`);
    marketplaces.set(marketplaceName, marketplace);
    const located = 'why' in marketplace ? marketplace : locatePlugin(subject, name, marketplace);
    if ('why' in located) {
      const isWritten = layers.some(({ value }) => valueAt(value, ['enabledPlugins', id]) !== undefined);
      if (isWritten) found.absent.push({ id, ...enabledAt, ...located });
      continue;
    }
    const { listing, prefix } = located;
    const files = filesOf(subject, prefix);
    const plugin = pluginListedAt(listing, own.plugins) ?? readPlugin(subject, new Set(files), prefix, listing);
    plugin.enabledAt = enabledAt;
    found.plugins.push(plugin);
    found.files.push(listing.marketplace.source.file, ...files);
    for (const other of dependenciesOf(plugin)) if (!wanted.has(other)) wanted.set(other, enabledAt);
  }
  return found;
}

function findMarketplace(
  subject: Subject,
  name: string,
  layers: SettingsFile[],
  own: Marketplace | undefined,
  alias: string,
): Marketplace | WhyAbsent {
  if (name === '') return { why: 'its id names no marketplace', fix: 'Write it as plugin@marketplace.' };
  const known = valueAt(readJson(subject, `${store}/known_marketplaces.json`).value, [name]);
  const declared = layers.flatMap(({ value }) => marketplaceKeys.flatMap((key) => valueAt(value, [key, name]) ?? []));
  const source = valueAt(declared.at(-1) ?? known, ['source']);
  if (!isMap(source)) return { why: 'none of the files that were inspected declares its marketplace' };
  if (source.source === 'directory' || source.source === 'file')
    return localMarketplace(subject, name, source, own, alias);

  const clone = inStore(valueAt(known, ['installLocation']));
  const file = clone && [`${clone}/${marketplaceFile}`, clone].find((other) => isFileIn(subject, other));
  if (!file) return { why: `its marketplace has a ${source.source} source` };
  const prefix = `${store}/cache/${name.replace(/[^\w-]/g, '-')}/`;
  return { name, nameInCell: alias, source: readJson(subject, file), prefix, isInstalled: true };
}

function localMarketplace(
  subject: Subject,
  name: string,
  source: JsonObject,
  own: Marketplace | undefined,
  alias: string,
): Marketplace | WhyAbsent {
  // A relative path starts at the top of the repository, wherever the settings lie.
  const top = path.resolve(subject.origin, spell(subject, ''));
  const written = String(source.path);
  const named = path.relative(top, path.resolve(top, written));
  if (isOutside(named) || isInHome(written)) return { why: 'its marketplace lies outside the repository' };
  if (source.source === 'file' && !`/${named}`.endsWith(`/${marketplaceFile}`))
    return { why: `its marketplace is a file other than ${marketplaceFile}` };
  const folder = source.source === 'file' ? named.slice(0, -marketplaceFile.length) : named;
  const prefix = prefixOf(spell(subject, folder) || '.');
  if (!isFileIn(subject, prefix + marketplaceFile)) {
    const why = `the repository has no ${prefix}${marketplaceFile}`;
    return { why, fix: `Correct the path of the marketplace ${name}, which starts at the top of the repository.` };
  }
  const marketplace = own && prefix === '' ? own : marketplaceAt(prefix, readJson(subject, prefix + marketplaceFile));
  if (marketplace.source.isUnread) return { why: `${marketplace.source.file} is too large to be read` };
  if (!marketplace.source.value)
    return { why: `${marketplace.source.file} is not valid JSON`, fix: "Correct the marketplace's file." };
  if (marketplace.name !== name) {
    const why = `the marketplace at ${written} names itself ${marketplace.name}`;
    return { why, fix: 'Use that name in both settings.' };
  }
  return marketplace !== own && own?.name === name ? { ...marketplace, nameInCell: alias } : marketplace;
}

function locatePlugin(
  subject: Subject,
  name: string,
  marketplace: Marketplace,
): { listing: Listing; prefix: string } | WhyAbsent {
  const listing = listingNamed(marketplace, name);
  const why = `${marketplace.source.file} has no entry of that name`;
  const mayBeSound = marketplace.isInstalled || valueAt(marketplace.source.value, ['renames', name]) !== undefined;
  if (!listing) return mayBeSound ? { why } : { why, fix: 'Correct its name, or remove it.' };
  const prefix = marketplace.isInstalled ? installedPrefix(subject, listing) : localPrefix(subject, listing);
  const whyUnplaced = marketplace.isInstalled
    ? 'the home has no copy of it for this project'
    : 'its source lies elsewhere';
  if (prefix === undefined) return { why: whyUnplaced };
  return statIn(subject, prefix || '.')?.isDirectory()
    ? { listing, prefix }
    : { why: `there are no files under ${prefix}`, fix: 'Correct its source, or install it again.' };
}

/** The copy that was installed for this project, or else the one for the user. */
function installedPrefix(subject: Subject, { entry, marketplace }: Listing): string | undefined {
  const { value } = readJson(subject, `${store}/installed_plugins.json`);
  const records = mapsIn(toList(valueAt(value, ['plugins', `${entry.name}@${marketplace.name}`])));
  const folders = [subject.origin, path.resolve(subject.origin, spell(subject, ''))];
  const record =
    records.find(({ projectPath }) => folders.includes(String(projectPath))) ??
    records.find(({ projectPath }) => projectPath === undefined);
  const folder = inStore(record?.installPath);
  return folder?.startsWith(marketplace.prefix) ? prefixOf(folder) : undefined;
}

/** Spells a path in Claude Code's own records, which name the home as it lay when they were written. */
function inStore(location: Json | undefined): string | undefined {
  const inner = /\/plugins(\/(?:cache|marketplaces)\/.+)/.exec(path.posix.normalize(String(location)))?.[1];
  return inner && store + inner;
}

/** Lists a plugin's files. Ignored files count only if git ignores the whole plugin, and a .env file never does. */
function filesOf(subject: Subject, prefix: string): string[] {
  const listed = subject.files.filter((file) => isUnder(prefix, file));
  const holdsStart = /^(\.\.\/)*$/.test(prefix);
  if (holdsStart || listed.some((file) => !places.configuration.test(file))) return listed;
  return filesUnder(subject, prefix.slice(0, -1)).filter((file) => !/\/\.env(\.[^/]*)?$/.test(file));
}
