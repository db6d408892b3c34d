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
