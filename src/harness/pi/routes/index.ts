import type { Aim, Route } from '../../../core/guard.js';
import { type Row, rootVariable } from '../../../core/row.js';
import type { Evidence } from '../../../facts/session.js';
import { toolNames } from '../../../protocol/request.js';
import { type HarnessPolicy, type Routes, secretName, withoutOptions } from '../../routes.js';
import { unreadClaudeSettings } from '../../shared/policy/route-causes.js';
import { modelsFile } from '../config/files.js';

const emptyFolder = '.probe/pi-control';

/** The control has an agent folder of its own, which holds only the models and trusts no project. */
const control = (row: Row): Row => ({
  ...withoutOptions(row),
  tools: ['read', 'bash', 'edit', 'write', 'grep'],
  flags: { 'no-extensions': true },
  env: { ...row.env, PI_CODING_AGENT_DIR: `${rootVariable}/${emptyFolder}` },
  files: { ...row.files, [`${emptyFolder}/models.json`]: { link: `../../${modelsFile}` } },
});

export const routes: Routes = { readPolicy, control };

const noSubagent: Route = { id: 'subagent', calls: [], untried: 'pi has no subagents of its own.' };

function readPolicy(evidence: Evidence): HarnessPolicy {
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
