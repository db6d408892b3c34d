import type { ThreadKind } from '../../../core/recording.js';
import { compactionRole } from '../../../protocol/openai-responses/compaction.js';
import { type ModelRequest, userTexts } from '../../../protocol/request.js';
import { parseMap } from '../../../support/json.js';
import type { ThreadQuestion } from '../../harness.js';
import { isMemory } from './memory.js';

export const isInjected = (text: string): boolean =>
  isMemory(text) || /^<(environment_context|skill|subagent_notification|turn_aborted)>/.test(text);

export const asksForSummary = ({ messages }: ModelRequest): boolean =>
  messages.at(-1)?.role === compactionRole ||
  userTexts(messages.slice(-1)).some((text) => text.startsWith('You are performing a CONTEXT CHECKPOINT COMPACTION'));

export const requestKindOf = (headers: ThreadQuestion['headers']): string =>
  String(parseMap(String(headers['x-codex-turn-metadata']))?.request_kind ?? 'turn');

export function threadOf({ request, headers }: ThreadQuestion): ThreadKind {
  if (requestKindOf(headers) !== 'turn' || asksForSummary(request)) return 'side';
  const subagent = headers['x-openai-subagent'];
  if (subagent === undefined) return 'main';
  return subagent === 'collab_spawn' ? 'child' : 'side';
}
