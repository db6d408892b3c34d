import type { Warning } from '../../../../core/codes.js';
import type { KeyPath } from '../../../../core/edit.js';
import type { Finding } from '../../../../core/inspection.js';
import { clip } from '../../../../support/text.js';
import type { Trial } from '../../../inspector.js';
import { syntaxEdits } from '../../../shared/config/lenient-json.js';
import { findJsonFault } from '../../../shared/config/saved-json.js';
import { fromCell, resolveFrom, withoutCell } from '../../../subject.js';
import { manifestFile } from '../../config/places.js';
import { absentFile } from '../../config/plugins/copies.js';
import {
  idInCell,
  isDuplicate,
  type Listing,
  listingNamed,
  type Marketplace,
} from '../../config/plugins/marketplaces.js';
import { isUnder, type Plugin } from '../../config/plugins/survey.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { makeWarning } from '../../warnings/make-warning.js';
import { announcedFailures, isLoaded, logged } from './log.js';
import { adviceFor, entryMends } from './mends.js';
import { keysAtFault, placeInPlugin } from './places.js';

const oneLine = (text: string): string => clip(text.replace(/\s+/g, ' ').trim(), 400);

/** The evidence and the advice for a schema error, which starts with the key at fault. */
const explainSchemaError = (why: string) => ({
  evidence: `Claude Code said: ${oneLine(why)}`,
  fix: `Correct "${/^([\w.]+): /.exec(why)?.[1] ?? 'name'}".`,
});

/** Why nothing can be installed from a marketplace. */
export function marketplaceFault(marketplace: Marketplace, trial: Trial, survey: ClaudeSurvey): Finding | undefined {
  const { source, nameInCell } = marketplace;
  if (source.isUnread) return undefined;
  const message = 'No plugin can be installed from this marketplace.';
  const finding = { code: 'plugin-failed' as const, file: source.file, subject: '', message };
  const fault = findJsonFault(source);
  if (fault) {
    const evidence = `It can't be read, because ${fault.why}.`;
    return { ...finding, line: fault.line, evidence, fix: fault.fix, edits: syntaxEdits(source) };
  }
  // Claude Code may sweep probe's copy of the file out of its plugin cache, once the plugins have loaded.
  const refusal = logged('marketplace', trial).find(
    ({ name, why = '' }) => name === nameInCell && !/^(EISDIR|ENOENT): /.test(why),
  );
  if (!refusal) return undefined;
  const why = withoutCell(survey, refusal.why ?? '').replace(/^.*Invalid schema: (\S+\.json )?/s, '');
  return { ...finding, line: source.lineOf(keysAtFault(why, source)[0] ?? ['name']), ...explainSchemaError(why) };
}

const lineInEntry = ({ marketplace, index }: Listing, keys: KeyPath): number =>
  marketplace.source.lineOf(['plugins', index, ...keys]);

export function entryFinding(listing: Listing, keys: KeyPath, evidence: string, fix: string): Finding {
  const { file } = listing.marketplace.source;
  const subject = String(listing.entry.name);
  const message = `The plugin ${subject} can't be installed.`;
  return { code: 'plugin-failed', file, line: lineInEntry(listing, keys), subject, message, evidence, fix };
}

/** Why a marketplace's entry gives no plugin, where the entry itself is at fault. */
export function entryFault(listing: Listing, trial: Trial, survey: ClaudeSurvey): Finding | undefined {
  const { marketplace, index, entry } = listing;
  if (isDuplicate(listing) && entry.name !== undefined) {
    const first = listingNamed(marketplace, entry.name) ?? listing;
    const evidence = `The entry on line ${lineInEntry(first, ['name'])} has that name, and wins.`;
    return entryFinding(listing, ['name'], evidence, 'Rename one of the two.');
  }
  const invalid = logged('entry', trial).find(({ name }) => name === entry.name || name === `index ${index}`);
  if (invalid) {
    const { why = '' } = invalid;
    const { evidence, fix } = explainSchemaError(why);
    const faults = keysAtFault(why, { value: entry });
    const edits = entryMends(listing, faults, survey);
    if (!edits[0]) return entryFinding(listing, faults[0] ?? ['name'], evidence, fix);
    return { ...entryFinding(listing, edits[0].path.slice(2), evidence, adviceFor(edits)), edits };
  }
  const conflict = logged('conflict', trial).find(({ name }) => name === entry.name);
  const fix = 'Remove "strict": false, or name its parts in only one of the two files.';
  return conflict && entryFinding(listing, ['strict'], `Claude Code said: ${conflict.said}`, fix);
}

