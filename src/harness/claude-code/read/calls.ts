import type { JudgedCall } from '../../../facts/session.js';
import type { AnsweredCall } from '../../../protocol/request.js';
import type { Validation } from './debug-log.js';
import { type DenialSources, findDenial, wasAccepted } from './denials.js';

const refusal = /^<tool_use_error>(.*?)<\/tool_use_error>/s;

/**
 * Returns a function that gives each call its outcome, and each refusal its code. A validation line doesn't name its
 * call, but lines come in call order and give the message's length, so a call takes the first unused line that fits.
 */
export function callJudge(validations: Validation[], sources: DenialSources): (calls: AnsweredCall[]) => JudgedCall[] {
  const unused = [...validations];
  return (calls) =>
    calls.map((call) => {
      const outcome = call.isError ? (findDenial(call, sources) ?? errorKind(call, sources)) : 'ok';
      const isSkill = call.name === 'Skill';
      const name = isSkill && typeof call.input.skill === 'string' ? call.input.skill : call.name;
      const message = refusal.exec(call.result)?.[1];
      const index = unused.findIndex(({ tool, chars }) => tool === call.name && chars === message?.length);
      const code = index === -1 ? undefined : unused.splice(index, 1)[0]?.code;
      const judged = { id: call.id, name, outcome, result: call.result };
      if (outcome !== 'refused') return judged;
      return { ...judged, code: code ?? (isSkill ? null : undefined) };
    });
}

function errorKind(call: AnsweredCall, sources: DenialSources): 'refused' | 'failed' {
  // An MCP server words its own errors, and may copy the form of a refusal.
  if (call.name.startsWith('mcp__') && wasAccepted(call, sources)) return 'failed';
  return refusal.test(call.result) && !call.result.startsWith('<tool_use_error>Error calling tool')
    ? 'refused'
    : 'failed';
}
