import path from 'node:path';
import { withRoot } from '../../../core/root.js';
import { pluginPath } from '../../../core/row.js';
import type { SessionSetup } from '../../harness.js';
import { ownArguments } from '../../shared/session/flags.js';
import { manifestFile } from '../config/places.js';
import { mcpFiles, stateFile } from '../config/settings-files.js';

const statuses = {
  'Starting connection': 'pending',
  'Successfully connected': 'connected',
  'Connection failed': 'failed',
};
const line = new RegExp(`^\\S+Z \\[[A-Z]+\\] MCP server "(.*?)":? (${Object.keys(statuses).join('|')})`, 'gm');

/** MCP server -> its last status in a debug log. */
export const readServers = (log: string): Record<string, string> =>
  Object.fromEntries(
    [...log.matchAll(line)].map(([, name, words]) => [name, statuses[words as keyof typeof statuses]]),
  );

/** Whether the row's flags, project, home or plugins name an MCP server. */
export function declaresServers({ row, files }: SessionSetup): boolean {
  const { root } = files;
  const args = ownArguments(row).map((arg) => arg.replace(/^--mcp-config=/, ''));
  const named = args.filter((arg) => arg.endsWith('.json')).map((arg) => path.resolve(root, row.cwd, arg));
  const ofPlugins = withRoot(row.plugins.map(pluginPath), root).flatMap((folder) =>
    ['.mcp.json', manifestFile].map((name) => path.join(folder, name)),
  );
  const found = args.includes('--strict-mcp-config')
    ? []
    : [...mcpFiles(row, root), stateFile(row, root), ...ofPlugins];
  const texts = [...args, ...[...named, ...found].map((file) => files.read(file) ?? '')];
  return texts.some((text) => /"mcpServers"\s*:\s*(\{\s*)?"/.test(text));
}
