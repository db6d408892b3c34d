import type { CallOutcome } from '../../../facts/session.js';
import type { AnsweredCall } from '../../../protocol/request.js';
import { type JsonObject, mapAt } from '../../../support/json.js';
import { declined } from '../launch/host.js';
import { reasonIn } from './hooks/outcome.js';

/** What a session tells of stopped calls, besides their results. */
export interface DenialSources {
  /** The calls that the session lists as denied. Older versions leave some out. */
  denied: Set<string>;
  /** Call id -> its `tool_result_meta`, from 2.1.303. */
  notes?: Map<string, JsonObject>;
  /** The calls that were put to auto mode's model, where it gave no verdict. */
  unjudged?: Set<string>;
  /** What each hook printed. */
  printed?: { name: string; output: string }[];
}

const wordings: [CallOutcome, RegExp][] = [
  ['not-judged', /^Auto mode (is unavailable|could not evaluate this action)/],
  ['denied-by-hook', /^(PreToolUse:\S+ hook |Hook PreToolUse:\S+ denied|Permission denied by (\w+ )?hook)/],
  ['denied-by-hook', /^Execution stopped by (\w+ )?hook/],
  ['not-approved', /^Permission to use \S+ has been denied because .* don't ask mode/],
  ['denied-by-rule', /^Permission to (use \S+( with command .*)?|(read|edit) .*) has been denied\.\s*$/s],
  ['denied-by-rule', /^Permission to use .* has been denied\. An? (\w+ )?deny rule [^\n]* matches this command\.\s*$/s],
  ['denied-by-rule', /^(Skill execution blocked by permission rules|WebFetch denied access to )/],
  ['denied-by-rule', /^.* (denied by your permission settings|was blocked by a deny rule)/],
  ['not-approved', /^(Claude requested permissions? to|Execute skill: |Hook PreToolUse:\S+ asked)/],
  ['not-approved', /^.*\b((requires?|needs) (explicit |manual )?approval|was blocked\. For security)/],
  ['not-approved', /^(Contains \w+$|Command contains )/],
  [
    'denied',
    /^(Permission to use .* has been denied|Skill execution blocked by|Shell command permission check failed)/,
  ],
];

/**
 * Whether the host or the terminal's user declined the call. At the terminal, a no also drops the turn's other calls.
 */
const isDeclined = (result: string): boolean =>
  result.startsWith(declined) ||
  result.startsWith('[Tool call skipped: your task was stopped') ||
  /^(The user doesn't want to (proceed with this tool use|take this action)|Permission for this tool use was denied)/.test(
    result,
  );

const decisionOn = ({ id }: AnsweredCall, { notes }: DenialSources): JsonObject =>
  mapAt(notes?.get(id)?.permission_decision);

/** Whether Claude Code notes that it let the call start. The result of such a call may hold any words. */
export const wasAccepted = (call: AnsweredCall, sources: DenialSources): boolean =>
  decisionOn(call, sources).decision === 'accept' && !sources.denied.has(call.id);

/** What stopped a call whose result is an error, if anything did. */
export function findDenial(call: AnsweredCall, sources: DenialSources): CallOutcome | undefined {
  const cause = findCause(call, sources);
  // Where auto mode gets no verdict, it may ask a person in its place.
  return cause === 'not-approved' && sources.unjudged?.has(call.id) ? 'not-judged' : cause;
}

function findCause(call: AnsweredCall, sources: DenialSources): CallOutcome | undefined {
  const { denied, notes, printed = [] } = sources;
  const message = call.result
    .replace(/\s*<system-reminder>.*/s, '')
    .replace(/^<tool_use_error>|<\/tool_use_error>$/g, '');
  // These two tools meet a rule only once they have started.
  if (/^(Agent|Task)$/.test(call.name) && /^Agent type .* has been denied by permission rule/.test(message)) {
    return 'denied-by-rule';
  }
  const inSkill = call.name === 'Skill' && /^Shell command permission check failed for .*?": (.*)/s.exec(message);
  if (inSkill) return byWording(inSkill[1] ?? '') ?? 'denied';

  if (wasAccepted(call, sources)) return undefined;
  if (isDeclined(message)) return 'not-approved';

  const kind = notes?.get(call.id)?.non_execution_kind;
  const { decision, source, reason_type: reason } = decisionOn(call, sources);
  if (decision === 'reject') {
    if (source === 'hook') return 'denied-by-hook';
    if (kind === 'automode-unavailable' || kind === 'automode-parsing-error') return 'not-judged';
    if (kind === 'user-rejected' || reason === undefined) return 'not-approved';
    return reason === 'rule' ? 'denied-by-rule' : (byWording(message) ?? 'denied');
  }

  const isListed = denied.has(call.id);
  if (!isListed && /^(Exit code|Shell command failed)/.test(message)) return undefined;
  const hook = printed
    .filter(({ name }) => name === `PreToolUse:${call.name}` || name === `PermissionRequest:${call.name}`)
    .map(({ output }) => reasonIn(output))
    .find((answer) => answer?.reason.trim() === message.trim());
  if (hook) return hook.asks ? 'not-approved' : 'denied-by-hook';
  if (!isListed && call.name.startsWith('mcp__') && !message.includes(call.name)) return undefined;
  return byWording(message) ?? (isListed ? 'denied' : undefined);
}

const byWording = (message: string) => wordings.find(([, pattern]) => pattern.test(message))?.[0];
