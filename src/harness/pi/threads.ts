import { opensLike, type Thread } from '../../model/threads.js';
import { answeredCalls, messagesOf, toolNames, userTexts } from '../../protocol/request.js';
import type { ThreadQuestion } from '../harness.js';

// A child has its parent's system prompt and headers, so only the conversation tells them apart.
export function threadOf({ exchange: { body }, firstMain, brief, prompts }: ThreadQuestion): Thread {
  const messages = messagesOf(body);
  const holdsPrompt = userTexts(messages).some((text) => prompts.some((prompt) => text.includes(prompt.trim())));
  if (brief) return 'child';
  if (!firstMain) return 'main';
  // A fork inherits the call that started it, still unanswered, and pi fills the gap with this text.
  if (answeredCalls(messages).some(({ result }) => result === 'No result provided')) return 'child';
  if (opensLike(body, firstMain.body)) return 'main';
  if (toolNames(body).length === 0 && toolNames(firstMain.body).length > 0) return 'side';
  return holdsPrompt ? 'main' : 'child';
}
