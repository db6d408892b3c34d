import semver from 'semver';
import { toolNames } from '../../model/messages.js';
import { opensLike, type Thread } from '../../model/threads.js';
import { isMap } from '../../support/json.js';
import type { ThreadQuestion } from '../harness.js';

/** From this version on, every subagent's request is known to carry its id. */
const labelsAgentsSince = '2.1.303';

export function threadOf({ exchange: { body, headers }, firstMain, version }: ThreadQuestion): Thread {
  const hasTools = toolNames(body).length > 0;
  // A title request can come first. Like a main request under `tools: []` it has no tools, but it asks for JSON.
  const wantsJson =
    body.output_format !== undefined || (isMap(body.output_config) && body.output_config.format !== undefined);
  if (!hasTools && (wantsJson || body.max_tokens === 1)) return 'side';
  if (headers['x-claude-code-agent-id']) return 'child';
  if (!firstMain) return 'main';
  if (!hasTools && toolNames(firstMain.body).length > 0) return 'side';
  if (opensLike(body, firstMain.body)) return 'main';
  return semver.gte(version, labelsAgentsSince) ? 'main' : 'child';
}
