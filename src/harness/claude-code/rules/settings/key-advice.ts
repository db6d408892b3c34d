import type { Edit, KeyPath } from '../../../../core/edit.js';
import type { Finding } from '../../../../core/inspection.js';
import { isMap, mapAt } from '../../../../support/json.js';
import { listSome, nearest } from '../../../../support/text.js';
import { valueAt } from '../../../shared/config/saved-json.js';
import type { JsonFile } from '../../config/json-file.js';
import { onlySlipOf } from '../rule.js';
import { type Advice, meantType } from './entry-advice.js';

// These lists only serve the advice. The harness itself says whether it knows a key.

const permissionKeys = ['allow', 'deny', 'ask', 'defaultMode', 'additionalDirectories', 'disableBypassPermissionsMode'];
const topKeys = [
  ...['permissions', 'hooks', 'env', 'model', 'statusLine', 'outputStyle', 'sandbox', 'apiKeyHelper', 'skillOverrides'],
  ...['enableAllProjectMcpServers', 'enabledMcpjsonServers', 'disabledMcpjsonServers', 'enabledPlugins', 'agent'],
  ...['disableAllHooks', 'includeCoAuthoredBy', 'cleanupPeriodDays', 'disableBundledSkills', 'attribution'],
  ...['extraKnownMarketplaces', 'alwaysThinkingEnabled', 'effortLevel', 'language', 'respectGitignore'],
  ...['plansDirectory', 'autoMemoryEnabled', 'claudeMdExcludes', 'companyAnnouncements', 'availableModels'],
];
/** A map's path, without indexes and hook events -> the keys of that map. */
const keysUnder: Record<string, string[]> = {
  '': topKeys,
  permissions: permissionKeys,
  sandbox: 'enabled autoAllowBashIfSandboxed excludedCommands allowUnsandboxedCommands network filesystem'.split(' '),
  'sandbox.network': ['allowedDomains', 'deniedDomains', 'allowUnixSockets', 'allowLocalBinding'],
  'sandbox.filesystem': ['allowRead', 'allowWrite', 'denyRead', 'denyWrite'],
  statusLine: ['type', 'command', 'padding'],
  hooks: ['matcher', 'hooks'],
  'hooks.hooks': ['type', 'command', 'timeout', 'async', 'statusMessage', 'if', 'args', 'shell', 'prompt'],
};
const otherNames: Record<string, string> = { allowedTools: 'allow', disallowedTools: 'deny', deniedTools: 'deny' };
/** The keys of ~/.claude.json, which people copy into their settings. */
const stateKeys =
  /^(autoUpdates|autoConnectIde|autoInstallIdeExtension|diffTool|editorMode|theme|verbose|showTurnDuration|terminalProgressBarEnabled|preferredNotifChannel|externalEditorContext|autoCompactEnabled|hasCompletedOnboarding|hasTrustDialogAccepted|teammateMode)$/;

/** What to do with a key that has no effect. */
export function keyAdvice(source: JsonFile, path: KeyPath): Advice & Pick<Finding, 'fix'> {
  const key = String(path.at(-1));
  const above = path.slice(0, -1);
  const place = above
    .filter((part, index) => typeof part === 'string' && !(index === 1 && above[0] === 'hooks'))
    .join('.');
  const siblings = keysUnder[place] ?? [];
  const slip = onlySlipOf(key, siblings);
  if (slip) return { fix: `Did you mean "${slip}"?`, ...moveTo(source, path, [...above, slip]) };
  const inPermissions = Object.hasOwn(otherNames, key) ? otherNames[key] : permissionKeys.find((own) => own === key);
  if (inPermissions && (place === '' || (place === 'permissions' && inPermissions !== key)))
    return { fix: `Move it to permissions.${inPermissions}.`, ...moveTo(source, path, ['permissions', inPermissions]) };
  if (place === 'permissions' && topKeys.includes(key))
    return { fix: 'Move it to the top level.', ...moveTo(source, path, [key]) };
  if (place === 'hooks' && keysUnder['hooks.hooks']?.includes(key)) {
    const entries = valueAt(source.value, [...above, 'hooks']);
    const isSingle = Array.isArray(entries) && entries.length === 1;
    return {
      fix: 'Move it into each entry of "hooks".',
      ...(isSingle && moveTo(source, path, [...above, 'hooks', 0, key])),
    };
  }
  if (place === '' && key === 'mcpServers') return { fix: serversAdvice(source) };
  if (place === '' && key === 'ignorePatterns') return { fix: 'Write Read(…) rules under permissions.deny.' };
  if (place === '' && stateKeys.test(key))
    return { fix: "This release keeps it in each person's ~/.claude.json, which /config writes. Remove it here." };
  const near = siblings.includes(key) ? undefined : nearest(key, siblings);
  return { fix: near ? `Did you mean "${near}"?` : 'Check its name and value against this release, or remove it.' };
}

/** Moves a key. If its new place is taken, a list is added to the list there, and any other value gets no edit. */
function moveTo({ file, value }: JsonFile, path: KeyPath, to: KeyPath): Advice {
  const moved = valueAt(value, path);
  const holds = (list: string) => {
    const rules = to.join('.') === 'permissions' ? valueAt(moved, [list]) : to.at(-1) === list ? moved : undefined;
    return Array.isArray(rules) && rules.length > 0;
  };
  const isGuard =
    holds('deny') || holds('ask') || (to.join() === 'hooks' && valueAt(moved, ['PreToolUse']) !== undefined);
  const there = valueAt(value, to);
  const guard: Advice = isGuard ? { severity: 'error' } : {};
  // Moving these rules would allow more, which a person has to decide.
  if (path.at(-1) === 'allowedTools') return guard;
  if (there === undefined) return { ...guard, edits: [{ file, kind: 'move-key', path, to }] };
  if (!Array.isArray(there) || !Array.isArray(moved)) return guard;
  const added = moved
    .filter((item) => !there.includes(item))
    .map((item, index): Edit => ({ file, kind: 'set', path: [...to, there.length + index], value: item }));
  return { ...guard, edits: [...added, { file, kind: 'remove', path }] };
}

function serversAdvice({ file, value }: JsonFile): string {
  const place = file.startsWith('~/') ? '~/.claude.json' : '.mcp.json';
  const untyped = Object.entries(mapAt(value?.mcpServers)).flatMap(([name, config]) => {
    const type = isMap(config) && meantType(config);
    return type ? `"${name}" the key "type": "${type}"` : [];
  });
  return `Move the servers to ${place}${untyped.length > 0 ? `, and give ${listSome(untyped)}` : ''}.`;
}