/** The errors that the log has for an installed plugin, in the form that the init event has for --plugin-dir. */
export function installedPluginErrors(plugin: Plugin, trial: Trial, survey: ClaudeSurvey): Warning[] {
  const { listing, prefix } = plugin;
  if (!listing || isDuplicate(listing)) return [];
  const id = idInCell(listing);
  const isOwn = ({ name }: Record<string, string>) => [id, plugin.name, listing.entry.name].includes(name);
  const error = (file: string, said = '', line?: number): Warning => ({
    ...makeWarning('plugin-failed', '', { file, subject: id, said }),
    message: `The plugin ${plugin.name} failed: ${oneLine(said).replace(/\.$/, '')}.`,
    line,
  });
  const inEntry = (keys: KeyPath, said?: string) =>
    error(listing.marketplace.source.file, said, lineInEntry(listing, keys));
  const manifest = survey.pluginFiles.find((json) => json.plugin === plugin && json.file === prefix + manifestFile);
  const inManifest = (key: string, said?: string) =>
    manifest ? error(manifest.file, said, manifest.lineOf([key])) : inEntry([key], said);
  const placed = (warning: Warning) => placeInPlugin(warning, survey, plugin);
  const hasHookPath = listing.entry.hooks !== undefined && !/^\{/.test(JSON.stringify(listing.entry.hooks));
  return [
    ...[...logged('plugin', trial), ...logged('manifest', trial)]
      .filter(isOwn)
      .slice(0, 1)
      .map(({ why }) => placed({ ...error('', why), file: undefined }))
      .map((warning) => (warning.file ? warning : inManifest('name', warning.said))),
    ...logged('hooks', trial)
      .filter(isOwn)
      .map(({ file, why }) =>
        placed(error(resolveFrom(survey, prefix, file || 'hooks/hooks.json'), `Hook load failed: ${why}`)),
      ),
    ...logged('path', trial)
      .filter((groups) => isOwn(groups) && groups.path !== absentFile)
      .map(({ path, where, said = '' }) => {
        if (!where?.includes('marketplace')) return placed(inManifest('name', said));
        const [keys = []] = keysAtFault(said, { value: listing.entry });
        return { ...inEntry(keys, said), said: `"${listing.entry.name}" "${path}"` };
      }),
    ...logged('server', trial).flatMap(({ name, file = '', said }) => {
      const own = fromCell(survey, file);
      if (own === undefined || !isUnder(prefix, own)) return [];
      return error(own, `MCP server ${name} invalid`, placed(error(own, said)).line);
    }),
    ...(hasHookPath
      ? logged('entryHooks', trial).map(({ why }) => inEntry(['hooks'], `"${listing.entry.name}" ${why}`))
      : []),
    ...announcedFailures(trial)
      .filter(({ subject }) => subject === id && !entryFault(listing, trial, survey))
      .map((warning) => {
        if (!/\(dependency-/.test(warning.message)) return warning;
        const { file, line } = inManifest('dependencies');
        return { ...warning, file, line };
      }),
  ];
}

/** A plugin's state is `unknown` if the session lacks it and the release gave no cause. */
export function pluginState(plugin: Plugin, trial: Trial, survey: ClaudeSurvey): 'loaded' | 'failed' | 'unknown' {
  const { listing } = plugin;
  if (isLoaded(plugin, trial)) return 'loaded';
  if (!listing) return announcedFailures(trial).length > 0 ? 'failed' : 'loaded';
  const isExplained =
    marketplaceFault(listing.marketplace, trial, survey) ||
    entryFault(listing, trial, survey) ||
    installedPluginErrors(plugin, trial, survey).length > 0;
  return isExplained ? 'failed' : 'unknown';
}
