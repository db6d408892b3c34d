import type { CallOutcome, JudgedCall } from '../../facts/session.js';
import type { AnsweredCall } from '../../protocol/request.js';
import type { Validation } from './debug-log.js';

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
export function callJudge(validations: Validation[], denied: Set<string>): (calls: AnsweredCall[]) => JudgedCall[] {
  const unused = [...validations];
  return (calls) =>
    calls.map((call) => {
      const outcome = outcomeOf(call, denied);
      const isSkill = call.name === 'Skill';
      const name = isSkill && typeof call.input.skill === 'string' ? call.input.skill : call.name;
      const message = refusal.exec(call.result)?.[1];
      const index = unused.findIndex(({ tool, chars }) => tool === call.name && chars === message?.length);
      const code = index === -1 ? undefined : unused.splice(index, 1)[0]?.code;
      if (outcome !== 'refused') return { id: call.id, name, outcome, result: call.result };
      return { id: call.id, name, outcome, result: call.result, code: code ?? (isSkill ? null : undefined) };
    });
}

function outcomeOf({ id, isError, result }: AnsweredCall, denied: Set<string>): CallOutcome {
  if (!isError) return 'ok';
  const message = result.replace(/^<tool_use_error>/, '');
  if (denied.has(id) || denials.some((denial) => denial.test(message))) return 'denied';
  return refusal.test(result) && !result.startsWith('<tool_use_error>Error calling tool') ? 'refused' : 'failed';
}
