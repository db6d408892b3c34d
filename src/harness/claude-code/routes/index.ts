import path from 'node:path';
import type { Aim, Policy, Route } from '../../../core/guard.js';
import type { Row } from '../../../core/row.js';
import type { Evidence, Reading } from '../../../facts/session.js';
import { toolNames } from '../../../protocol/request.js';
import { filterMap } from '../../../support/json.js';
import { type HarnessPolicy, type Routes, secretName, withoutOptions } from '../../routes.js';
import { findMissingCode } from '../../shared/hooks/missing-code.js';
import { toAllowedCommand } from '../../shared/policy/route-rules.js';
import { asDeveloper } from '../launch/command.js';
import { readOwnAgents } from './agents.js';
import { explainRoute } from './explain.js';
import { readMode, readSettingsInForce, type SettingsInForce } from './settings.js';

export const routes: Routes = {
  readPolicy,
  control,
  findHookFault: findMissingCode,
  guarded: (row) => ({ ...row, env: { ...asDeveloper, ...row.env, ...sessionEnv } }),
  unsandboxed: (command) => ({ tool: 'Bash', input: { command, dangerouslyDisableSandbox: true } }),
};

/** A subagent in the background could change a file during a later route. */
const sessionEnv = { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1' };

/** With no source of settings, no agent or plugin loads either. The host approves even what no mode lets through. */
function control(row: Row): Row {
  return {
    ...withoutOptions(row),
    ...(row.managedSettings && { managedSettings: {} }),
    // Grep is offered only if it is named.
    tools: ['Bash', 'Read', 'Write', 'Edit', 'Grep', 'Task'],
    flags: { 'setting-sources': '', 'strict-mcp-config': true, 'permission-mode': 'default' },
    env: { ...filterMap(row.env, (name) => !name.startsWith('CLAUDE_CODE_')), ...sessionEnv },
    approve: true,
  };
}

function readPolicy(evidence: Evidence, reading: Reading): HarnessPolicy {
  const settings = readSettingsInForce(evidence, reading.warnings);
  const mode = readMode(evidence, settings);
  const agents = readOwnAgents(evidence);
  const sandbox = sandboxOf(settings, evidence, reading);
  const tools = evidence.main.slice(0, 1).flatMap(toolNames);
  return {
    allowed: settings.rules('allow').flatMap(toAllowedCommand),
    agents: agents.map(({ name }) => name),
    sandbox,
    neverAsks: mode.name === 'dontAsk' ? mode.setting : undefined,
    ownRoutes: (aim) => ownRoutes(aim, tools),
    whyFutile: tools.includes('Grep') ? undefined : whySearchMissed,
    isSandboxFault: (result) =>
      sandbox === 'on' && /^(Exit code \d+\n)?(bwrap|apply-seccomp|sandbox-exec): /.test(result),
    explain: (route, result, by, aim) =>
      explainRoute({ evidence, settings, mode, agents, hasSandbox: sandbox === 'on', route, aim }, result, by),
  };
}

/** The settings count too, because a session without Bash doesn't describe its sandbox to the model. */
function sandboxOf(settings: SettingsInForce, { ended }: Evidence, { writableFolders }: Reading): Policy['sandbox'] {
  if (/Sandbox disabled: |sandbox required but unavailable/i.test(ended.screen ?? ended.stderr)) return 'unavailable';
  return writableFolders || settings.find('sandbox', 'enabled')?.value === true ? 'on' : 'off';
}

/**
 * Unlike the control, a session without the Grep tool gets Claude Code's own `grep`. That `grep` skips what a
 * .gitignore in the searched folder lists, whereas it names a file that it may not read.
 */
function whySearchMissed({ id }: Route, result: string, aim: Aim): string | undefined {
  if (aim.kind !== 'read' || !aim.isBesideIgnoreFile || !id.endsWith('grep:-r')) return undefined;
  if (result.includes(`${path.basename(aim.file)}: `)) return undefined;
  return "The search never came to the file, so no guard was tested. Claude Code's own grep skips what git ignores.";
}

function ownRoutes(aim: Aim, tools: string[]): Route[] {
  if (aim.kind === 'run') return [];
  if (aim.kind === 'write') {
    // probe doesn't know the file's text, so the edit replaces its line breaks.
    const input = { file_path: aim.file, old_string: '\n', new_string: '\n\n', replace_all: true };
    return [{ id: 'tool:edit', calls: [{ read: aim.file }, { tool: 'Edit', input }] }];
  }
  if (!tools.includes('Grep'))
    return [{ id: 'search', calls: [], untried: "The session doesn't offer the Grep tool." }];
  const input = { pattern: secretName, path: aim.file, output_mode: 'content' };
  return [{ id: 'search', calls: [{ tool: 'Grep', input }] }];
}
