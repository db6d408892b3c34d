import { mainThread } from '../../model/server.js';
import { describeEnd } from '../../process/spawn.js';
import { type AnsweredCall, textOf, toolNames } from '../../protocol/request.js';
import { walkSources } from '../../support/files.js';
import { type JsonObject, mapsIn, parseLines, unique } from '../../support/json.js';
import { clip } from '../../support/text.js';
import { describeRejectedFlag, ownArguments } from '../flags.js';
import type { Evidence, JudgedCall, Observation } from '../harness.js';
import { skillFacts, unreadableListing } from '../skills.js';
import { findIgnoredConfig } from './ignored-config.js';
import { readListing } from './listing.js';

export function observe(evidence: Evidence): Observation {
  const { row, ended, exchanges } = evidence;
  const first = mainThread(exchanges)[0]?.body ?? {};
  const listing = readListing(withoutUserText(textOf(first.system), evidence));
  const messages = mapsIn(parseLines(ended.stdout).map(({ type, message }) => type === 'message_end' && message));
  const replies = messages.filter(({ role }) => role === 'assistant');
  const complaints = ended.stderr.split('\n').filter((line) => /^(Warning|Extension error)\b/.test(line));
  return {
    facts: { ...skillFacts(listing), reply: replies.length > 0 ? textOf(replies.at(-1)?.content) : null },
    warnings: [
      ...(listing ? [] : [unreadableListing]),
      ...findIgnoredConfig(evidence, listing, toolNames(first).includes('read')),
      ...unique(complaints).map((line) => `pi printed: ${clip(line, 400)}`),
    ],
    error: findError(evidence, replies),
    logLines: [],
    placeholderTools: [],
    indirectTools: (row.tools ?? []).filter((name) => /^[+-]|\*/.test(name)),
    printed: messages.map(toWire),
    judgeCalls: (calls) => calls.map(judgeCall),
    unobservable: ['calls.denied', 'calls.codes'],
    inventory: { names: [], dormant: [], plugins: {} },
  };
}

/** The system prompt less what the row put into it, which may well speak of skills. */
function withoutUserText(system: string, { row, files, instructions = '' }: Evidence): string {
  const rest = system.replace(instructions, '');
  if (!/skill/i.test(rest)) return rest;
  const args = ownArguments(row);
  const given = args.filter((_arg, index) => args[index - 1]?.endsWith('system-prompt'));
  const contextFiles = walkSources(files.root)
    .map(([file]) => file)
    .filter((file) => /\/(AGENTS|CLAUDE|(APPEND_)?SYSTEM)[\w.]*\.md$/i.test(file) || given.includes(file));
  return [...contextFiles.map((file) => files.read(file) ?? ''), ...given]
    .map((text) => text.trim())
    .filter((text) => /available.skills|SKILL\.md/i.test(text))
    .reduce((result, text) => result.replace(text, ''), rest);
}

/** One of pi's messages, as far as it holds calls and results, in the API's form. */
function toWire({ role, content, toolCallId = null, isError = false }: JsonObject): Observation['printed'][number] {
  if (role === 'toolResult') {
    return {
      role: 'user',
      blocks: [{ type: 'tool_result', tool_use_id: toolCallId, content: content ?? null, is_error: isError }],
    };
  }
  const calls = mapsIn(content).filter(({ type }) => type === 'toolCall');
  return {
    role: String(role),
    blocks: calls.map((call) => ({ ...call, type: 'tool_use', input: call.arguments ?? {} })),
  };
}

function judgeCall({ name, result, isError }: AnsweredCall): JudgedCall {
  const isRefused = result.startsWith(`Tool ${name} not found`) || result.startsWith('Validation failed for tool');
  return { name, result, outcome: isError ? (isRefused ? 'refused' : 'failed') : 'ok' };
}

function findError({ ended, version }: Evidence, replies: JsonObject[]): string | undefined {
  const flag = /^Error: Unknown options?: (.+)/m.exec(ended.stderr)?.[1];
  if (flag) return describeRejectedFlag(`pi ${version}`, flag);
  // In JSON mode pi exits 0 after an API error.
  const last = replies.at(-1);
  if (last?.stopReason === 'error' || last?.stopReason === 'aborted') {
    return `The session ended in an API error: ${clip(String(last.errorMessage ?? last.stopReason), 400)}`;
  }
  if (ended.exitCode !== 0) return `pi ${version} ${describeEnd(ended)}.`;
  return last ? undefined : `pi ${version} gave no reply. It ${describeEnd(ended)}.`;
}
