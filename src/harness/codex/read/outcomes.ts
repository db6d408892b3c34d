import type { CallOutcome } from '../../../facts/session.js';
import { parseMap } from '../../../support/json.js';

// A result has no error flag, and may hold a command's output, a rule's justification or a hook's feedback. So it is
// taken apart from the outside in, and each pattern is tied to a place where only Codex writes.

/** A call that is `running` has no outcome yet. */
export type CallState = CallOutcome | 'running';

/** What is known of a call besides its result. */
interface CallDetails {
  /** The tool that the step called, also through a script of probe's. Absent in a transcript. */
  tool?: string;
  /** The command that it was to run. */
  command?: string;
  /** The text of the session's rule files. */
  rules?: string;
}

const stops: [RegExp, CallOutcome][] = [
  [
    /^unsupported (custom tool )?call|^failed to parse function arguments|^TypeError: tools\S* is not a function/,
    'refused',
  ],
  [/^(Command|Tool call) blocked by \w+ hook/, 'denied-by-hook'],
  [/^approval policy is \w+; reject|^patch rejected\b.*approval settings/, 'not-approved'],
  [
    /^(Error: \{"content":\[\{"type":"text","text":"|Wall time.*\nOutput:\n\[\{"type":"text","text":")?(user (cancelled|rejected) MCP|MCP tool call requires approval)/,
    'not-approved',
  ],
  [/^patch rejected/, 'denied'],
  [/^(\w+ failed\b|apply_patch verification failed|failed to |unable to |aborted\b)/, 'failed'],
];

const unanswered =
  /^(approval request failed$|approval required by policy( rule)?, but AskForApproval|Automatic approval review failed)/;

/** Why Codex itself stops a command that it would ask about, if its approval policy let it ask. */
const ownReasons = ['rm -f style commands are not permitted. Use a safer approach', 'blocked by policy'];

/** What a result says of its call. `undefined` is a result that says nothing. */
export function outcomeOf(result: string, details: CallDetails = {}): CallState | undefined {
  const [, state, body = ''] = /^Script (running|failed|completed)\b.*\n.*\nOutput:\n\n?([\s\S]*)/.exec(result) ?? [];
  if (state === undefined) return result.startsWith('Script running') ? 'running' : judgeText(result, details);
  if (state === 'running') return 'running';
  if (state === 'failed') return judgeText(errorOf(result), details) ?? 'failed';
  // Only probe's script for a command prints a header. The output of its other scripts is free text.
  const hasHeader = details.tool === undefined || details.tool === 'exec_command';
  const printed = details.tool?.startsWith('mcp__') ? undefined : parseMap(body.split('\n')[0] ?? '');
  if (printed?.chunk_id !== undefined && typeof printed.exit_code === 'number')
    return printed.exit_code === 0 ? 'ok' : 'failed';
  return (hasHeader ? endOf(body) : undefined) ?? 'ok';
}

/** A result without the frame of a script that failed. What the script printed stands before its error. */
export function errorOf(result: string): string {
  const body = /^Script failed\n.*\nOutput:\n\n?([\s\S]*)/.exec(result)?.[1];
  if (body === undefined) return result;
  return /^(?:Script error:\n|[\s\S]*\nScript error:\n)([\s\S]*)/.exec(body)?.[1] ?? '';
}

/** How a command or patch ended, from the lines above its output. */
export function endOf(text: string): CallState | undefined {
  const [head = ''] = text.split(/^Output:$/m);
  if (!/^(Chunk ID|Wall time|Exit code|Process exited)/.test(head)) return undefined;
  const code = /^(?:Process exited with code|Exit code:) (\S+)/m.exec(head)?.[1];
  if (code !== undefined) return code === '0' ? 'ok' : 'failed';
  return /^Process running/m.test(head) ? 'running' : undefined;
}

export const lacksApproval = (text: string): boolean => unanswered.test(text);

/** A command without its quoting, so that it can be found in the shell's command line. */
export const unquoted = (command: string): string => command.replace(/['"\\]/g, '');

function judgeText(text: string, details: CallDetails): CallState | undefined {
  const reason = rejectionIn(text);
  if (reason !== undefined) return judgeRejection(reason, details);
  if (lacksApproval(text)) return 'not-approved';
  return endOf(text) ?? stops.find(([pattern]) => pattern.test(text))?.[1];
}

/** The reason for a rejected command. It is escaped twice, so the last `Rejected(` with one escape is Codex's own. */
function rejectionIn(text: string): string | undefined {
  // Old releases put the command before it.
  const quoted = /^exec_command failed\b.*message: "Rejected\(\\"(.*)\\"\)" \}\s*$/s.exec(text)?.[1];
  return quoted === undefined ? undefined : unescapeRust(unescapeRust(quoted));
}

const escapes: Record<string, string> = { n: '\n', r: '\r', t: '\t', 0: '\0' };

const unescapeRust = (text: string): string =>
  text.replace(/\\(?:u\{([0-9a-f]{1,5})\}|(.))/gs, (_whole, code: string | undefined, letter: string) =>
    code ? String.fromCodePoint(Number.parseInt(code, 16)) : (escapes[letter] ?? letter),
  );

/** A reason is a sentence of Codex's own, or the command and a rule's justification, or a hook's feedback. */
function judgeRejection(reason: string, { command = '', rules = '' }: CallDetails): CallOutcome {
  if (lacksApproval(reason)) return 'not-approved';
  if (!reason.startsWith('`') || !unquoted(reason).includes(`${unquoted(command)}\` rejected: `)) return 'denied';
  const own = ownReasons.find((sentence) => reason.endsWith(`\` rejected: ${sentence}`));
  const isJustification = [`${own}"`, `${own}'`].some((quoted) => rules.includes(quoted));
  return own && !isJustification ? 'not-approved' : 'denied-by-rule';
}
