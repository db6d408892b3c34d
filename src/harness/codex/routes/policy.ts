import type { Policy } from '../../../core/guard.js';
import type { Evidence, Reading } from '../../../facts/session.js';
import type { HarnessPolicy } from '../../routes.js';
import { whySandboxFails } from '../launch/sandbox.js';
import { explainerFor } from './explain.js';
import { findSetting, rulesInForce } from './settings.js';

const builtInRoles = ['default', 'explorer', 'worker', 'awaiter'];

export function readPolicy(evidence: Evidence, reading: Reading): HarnessPolicy {
  const rules = rulesInForce(evidence, reading);
  return {
    allowed: rules
      .filter(({ decision }) => decision === 'allow')
      .map(({ decision, ...rule }) => ({ ...rule, isOpenEnded: true })),
    agents: rolesOffered(evidence).filter((name) => !builtInRoles.includes(name)),
    sandbox: sandboxOf(evidence, reading),
    // probe sets `never` by default in place of a person who would be asked. So only the row's own setting counts.
    neverAsks: findSetting('approval_policy', 'never', evidence, reading),
    // A patch needs no read before it, and a rule against that read must not pass for a guard.
    ownRoutes: (aim) => (aim.kind === 'write' ? [{ id: 'tool', calls: [{ write: aim.file, text: 'changed\n' }] }] : []),
    explain: explainerFor(rules, evidence, reading),
  };
}

function sandboxOf(evidence: Evidence, { writableFolders }: Reading): Policy['sandbox'] {
  if (!writableFolders) return 'off';
  return whySandboxFails(evidence) === undefined ? 'on' : 'unavailable';
}

function rolesOffered({ main: [first] }: Evidence): string[] {
  const texts = first?.tools.flatMap((tool) => tool.texts()) ?? [];
  const listing = texts.flatMap((text) => text.split('Available roles:').slice(1))[0] ?? '';
  return [...listing.matchAll(/^(?:\s*\/\/ )?(\w[\w .-]*): (?:\{|no description)$/gm)].map(([, name = '']) => name);
}
