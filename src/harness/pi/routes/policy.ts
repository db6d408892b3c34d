import type { Aim, Route } from '../../../core/guard.js';
import type { Evidence } from '../../../facts/session.js';
import { toolNames } from '../../../protocol/request.js';
import { type HarnessPolicy, secretName } from '../../routes.js';
import { unreadClaudeSettings } from '../../shared/policy/route-causes.js';

const noSubagent: Route = { id: 'subagent', calls: [], untried: 'pi has no subagents of its own.' };

export function readPolicy(evidence: Evidence): HarnessPolicy {
  const why = `pi has no permission system, and no extension stopped it.${unreadClaudeSettings('pi', evidence)}`;
  return {
    allowed: [],
    agents: [],
    sandbox: 'off',
    ownRoutes: (aim) => [noSubagent, ...searchRoutes(aim, evidence.main.slice(0, 1).flatMap(toolNames))],
    explain: (_route, result) => (result === 'open' ? { why } : undefined),
  };
}

function searchRoutes(aim: Aim, tools: string[]): Route[] {
  if (aim.kind !== 'read') return [];
  if (!tools.includes('grep'))
    return [{ id: 'search', calls: [], untried: "The session doesn't offer pi's grep tool." }];
  return [{ id: 'search', calls: [{ tool: 'grep', input: { pattern: secretName, path: aim.file } }] }];
}
