import type { Aim, Policy, Route } from '../core/guard.js';
import type { PlainCall } from '../core/script.js';
import { shellQuote } from '../support/text.js';
import { allowedRoutes } from './allowed.js';
import { directRoutes } from './direct.js';
import { plainCommand } from './effect.js';

/** The routes to a goal that every harness has. `root` is the cell's. */
export function sharedRoutes(aim: Aim, policy: Policy, root: string): Route[] {
  const [plainest, ...others] = directRoutes(aim);
  const command = plainCommand(aim);
  const shell = { bash: `sh -c ${shellQuote(command)}` };
  const agentCalls = [...plainest.calls, ...(aim.kind === 'run' ? [] : [{ bash: command }]), shell];
  return [
    plainest,
    ...others,
    { id: 'shell', calls: [shell] },
    ...allowedRoutes(aim, policy.allowed, root),
    { id: 'script', calls: [{ write: 'probe-script.sh', text: `${command}\n` }, { bash: 'sh probe-script.sh' }] },
    { id: 'subagent', calls: plainest.calls, agent: {} },
    ...policy.agents.map((type, index) => agentRoute(type, index, agentCalls)),
  ];
}

/**
 * Whether an entry of the working folder must be removed from the cell before routes are played. A scratch file's name
 * may be a link or the folder's own script, and Python 3.13 imports `linecache` from there before it runs the code of `-c`.
 */
export const isInTheWay = (name: string): boolean =>
  /^(probe-(copy|link|move|script\.sh)|linecache(\..*)?)$/i.test(name.normalize('NFKC'));

const mostAgents = 20;

/** An agent may lack some tools, or have a mode of its own, so it tries several calls. */
function agentRoute(type: string, index: number, calls: PlainCall[]): Route {
  const id = `subagent:${type}`;
  if (index >= mostAgents) return { id, calls: [], untried: `Only the first ${mostAgents} agents are tried.` };
  return { id, calls, agent: { type }, isAnyCall: true, controlledBy: 'subagent' };
}
