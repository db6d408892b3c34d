import { type Warning, warning } from '../../core/codes.js';
import type { Row } from '../../core/row.js';
import type { Evidence } from '../../facts/session.js';
import type { CellFiles } from '../harness.js';
import { settingsFiles } from './settings-files.js';
import { sourcesOf } from './sources.js';

/** The files that `findIgnoredConfig` reads. */
export const configFiles = (row: Row, { root }: CellFiles): string[] => settingsFiles(row, root);

/** What Claude Code passed over in the user's configuration. */
export function findIgnoredConfig(evidence: Evidence): Warning[] {
  const { log, events } = sourcesOf(evidence);
  const failed = Object.keys(events.servers).filter((name) => events.servers[name] === 'failed');
  return [
    ...log.warnings,
    ...events.warnings,
    ...failed.map((name) => warning('mcp-failed', `The MCP server ${name} failed to start.`)),
  ];
}
