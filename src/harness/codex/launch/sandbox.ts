import type { SessionError } from '../../../core/codes.js';
import type { Ended } from '../../../core/recording.js';
import type { Evidence } from '../../../facts/session.js';
import { answeredCalls, type ModelRequest, textsIn } from '../../../protocol/request.js';
import type { JsonObject } from '../../../support/json.js';
import { clip } from '../../../support/text.js';

// A sandbox that can't start looks like a command that printed the same words and failed. Only a trial tells them apart.

const usageError = 2;

/** Runs a command that can't fail in Codex's sandbox. Older releases need to be told the platform. */
export async function trySandbox(run: (args: string[]) => Promise<Ended>): Promise<Ended> {
  const ended = await run(['sandbox', '--', 'true']);
  if (ended.exitCode !== usageError) return ended;
  return run(['sandbox', process.platform === 'darwin' ? 'macos' : 'linux', '--', 'true']);
}

/** The sandbox's own words, if its trial shows that it can't start. */
export function whySandboxFails({ sandboxTrial }: Evidence): string | undefined {
  if (!sandboxTrial || sandboxTrial.exitCode === 0) return undefined;
  const errors = sandboxTrial.stderr.replace(/^warning:.*/gim, '');
  return /^.*(bwrap|bubblewrap|landlock|seccomp|sandbox-exec).*/im.exec(errors)?.[0];
}

/** The error of a session in which a command or patch, of any thread, met a sandbox that can't start. */
export function findSandboxError(evidence: Evidence, items: JsonObject[]): SessionError | undefined {
  const { requests, version } = evidence;
  const cause = whySandboxFails(evidence);
  if (cause === undefined) return undefined;

  const messages = requests.flatMap((request) => request.messages);
  const modes = requests.flatMap(sandboxesIn).map(({ mode }) => mode);
  if (modes.length > 0 && modes.every((mode) => mode === 'danger-full-access')) return undefined;

  const outputs = [
    ...answeredCalls(messages).map(({ result }) => result),
    ...items.map((item) => String(item.aggregated_output ?? '')),
  ];
  // A patch doesn't pass the sandbox's words on.
  const wasMet =
    outputs.some((text) => text.includes(cause) || /^Output:\nFailed to \w+ /m.test(text)) ||
    items.some(({ type, status }) => type === 'file_change' && status === 'failed');
  const advice =
    process.platform === 'darwin'
      ? 'Run probe outside any other sandbox'
      : 'Let bubblewrap make user namespaces (on Ubuntu 24.04, sysctl kernel.apparmor_restrict_unprivileged_userns=0)';
  const message = `The sandbox of Codex ${version} can't start on this machine, so a command or patch never ran: ${clip(cause, 200)}. ${advice}, or set flags: {sandbox: danger-full-access}.`;
  return wasMet ? { code: 'no-sandbox', message } : undefined;
}

/** The folders that sandboxed commands may write, as the request lists them. `undefined` if it describes no sandbox. */
export function writableFoldersIn(request: ModelRequest): string[] | undefined {
  const sandbox = sandboxesIn(request).at(-1);
  if (!sandbox || sandbox.mode === 'danger-full-access') return undefined;
  const roots = /The writable roots? (?:is|are) (.*)/.exec(sandbox.text)?.[1] ?? '';
  return [...roots.matchAll(/`([^`]+)`/g)].map(([, folder = '']) => folder);
}

/** Each description of the sandbox in a request, oldest first. */
export const sandboxesIn = ({ system, messages }: ModelRequest): { mode: string; text: string }[] =>
  [...system, ...textsIn(messages.filter(({ role }) => role === 'developer'))].flatMap((text) => {
    const mode = /`sandbox_mode` is `([\w-]+)`/.exec(text)?.[1];
    return mode ? { mode, text } : [];
  });
