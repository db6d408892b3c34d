import path from 'node:path';
import { indexedMaps, isMap, type Json, type JsonObject, toList, unique } from '../../../../support/json.js';
import { valueAt } from '../../../shared/config/saved-json.js';
import { isOutside, resolveFrom, type Start } from '../../../subject.js';
import type { JsonFile } from '../json-file.js';
import type { Plugin } from './survey.js';

export interface Marketplace {
  /** The name after the `@` in its plugins' ids. */
  name: string;
  /** The name in a cell. It differs where the real name is taken, or is reserved for the real source. */
  nameInCell: string;
  source: JsonFile;
  /** The folder that its plugins lie under. */
  prefix: string;
  /** Whether the marketplace is remote, so that its plugins are the copies that are installed in the home. */
  isInstalled: boolean;
}

/** A plugin's entry in a marketplace. */
export interface Listing {
  marketplace: Marketplace;
  index: number;
  entry: JsonObject;
}

export function marketplaceAt(prefix: string, source: JsonFile): Marketplace {
  const written = source.value?.name;
  const name = typeof written === 'string' && written !== '' ? written : 'unnamed';
  return { name, nameInCell: name, source, prefix, isInstalled: false };
}

export const listingsIn = (marketplace: Marketplace): Listing[] =>
  indexedMaps(marketplace.source.value?.plugins).map(({ index, entry }) => ({ marketplace, index, entry }));

/** Finds the entry that a name stands for, which is the first with that name. */
export const listingNamed = (marketplace: Marketplace, name: Json | undefined): Listing | undefined =>
  listingsIn(marketplace).find(({ entry }) => entry.name === name);

export const isDuplicate = ({ marketplace, index, entry }: Listing): boolean =>
  listingNamed(marketplace, entry.name)?.index !== index;

export const idOf = ({ entry, marketplace }: Listing): string => `${entry.name}@${marketplace.name}`;
export const idInCell = ({ entry, marketplace }: Listing): string => `${entry.name}@${marketplace.nameInCell}`;

export const prefixOf = (folder: string): string => (folder === '.' ? '' : `${folder.replace(/\/$/, '')}/`);

/** The prefix of an entry that lies inside its marketplace. */
export function localPrefix(where: Start, { entry: { source }, marketplace }: Listing): string | undefined {
  if (typeof source !== 'string') return undefined;
  const { metadata } = marketplace.source.value ?? {};
  const base = isMap(metadata) && !source.startsWith('.') ? String(metadata.pluginRoot ?? '') : '';
  const inner = path.posix.join('.', base, source);
  return isOutside(inner) ? undefined : prefixOf(resolveFrom(where, marketplace.prefix || '.', `./${inner}`));
}

/** The id that an item of `dependencies` names. A bare name is a sibling's. */
export function dependencyId(item: Json, { listing }: Plugin): string {
  const [name = '', written] = String(isMap(item) ? item.name : item).split('@');
  const named = isMap(item) ? item.marketplace : written?.startsWith('^') ? undefined : written;
  const marketplace = named ?? listing?.marketplace.name;
  return marketplace === undefined ? name : `${name}@${marketplace}`;
}

/** The items that a plugin's manifest and its marketplace's entry give under a key. */
export const declaredUnder = ({ manifest, listing }: Plugin, ...keys: string[]): Json[] =>
  [manifest, listing?.entry].flatMap((declared) => toList(valueAt(declared, keys) ?? []));

export const dependenciesOf = (plugin: Plugin): string[] =>
  unique(declaredUnder(plugin, 'dependencies').map((item) => dependencyId(item, plugin)));

export const pluginListedAt = ({ marketplace, index }: Listing, plugins: Plugin[]): Plugin | undefined =>
  plugins.find(({ listing }) => listing?.marketplace === marketplace && listing.index === index);

export const pluginWithId = (id: string, plugins: Plugin[]): Plugin | undefined =>
  plugins.find(({ listing }) => listing && idOf(listing) === id);

/** The plugins, and those among `all` that an install brings with them. */
export function withDependencies(plugins: Plugin[], all: Plugin[]): Plugin[] {
  const found = new Set(plugins);
  for (const plugin of found)
    for (const id of dependenciesOf(plugin)) {
      const siblings = all.filter(({ listing }) => listing?.marketplace === plugin.listing?.marketplace);
      found.add(pluginWithId(id, [...siblings, ...all.filter(({ enabledAt }) => enabledAt)]) ?? plugin);
    }
  return [...found];
}

/** Whether a dependency names a sibling that its marketplace doesn't list. */
export function isUnlisted(id: string, { listing }: Plugin): boolean {
  if (!listing || listing.marketplace.isInstalled || !id.endsWith(`@${listing.marketplace.name}`)) return false;
  return !listingNamed(listing.marketplace, id.slice(0, id.lastIndexOf('@')));
}
