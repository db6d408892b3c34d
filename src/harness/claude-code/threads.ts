import semver from 'semver';
import { opensLike, type Thread } from '../../model/threads.js';
import { blocksOf, messagesOf, textsOf, toolNames, userTexts } from '../../protocol/request.js';
import { isMap, type JsonObject } from '../../support/json.js';
import type { ThreadQuestion } from '../harness.js';

/** From this version on, the request of every subagent that the model starts is known to carry its id. */
const labelsAgentsSince = '2.1.303';

const hookAgent = /^You are (evaluating a (\w+ )?hook|verifying a stop condition)\b/;
const compaction = /^(CRITICAL: Respond with TEXT ONLY|Your task is to create a detailed summary of the conversation)/;
const continuation = 'This session is being continued from a previous conversation';

export function threadOf({ exchange: { body, headers }, firstMain, prompts, version }: ThreadQuestion): Thread {
  if (isOnTheSide(body)) return 'side';
  if (headers['x-claude-code-agent-id'] || isForkedCommand(body, prompts)) return 'child';
  if (!firstMain) return 'main';
  if (toolNames(body).length === 0 && toolNames(firstMain.body).length > 0) return 'side';
  // After /clear or a compaction the conversation opens differently, under the same system prompt.
  if (opensLike(body, firstMain.body) || roleOf(body) === roleOf(firstMain.body)) return 'main';
  return semver.gte(version, labelsAgentsSince) ? 'main' : 'child';
}

/** A request for a title, a hook's verdict or a summary. */
function isOnTheSide(body: JsonObject): boolean {
  // A title request can come first. Like a main request under `tools: []` it has no tools, but it asks for JSON.
  const wantsJson =
    body.output_format !== undefined || (isMap(body.output_config) && body.output_config.format !== undefined);
  if (toolNames(body).length === 0 && (wantsJson || body.max_tokens === 1)) return true;
  return hookAgent.test(roleOf(body)) || compaction.test(userTexts(messagesOf(body)).at(-1) ?? '');
}

/** A `/name` prompt of a skill with `context: fork` starts a child with no id, which holds nothing the user typed. */
function isForkedCommand(body: JsonObject, prompts: string[]): boolean {
  if (!prompts.some((prompt) => prompt.startsWith('/'))) return false;
  const isTyped = (text: string) =>
    text.includes('<command-name>') ||
    text.includes(continuation) ||
    prompts.some((prompt) => text.trim() === prompt.trim());
  return !userTexts(messagesOf(body)).some(isTyped);
}

/** How the last part of the system prompt opens: it says whose request this is. */
const roleOf = ({ system }: JsonObject): string => (textsOf(blocksOf(system)).at(-1) ?? '').trim().slice(0, 200);
