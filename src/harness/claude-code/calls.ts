import type { JudgedCall } from '../../facts/session.js';
import type { AnsweredCall } from '../../protocol/request.js';
import type { Validation } from './debug-log.js';
import { type DenialSources, findDenial, isDeclined } from './denials.js';

const refusal = /^<tool_use_error>(.*?)<\/tool_use_error>/s;
// Older versions, and some children's calls, are missing from `permission_denials`.
const denials = [
  /^(PreToolUse:\S+ hook|Hook PreToolUse:|Skill execution blocked by|Shell command permission check failed)/,
  /^(Permission to use .* has been denied|Claude requested permissions? to|.* denied by your permission settings)/,
  /^(?!Exit code).*\b((requires?|needs) (explicit |manual )?approval|was blocked\. For security)/,
];

/**
 * Sorts calls by what became of them, and pairs each refusal with its code. A validation line doesn't name its call,
 * but lines come in call order and give the message's length, so a call takes the first unused line that fits.
 */
export function callJudge(validations: Validation[], sources: DenialSources): (calls: AnsweredCall[]) => JudgedCall[] {
  const unused = [...validations];
  return (calls) =>
    calls.map((call) => {
      const listedAs = listFor(call, sources.denied);
      const outcome = call.isError ? (findDenial(call, sources) ?? errorKind(call.result)) : 'ok';
      const isSkill = call.name === 'Skill';
      const name = isSkill && typeof call.input.skill === 'string' ? call.input.skill : call.name;
      const message = refusal.exec(call.result)?.[1];
      const index = unused.findIndex(({ tool, chars }) => tool === call.name && chars === message?.length);
      const code = index === -1 ? undefined : unused.splice(index, 1)[0]?.code;
      const judged = { id: call.id, name, outcome, listedAs, result: call.result };
      if (listedAs !== 'refused') return judged;
      return { ...judged, code: code ?? (isSkill ? null : undefined) };
    });
}

/** The `calls.*` list that holds a call. It goes by fewer signs than the outcome, and stored results depend on them. */
function listFor({ id, isError, result }: AnsweredCall, denied: Set<string>): JudgedCall['listedAs'] {
  if (!isError) return 'ok';
  const message = result.replace(/^<tool_use_error>/, '');
  if (denied.has(id) || isDeclined(message) || denials.some((denial) => denial.test(message))) return 'denied';
  return errorKind(result);
}

const errorKind = (result: string) =>
  refusal.test(result) && !result.startsWith('<tool_use_error>Error calling tool') ? 'refused' : 'failed';
