import type { ThreadKind } from '../../../core/recording.js';
import { opensLike } from '../../../model/threads.js';
import { answeredCalls, systemText, userTexts } from '../../../protocol/request.js';
import type { ThreadQuestion } from '../../harness.js';

// A child has its parent's system prompt and headers, so only the conversation tells them apart.
export function threadOf({ request, firstMain, brief, prompts }: ThreadQuestion): ThreadKind {
  const { messages } = request;
  const holdsPrompt = userTexts(messages).some((text) => prompts.some((prompt) => text.includes(prompt.trim())));
  // A summary request quotes the conversation, with its prompts and briefs.
  if (systemText(request).startsWith('You are a context summarization assistant')) return 'side';
  if (brief) return 'child';
  if (!firstMain) return 'main';
  // A fork inherits the call that started it, still unanswered, and pi fills the gap with this text.
  if (answeredCalls(messages).some(({ result }) => result === 'No result provided')) return 'child';
  if (opensLike(request, firstMain)) return 'main';
  if (request.tools.length === 0 && firstMain.tools.length > 0) return 'side';
  const isCompacted = userTexts(messages)[0]?.startsWith('The conversation history before this point was compacted');
  return holdsPrompt || isCompacted ? 'main' : 'child';
}
