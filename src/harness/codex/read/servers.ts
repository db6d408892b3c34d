import { isDeepStrictEqual } from 'node:util';
import type { Evidence } from '../../../facts/session.js';
import { toolNames } from '../../../protocol/request.js';
import { type JsonObject, mapAt } from '../../../support/json.js';
import type { Trial } from '../../inspector.js';
import { shareableServer } from '../../shared/config/declared-programs.js';
import type { CodexSurvey } from '../config/survey.js';
import { mcpName } from './calls.js';

/** Whether a request names a server or its tools. `undefined` where a tool search hides which servers started. */
export function namesServer({ main }: Evidence, server: string): boolean | undefined {
  const namespace = new RegExp(`${mcpName({ server }).replace(/__$/, '')}(__|\\b)`);
  const sent = main.flatMap((request) => [
    ...request.system,
    ...request.tools.flatMap((tool) => (tool.name === 'exec' ? tool.texts() : tool.name)),
  ]);
  if (sent.some((text) => namespace.test(text))) return true;
  return main.some((request) => toolNames(request).includes('tool_search')) ? undefined : false;
}

/** A server that no request names has `failed` only if it is a local command that needs nothing which a cell lacks. */
export function serverState(
  { configs }: CodexSurvey,
  { evidence }: Trial,
  name: string,
): 'named' | 'failed' | 'unknown' {
  const isNamed = namesServer(evidence, name);
  if (isNamed) return 'named';
  const entries = configs.flatMap(({ file, value }) => {
    const entry = mapAt(value?.mcp_servers)[name];
    return entry ? { file, server: mapAt(entry) } : [];
  });
  const canStart = entries.length > 0 && entries.every(({ file, server }) => isSelfContained(server, file));
  return isNamed === false && canStart ? 'failed' : 'unknown';
}

const isSelfContained = (server: JsonObject, file: string): boolean =>
  !server.url &&
  !server.env_vars &&
  !/(^|\/)(npx|uvx|bunx|pnpx|pipx|docker)$/.test(String(server.command)) &&
  isDeepStrictEqual(server, shareableServer(file, server));
