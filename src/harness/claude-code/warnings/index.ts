import type { Warning } from '../../../core/codes.js';
import type { Evidence } from '../../../facts/session.js';
import { mapsIn } from '../../../support/json.js';
import { layersOf } from '../config/settings-layers.js';
import { announcedPluginErrors, loggedPluginErrors } from '../read/plugin-log.js';
import { sourcesOf } from '../read/sources.js';
import { findFailedCommands } from './commands.js';
import { findBadDefinitions } from './definitions.js';
import { findMcpFailures } from './mcp.js';
import { findOverriddenModel } from './model.js';
import { noticesOf } from './notices.js';
import { findOtherComplaints } from './others.js';
import { findPluginFailures, takeRepeats } from './plugins.js';
import { findIneffectiveRules, findInvalidManaged, findInvalidSettings, findOrphanedPlugins } from './settings.js';
import { findUntrusted } from './trust.js';

/** What Claude Code passed over in the user's configuration. */
export function findIgnoredConfig(evidence: Evidence): Warning[] {
  const notices = noticesOf(evidence);
  const { init, all: events } = sourcesOf(evidence).events;
  const loggedErrors = loggedPluginErrors(evidence);
  const pluginErrors = [...announcedPluginErrors(evidence), ...loggedErrors];
  const plugins = [...mapsIn(init?.plugins).map(({ source }) => source), ...pluginErrors.map(({ plugin }) => plugin)];

  const invalid = [...findInvalidSettings(notices), ...findInvalidManaged(notices)];
  const layers = layersOf(evidence, invalid);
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
