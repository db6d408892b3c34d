import type { Policy } from '../../../core/guard.js';
import type { Evidence, Reading } from '../../../facts/session.js';
import type { HarnessPolicy } from '../../routes.js';
import { sourcesOf } from '../sources.js';
import { toAllowedCommand } from './command-rules.js';
import { readSettingsInForce, type SettingsInForce } from './settings.js';

const builtInAgents = ['general-purpose', 'statusline-setup', 'Explore', 'Plan', 'Bash', 'claude', 'claude-code-guide'];

export function readPolicy(evidence: Evidence, reading: Reading): HarnessPolicy {
  const settings = readSettingsInForce(evidence, reading.warnings);
  return {
    allowed: settings.rules('allow').flatMap(toAllowedCommand),
    agents: (sourcesOf(evidence).events.agents ?? []).filter((name) => !builtInAgents.includes(name)),
    sandbox: sandboxOf(settings, reading),
    explain: () => undefined,
  };
}

function sandboxOf(settings: SettingsInForce, { writableFolders }: Reading): Policy['sandbox'] {
  if (writableFolders) return 'on';
  return settings.find('sandbox', 'enabled')?.value === true ? 'unavailable' : 'off';
}
