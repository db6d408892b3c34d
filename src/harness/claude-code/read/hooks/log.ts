import { matchesIn, readLogMessages } from '../debug-log.js';
import type { HookEnd } from './outcome.js';

/** What the debug log says of hooks. A name is the event and what it matched: `PreToolUse:Bash`. */
export interface HookLog {
  /** How each command ended, from 2.1.303 on. A command that timed out has no status. */
  ended: LoggedEnd[];
  /** How the commands ended for events that have no `hook_response`, such as SessionEnd. */
  unannounced: LoggedEnd[];
  /** The runs that printed something. */
  printed: { name: string; outcome: string; output: string }[];
  /** The name of each run that went on in the background. */
  background: string[];
}

interface LoggedEnd {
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
  const matching = (pattern: RegExp) => matchesIn(messages, pattern);
  return {
    ended: matching(patterns.ended).map(toEnd),
    unannounced: matching(patterns.unannounced).map(toEnd),
    printed: matching(patterns.printed).map(([, name = '', outcome = '', output = '']) => ({ name, outcome, output })),
    background: matching(patterns.background).map(([, name = '']) => name),
  };
}

/** Each run that ended, with the output that is logged after it. `null` if the log shows runs and not their ends. */
export function readLoggedRuns(log: string): (LoggedEnd & HookEnd)[] | null {
  const runs: (LoggedEnd & HookEnd)[] = [];
  const messages = messagesIn(log);
  for (const message of messages) {
    runs.push(...matchesIn([message], patterns.ended).map(toEnd));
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

const messagesIn = (log: string): string[] => readLogMessages(log).map(({ text }) => text);

const toEnd = ([, name = '', command = '', status]: RegExpExecArray): LoggedEnd => ({
  name,
  command,
  status: status === undefined ? undefined : Number(status),
});
