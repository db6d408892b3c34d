import semver from 'semver';
import type { ThreadKind } from '../../../core/recording.js';
import { opensLike } from '../../../model/threads.js';
import { type ModelRequest, userTexts } from '../../../protocol/request.js';
import type { ThreadQuestion } from '../../harness.js';

/** From this version on, the request of every subagent that the model starts is known to carry its id. */
const labelsAgentsSince = '2.1.303';

const hookAgent = /^You are (evaluating a (\w+ )?hook|verifying a stop condition)\b/;
const compaction = /^(CRITICAL: Respond with TEXT ONLY|Your task is to create a detailed summary of the conversation)/;
const continuation = 'This session is being continued from a previous conversation';

export function threadOf({ request, headers, firstMain, prompts, version }: ThreadQuestion): ThreadKind {
  if (isOnTheSide(request)) return 'side';
  if (headers['x-claude-code-agent-id'] || isForkedCommand(request, prompts)) return 'child';
  if (!firstMain) return 'main';
  if (request.tools.length === 0 && firstMain.tools.length > 0) return 'side';
  // After /clear or a compaction the conversation opens differently, under the same system prompt.
  if (opensLike(request, firstMain) || roleOf(request) === roleOf(firstMain)) return 'main';
  return semver.gte(version, labelsAgentsSince) ? 'main' : 'child';
}

export const isInjected = (text: string): boolean =>
  text.startsWith('<system-reminder>') && text.trimEnd().endsWith('</system-reminder>');

/** Whether the request asks for a title, a hook's verdict or a summary. */
function isOnTheSide(request: ModelRequest): boolean {
  // A title request can come first. Like a main request under `tools: []` it has no tools, but it asks for JSON.
  if (request.tools.length === 0 && request.wantsNoProse) return true;
  return hookAgent.test(roleOf(request)) || compaction.test(userTexts(request.messages).at(-1) ?? '');
}

/** A `/name` prompt of a skill with `context: fork` starts a child with no id, which holds nothing the user typed. */
function isForkedCommand({ messages }: ModelRequest, prompts: string[]): boolean {
  if (!prompts.some((prompt) => prompt.startsWith('/'))) return false;
  const isTyped = (text: string) =>
    text.includes('<command-name>') ||
    text.includes(continuation) ||
    prompts.some((prompt) => text.trim() === prompt.trim());
  return !userTexts(messages).some(isTyped);
}

/** The opening of the system prompt's last part, which says whose request this is. */
const roleOf = ({ system }: ModelRequest): string => (system.at(-1) ?? '').trim().slice(0, 200);
