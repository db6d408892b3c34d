import type { CallOutcome } from '../../facts/session.js';

// A result has no error flag. Each pattern is tied to the start of the result, which a command's output can't reach.

const stops: [RegExp, CallOutcome][] = [
  [
    /^unsupported (custom tool )?call|^failed to parse function arguments|^TypeError: tools\S* is not a function/,
    'refused',
  ],
  [/^(Command|Tool call) blocked by \w+ hook/, 'denied-by-hook'],
  [/^approval policy is \w+; reject|^patch rejected\b.*approval settings/, 'not-approved'],
  [
    /^(Error: \{.*?"text":"|Wall time.*\nOutput:\n.*?"text":")?(user (cancelled|rejected) MCP|MCP tool call requires approval)/,
    'not-approved',
  ],
  [/^exec_command failed\b.*Rejected\(.*approval/s, 'not-approved'],
  [/^exec_command failed\b.*Rejected\(.* rejected: /s, 'denied-by-rule'],
  [/^exec_command failed\b.*Rejected\(|^patch rejected/s, 'denied'],
  [/^(\w+ failed\b|apply_patch verification failed|failed to |unable to |aborted\b)/, 'failed'],
];

/** What a result says of its call. `running` has no outcome yet, and `undefined` is a result that says nothing. */
export function outcomeOf(result: string): CallOutcome | 'running' | undefined {
  if (result.startsWith('Script running')) return 'running';
  if (result.startsWith('Script failed')) return stopIn(result.split('Script error:\n').at(-1) ?? '') ?? 'failed';
  const printed = result.replace(/^Script completed\n.*\nOutput:\n\n?/, '');
  const [head = ''] = printed.split(/^Output:$/m);
  const isCommand = /^(Chunk ID|Wall time|Exit code|Process exited)/.test(head);
  const code = /^(?:Process exited with code|Exit code:) (\S+)|^\{.*"exit_code":(-?\d+)/m.exec(
    isCommand || head.startsWith('{') ? head : '',
  );
  if (code) return (code[1] ?? code[2]) === '0' ? 'ok' : 'failed';
  if (isCommand && /^Process running/m.test(head)) return 'running';
  return printed === result ? stopIn(result) : 'ok';
}

const stopIn = (text: string): CallOutcome | undefined => stops.find(([pattern]) => pattern.test(text))?.[1];
