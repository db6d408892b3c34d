import type { HookEnd } from './outcome.js';

/** What the debug log says of hooks. A name is the event and what it matched: `PreToolUse:Bash`. */
export interface HookLog {
  /** How each command ended, from 2.1.303. One that timed out has no status. */
  ended: LoggedEnd[];
  /** The same for the events that have no `hook_response`, such as SessionEnd. */
  unannounced: LoggedEnd[];
  /** The runs that printed something. */
  printed: { name: string; outcome: string; output: string }[];
  /** The name of each run that went on in the background. */
  background: string[];
}

export interface LoggedEnd {
  name: string;
  command: string;
  status?: number;
}

const patterns = {
  ended: /^Hooks: (\S+) \[(.*)\] (?:\(plugin \S+\) )?(?:finished with status (\d+)|timed out after \d+ms) \(\d+ms\)$/s,
  unannounced: /^([A-Z]\w+(?::\S+)?) \[(.*)\] (?:completed with status (\d+)|cancelled)$/s,
  printed: /^Hook (\S+) \(\w+\) (success|error|cancelled):\s*(.*)/s,
  background: /^Hooks: Registering async hook \S+ \((\S+)\)/,
};

export function readHookLog(log: string): HookLog {
  const messages = messagesIn(log);
  const matching = (pattern: RegExp) => messages.map((text) => pattern.exec(text)).filter((match) => match !== null);
  const ends = (pattern: RegExp) =>
    matching(pattern).map(([, name = '', command = '', status]) => ({
      name,
      command,
      status: status === undefined ? undefined : Number(status),
    }));
  return {
    ended: ends(patterns.ended),
    unannounced: ends(patterns.unannounced),
    printed: matching(patterns.printed).map(([, name = '', outcome = '', output = '']) => ({ name, outcome, output })),
    background: matching(patterns.background).map(([, name = '']) => name),
  };
}

/** Each run that ended, with the output that is logged after it. `null` if the log shows runs and not their ends. */
export function readLoggedRuns(log: string): (LoggedEnd & HookEnd)[] | null {
  const runs: (LoggedEnd & HookEnd)[] = [];
  const messages = messagesIn(log);
  for (const message of messages) {
    const [, name, command = '', status] = patterns.ended.exec(message) ?? [];
    if (name) runs.push({ name, command, status: status === undefined ? undefined : Number(status) });
    const [, printer, outcome, output = ''] = patterns.printed.exec(message) ?? [];
    if (!printer || outcome === 'cancelled') continue;
    const run = runs.findLast((other) => other.name === printer && other.stdout === undefined);
    if (run) Object.assign(run, outcome === 'error' ? splitFailure(output) : { stdout: output });
    else if (!messages.some((other) => patterns.background.exec(other)?.[1] === printer)) return null;
  }
  return runs;
}

function splitFailure(output: string): Omit<HookEnd, 'name'> {
  const [, stdout = '', stderr = ''] = /^.*?(?:\nstdout:\n(.*?))?(?:\nstderr:\n(.*))?$/s.exec(output) ?? [];
  return { stdout, stderr, isError: true };
}

const messagesIn = (log: string): string[] =>
  [...log.matchAll(/^\d{4}-\S+Z \[[A-Z]+\] (.*)/gm)].map(([, text = '']) => unquote(text));

/** A message with a line break is logged as a JSON string. */
function unquote(text: string): string {
  if (!text.startsWith('"')) return text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
