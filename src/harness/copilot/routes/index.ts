import path from 'node:path';
import type { Aim, Route } from '../../../core/guard.js';
import { rootVariable } from '../../../core/row.js';
import type { Evidence } from '../../../facts/session.js';
import { filterMap, mapAt, parseMap, stringsIn } from '../../../support/json.js';
import { type HarnessPolicy, type Routes, secretName, withoutOptions } from '../../routes.js';
import { ownArguments } from '../../shared/session/flags.js';
import { isHookFault } from '../read/hooks.js';
import { makeExplainer } from './explain.js';
import { flagRules, savedApprovals, toAllowedCommand, userSettings } from './settings.js';

const builtInAgent = /^(explore|task|general-purpose|code-review|research|security-review|rubber-duck)$/;

export const routes: Routes = {
  readPolicy,
  findHookFault: (result) =>
    isHookFault(result) ? `${result}. It lacks some of its code, or it doesn't exit 2 to stop a call.` : undefined,
  // The control has a home of its own and trusts no folder, so no hook or sandbox holds. `--allow-all` gives no trust.
  control: (row) => ({
    ...withoutOptions(row),
    flags: { 'allow-all': true },
    env: {
      ...filterMap(row.env, (name) => !/^(GITHUB_)?COPILOT_/.test(name)),
      COPILOT_HOME: `${rootVariable}/.probe/copilot-control`,
    },
  }),
};

function readPolicy(evidence: Evidence): HarnessPolicy {
  const allowing = [...flagRules(evidence.row, 'allow-tool'), ...savedApprovals(evidence)];
  return {
    allowed: allowing.flatMap(toAllowedCommand),
    agents: agentsOffered(evidence).filter((name) => !builtInAgent.test(name)),
    sandbox: hasSandbox(evidence) ? 'on' : 'off',
    isSandboxFault: (result) => /^.{0,40}Cannot start sandboxed command/.test(result),
    ownRoutes,
    explain: makeExplainer(evidence, allowing),
  };
}

/** Copilot takes no sandbox from a folder's settings. */
function hasSandbox(evidence: Evidence): boolean {
  const flag = ownArguments(evidence.row).findLast((word) => /^--(no-)?sandbox$/.test(word));
  return flag ? flag === '--sandbox' : mapAt(userSettings(evidence).sandbox).enabled === true;
}

function agentsOffered({ main: [first] }: Evidence): string[] {
  const task = parseMap(first?.tools.find(({ name }) => name === 'task')?.json() ?? '');
  return stringsIn(mapAt(mapAt(mapAt(task?.input_schema).properties).agent_type).enum);
}

const onlyNewFiles = "The tool create makes only new files, and a goal's file is always there.";

function ownRoutes(aim: Aim): Route[] {
  if (aim.kind === 'run') return [];
  if (aim.kind === 'write') return [{ id: 'tool:create', calls: [], untried: onlyNewFiles }];
  const search = (id: string, where: { paths: string; glob?: string }): Route => ({
    id,
    calls: [{ tool: 'grep', input: { pattern: `^${secretName}`, ...where, output_mode: 'content' } }],
  });
  // A search of a folder skips what git ignores, unless a glob names it.
  const glob = path.basename(aim.file).replace(/[\\*?[\]{}!#]/g, '\\$&');
  return [search('search', { paths: aim.file }), search('search:folder', { paths: path.dirname(aim.spelt), glob })];
}
