import path from 'node:path';
import type { Evidence } from '../../facts/session.js';
import { isInside } from '../../support/files.js';
import { withRegex } from '../../support/regex.js';
import { hooksIn, type WrittenHook } from './config/hooks.js';
import { copilotHome } from './files.js';
import { recordedJson } from './warnings/files.js';
import { claudeTools } from './warnings/tools.js';

/** Whether a hook of an event is meant for a tool. `undefined` if some hooks may be of a file that wasn't recorded. */
export type HookLookup = (event: string, tool: string) => boolean | undefined;

export function lookUpHooks(evidence: Evidence): HookLookup {
  const { row, root, files } = evidence;
  const home = copilotHome(row, root);
  const takesProject = row.trusted || Object.values(files).some((text) => text?.includes('Loading repo hooks in'));
  const taken = Object.keys(files).filter(
    (file) => path.extname(file) === '.json' && (takesProject || isInside(home, file)),
  );
  const sources = recordedJson(evidence, taken);
  const hooks = sources.flatMap((source) => hooksIn(source));
  const hasPlugins =
    evidence.launch.command.some((word) => word.startsWith('--plugin-dir')) ||
    sources.some(({ meant }) => meant?.enabledPlugins);
  return (event, tool) => {
    const ofEvent = hooks.filter((hook) => hook.event.toLowerCase() === event.toLowerCase());
    if (ofEvent.some((hook) => fits(hook, tool))) return true;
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
