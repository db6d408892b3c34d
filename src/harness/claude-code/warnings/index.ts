import type { Warning } from '../../../core/codes.js';
import type { Row } from '../../../core/row.js';
import type { Evidence } from '../../../facts/session.js';
import { isInside } from '../../../support/files.js';
import { mapsIn } from '../../../support/json.js';
import type { CellFiles } from '../../harness.js';
import { settingsFiles } from '../config/settings-files.js';
import { flagFile, layersOf } from '../config/settings-layers.js';
import { announcedPluginErrors, loggedPluginErrors } from '../read/plugin-log.js';
import { sourcesOf } from '../read/sources.js';
import { findFailedCommands } from './commands.js';
import { findBadDefinitions } from './definitions.js';
import { findInvalidManaged } from './managed.js';
import { findMcpFailures, mcpFiles } from './mcp.js';
import { findOverriddenModel } from './model.js';
import { noticesOf } from './notices.js';
import { findOtherComplaints } from './others.js';
import { findPluginFailures, takeRepeats } from './plugins.js';
import { findIneffectiveRules, findInvalidSettings, findOrphanedPlugins } from './settings.js';
import { findUntrusted } from './trust.js';

/** The files that `findIgnoredConfig` reads. */
export function configFiles(row: Row, { root }: CellFiles): string[] {
  const named = flagFile(row, root);
  return [...settingsFiles(row, root), ...mcpFiles(row, root), ...(named && isInside(root, named) ? [named] : [])];
}

/** What Claude Code passed over in the user's configuration. */
export function findIgnoredConfig(evidence: Evidence): Warning[] {
  const notices = noticesOf(evidence);
  const { init, all: events } = sourcesOf(evidence).events;
  const loggedErrors = loggedPluginErrors(evidence);
  const pluginErrors = [...announcedPluginErrors(evidence), ...loggedErrors];
  const plugins = [...mapsIn(init?.plugins).map(({ source }) => source), ...pluginErrors.map(({ plugin }) => plugin)];

  const invalid = [...findInvalidSettings(notices), ...findInvalidManaged(notices)];
  const dropped = invalid.filter(({ code }) => code === 'settings-dropped').map(({ file }) => file);
  const layers = layersOf(evidence).filter(({ file }) => !dropped.includes(file));
  const coded = [
    ...invalid,
    ...findOrphanedPlugins(notices, layers, plugins.map(String)),
    ...findUntrusted(notices, evidence),
    ...findIneffectiveRules(notices, layers),
    ...findOverriddenModel(evidence, layers),
    ...findBadDefinitions(notices),
    ...findPluginFailures(notices, pluginErrors, init),
    ...findMcpFailures(notices, evidence, init),
    ...findFailedCommands(evidence, events),
  ];
  takeRepeats(notices, pluginErrors, loggedErrors.length > 0);
  return [...coded, ...findOtherComplaints(notices, evidence.root)];
}
