import type { Evidence } from '../../../facts/session.js';
import { withRegex } from '../../../support/regex.js';
import { hookFilesOf } from '../warnings/hook-files.js';
import { canRun } from '../warnings/hooks.js';
import { claudeTools } from '../warnings/tools.js';
import { hooksIn, type WrittenHook } from './hooks.js';

/**
 * Whether a hook of an event is meant for a name, such as a tool's. `undefined` if some hooks may be of a file that
 * wasn't recorded.
 */
export type HookLookup = (event: string, name: string) => boolean | undefined;

export function lookUpHooks(evidence: Evidence): HookLookup {
  const { taken } = hookFilesOf(evidence);
  const hooks = taken
    .flatMap((source) => (source.meant?.disableAllHooks === true ? [] : hooksIn(source)))
    .filter(canRun);
  const hasPlugins =
    evidence.launch.command.some((word) => word.startsWith('--plugin-dir')) ||
    taken.some(({ meant }) => meant?.enabledPlugins);
  return (event, name) => {
    const ofEvent = hooks.filter((hook) => hook.event.toLowerCase() === event.toLowerCase());
    if (ofEvent.some((hook) => fits(hook, name))) return true;
    return hasPlugins || ofEvent.length === 0 ? undefined : false;
  };
}

/** Under Claude Code's name for an event, a matcher takes Claude Code's names for tools too. */
function fits({ event, matcher }: WrittenHook, tool: string): boolean {
  if (typeof matcher !== 'string') return true;
  const isClaudes = /^[A-Z]/.test(event);
  if (isClaudes && (matcher === '' || matcher === '*')) return true;
  const aliases = isClaudes ? Object.keys(claudeTools).filter((name) => claudeTools[name] === tool) : [];
  try {
    return withRegex(`^(?:${matcher})$`, '', (regex) => [tool, ...aliases].some((name) => regex.test(name)));
  } catch {
    // Copilot skips a hook whose matcher is no regex.
    return false;
  }
}
