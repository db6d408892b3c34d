import path from 'node:path';
import type { Edit, KeyPath } from '../../../../core/edit.js';
import { isMap, type Json, type JsonObject, toList, unique } from '../../../../support/json.js';
import type { JsonFile } from '../../config/json-file.js';
import { type Listing, localPrefix } from '../../config/plugins/marketplaces.js';
import { isManifest, isUnder, pathKeys } from '../../config/plugins/survey.js';
import type { ClaudeSurvey } from '../../config/survey.js';

interface ValueChange {
  path: KeyPath;
  value: Json;
}

/** The edits for what Claude Code refused in a plugin's file. There are none unless every fault has one right mend. */
export function pluginFileMends(source: JsonFile, faults: KeyPath[], said: string, survey: ClaudeSurvey): Edit[] {
  const { file, value, plugin, isPart } = source;
  if (!value || !plugin || isPart) return [];
  if (!isManifest(source)) return file.endsWith('hooks.json') ? wrapEvents(file, value) : [];
  // Claude Code loads hooks/hooks.json without being told to.
  if (/Duplicate hooks file/.test(said) && toList(value.hooks ?? []).length === 1)
    return [{ file, kind: 'remove', path: ['hooks'] }];
  return changesTo(value, faults, plugin.prefix, survey).map((change) => ({ file, kind: 'set', ...change }));
}

/** Like `pluginFileMends`, for a marketplace's entry. */
export function entryMends(listing: Listing, faults: KeyPath[], survey: ClaudeSurvey): (Edit & ValueChange)[] {
  const { marketplace, index, entry } = listing;
  const prefix = localPrefix(survey, listing);
  if (prefix === undefined || marketplace.isInstalled) return [];
  const others = faults.filter(([key]) => key !== 'source');
  const changes = changesTo(entry, others, prefix, survey);
  if (others.length > 0 && changes.length === 0) return [];
  const source = `./${prefix.slice(marketplace.prefix.length, -1)}`;
  if (others.length < faults.length && entry.source !== source && survey.files.some((file) => isUnder(prefix, file)))
    changes.unshift({ path: ['source'], value: source });
  const { file } = marketplace.source;
  return changes.map(({ path: keys, value }) => ({ file, kind: 'set', path: ['plugins', index, ...keys], value }));
}

/** What the edits do, as advice. */
export function adviceFor(edits: Edit[]): string {
  const steps = edits.map((edit) => {
    if (edit.kind === 'move-key') return 'Put the events under the key "hooks".';
    return edit.kind === 'set'
      ? `Write ${JSON.stringify(edit.value)} under "${edit.path.findLast((key) => typeof key === 'string')}".`
      : 'Remove "hooks": hooks/hooks.json is loaded without it.';
  });
  return unique(steps).join(' ');
}

/** Events at the top of a hooks file belong under `hooks`. */
function wrapEvents(file: string, value: JsonObject): Edit[] {
  const events = Object.keys(value).filter((key) => /^[A-Z]/.test(key) && Array.isArray(value[key]));
  return 'hooks' in value
    ? []
    : events.map((event) => ({ file, kind: 'move-key', path: [event], to: ['hooks', event] }));
}

function changesTo(declared: JsonObject, faults: KeyPath[], prefix: string, { files }: ClaudeSurvey): ValueChange[] {
  const own = files.filter((file) => isUnder(prefix, file)).map((file) => `./${file.slice(prefix.length)}`);
  const changes = unique(faults.map(([key]) => String(key))).map((key) => changesToKey(key, declared[key], own));
  return changes.every(({ length }) => length > 0) ? changes.flat() : [];
}

/** `files` are the plugin's, each starting with `./`. */
function changesToKey(key: string, value: Json | undefined, files: string[]): ValueChange[] {
  if (key === 'author' && typeof value === 'string') {
    const [, name, email] = /^([^<>()]+?)(?: <([^<>\s]+@[^<>\s]+)>)?$/.exec(value.trim()) ?? [];
    return name ? [{ path: [key], value: { name, ...(email && { email }) } }] : [];
  }
  if (key === 'repository' && isMap(value) && typeof value.url === 'string' && !value.directory)
    return [{ path: [key], value: value.url }];
  if (!pathKeys.includes(key)) return [];
  const written = toList(value ?? []);
  const meant = written.map((item) => (typeof item === 'string' ? pathsMeant(key, item, files) : [item]));
  if (meant.some(({ length }) => length === 0)) return [];
  const isOneForOne = meant.every(({ length }) => length === 1);
  if (!isOneForOne) return [{ path: [key], value: unique(meant.flat()) }];
  return meant.flatMap(([item = ''], index) =>
    item === written[index] ? [] : { path: Array.isArray(value) ? [key, index] : [key], value: item },
  );
}

/** Spells a path as Claude Code takes it: with `./` first, and as files under `agents`. A dead path gives none. */
function pathsMeant(key: string, written: string, files: string[]): string[] {
  const inner = written.replace(/^(\.|\$\{CLAUDE_PLUGIN_ROOT\})(\/|$)/, '');
  const proper = `./${inner}`;
  const inFolder = files.filter((file) => file.startsWith(proper.replace(/\/?$/, '/')));
  if (key !== 'agents' || files.includes(proper)) return files.includes(proper) || inFolder.length > 0 ? [proper] : [];
  return inFolder.filter((file) => file.endsWith('.md') && !/^readme/i.test(path.posix.basename(file))).sort();
}
