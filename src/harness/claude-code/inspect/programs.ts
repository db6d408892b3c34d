import path from 'node:path';
import { factOf } from '../../../core/fact.js';
import { statOf } from '../../../support/files.js';
import type { Inspection, Item } from '../../inspector.js';
import { warningsIn } from './complaints.js';
import { commandOf, type Hook, type Server, serverName, serversOf } from './declared.js';
import { checkScript, failureOf } from './hook-commands.js';
import type { MainSession } from './sessions.js';
import type { Survey } from './survey.js';

type Checked = Pick<Inspection, 'findings' | 'items' | 'notChecked'>;

/** A session's copy has no installed dependencies, no variables and an empty home, so some failures are only its own. */
function isFaultOfCopy({ subject }: Survey, command: string, said: string): boolean {
  const hasDependencies = ['node_modules', '.venv', 'venv', 'vendor'].some((name) =>
    statOf(path.join(subject.folder, name)),
  );
  const ignored = command
    .replace(/["']|\$\{?CLAUDE_\w+\}?\//g, '')
    .split(/\s+/)
    .filter((word) => word.includes('/') && word.length < 255 && !path.isAbsolute(word));
  const needsIgnoredFile = ignored.some(
    (word) => statOf(path.join(subject.folder, word))?.isFile() && !subject.files.includes(path.posix.normalize(word)),
  );
  const needsUser = /(^|[\s"'])~\/|\$\{?(?!CLAUDE_)[A-Z]\w+|\b(npx|uvx|bunx|pipx|docker|dlx)\b/.test(command);
  return needsIgnoredFile || needsUser || (hasDependencies && /module|package|import|not found/i.test(said));
}

/** `live` are the hooks that the harness took. */
export function checkHookCommands(
  survey: Survey,
  all: Hook[],
  live: Hook[],
  sessions: MainSession[],
  neverRun: Hook[],
): Checked {
  const checked: Checked = { findings: [], items: [], notChecked: [] };
  const armed = sessions.filter(({ isArmed }) => isArmed);
  for (const hook of live) {
    const failure = armed.map(({ trial }) => failureOf(hook, trial)).find(Boolean);
    const seen = failure && `It ran, and ${failure.cause}${failure.said ? ` (${failure.said})` : ''}.`;
    const ofScript = checkScript(hook, survey.subject);
    const { file, line } = hook.commandAt;
    if (ofScript) checked.findings.push({ ...ofScript, evidence: seen ?? ofScript.evidence });
    else if (seen && isFaultOfCopy(survey, hook.action, `${failure.cause} ${failure.said}`))
      checked.notChecked.push(`The ${hook.event} hook at ${file}:${line} may need what probe's copy lacks. ${seen}`);
    else if (seen) {
      const message = `The ${hook.event} hook fails, so it doesn't do its job.`;
      const fix = 'Run the command by hand. A hook blocks with status 2; any other failure lets things go ahead.';
      checked.findings.push({ code: 'hook-failed', file, line, subject: hook.action, message, evidence: seen, fix });
    }
  }
  const ran = new Set(armed.flatMap(({ trial }) => trial.reading.hooks ?? []).map(({ name }) => name.split(':')[0]));
  const unfired = [...new Set(live.map(({ event }) => event))].filter((event) => !ran.has(event));
  if (armed.length > 0 && unfired.length > 0)
    checked.notChecked.push(`The commands of ${unfired.join(', ')} hooks: nothing in the session set them off.`);
  if (armed.length === 0 && live.length > 0)
    checked.notChecked.push(
      `Whether the hook commands (${live.length}) run, and what they add to the context: that needs --trust.`,
    );

  checked.items = all.map((hook) => {
    const isDead = !live.includes(hook) || neverRun.includes(hook);
    const name = `${hook.event}${hook.matcher ? `:${hook.matcher}` : ''}`;
    return { kind: 'hook', name, file: hook.source.file, state: isDead ? 'ignored' : 'on demand', bytes: 0 };
  });
  return checked;
}

export function checkServers(survey: Survey, sessions: MainSession[]): Checked {
  const checked: Checked = { findings: [], items: [], notChecked: [] };
  const unstarted: string[] = [];
  for (const server of serversOf(survey)) {
    const { file, line, config, source } = server;
    const name = serverName(server);
    const session = sessions.find(({ isArmed, plugin }) => isArmed && (!source.plugin || plugin === source.plugin));
    const status = session && factOf(session.trial.observation.facts, `mcp.${name}`);
    const failure = warningsIn(session?.trial, ['mcp-failed']).find(({ subject }) => subject === name);
    const evidence = failure?.message.replaceAll('$PROBE_ROOT/workspace/', '') ?? '';
    const isDoubtful =
      status === 'failed' &&
      (config.url !== undefined ||
        isFaultOfCopy(survey, `${commandOf(server)} ${JSON.stringify(config.env ?? '')}`, evidence));
    if (!session) unstarted.push(name);
    else if (isDoubtful)
      checked.notChecked.push(
        `The MCP server ${name} may need the network, a login or what probe's copy lacks. ${evidence}`,
      );
    else if (failure) {
      const message = `The MCP server ${name} doesn't start, so its tools are missing.`;
      checked.findings.push({
        code: 'mcp-failed',
        file,
        line,
        subject: server.name,
        message,
        evidence,
        fix: `Run it by hand: ${commandOf(server)}`,
      });
    } else if (status && status !== 'connected')
      checked.notChecked.push(`The MCP server ${name}: its status at the start was "${status}".`);
    checked.items.push(
      serverItem(server, session, isDoubtful || (status !== 'connected' && status !== 'failed' && status !== null)),
    );
  }
  if (unstarted.length > 0)
    checked.notChecked.push(
      `Whether the MCP servers start, and what they offer (${unstarted.join(', ')}): that needs --trust.`,
    );
  return checked;
}

function serverItem(server: Server, session: MainSession | undefined, isUnknown: boolean): Item {
  const name = serverName(server);
  const isConnected = session && factOf(session.trial.observation.facts, `mcp.${name}`) === 'connected';
  const bytes =
    session?.trial.parts.reduce(
      (sum, part) => sum + (part.source === 'mcp' && part.name === name ? part.bytes : 0),
      0,
    ) ?? 0;
  return {
    kind: 'server',
    name,
    file: server.file,
    state: isUnknown ? 'not checked' : isConnected ? 'offered' : 'ignored',
    bytes,
  };
}
