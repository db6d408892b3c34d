import { messagesOf, textsOf, userTexts } from '../protocol/request.js';
import type { JsonObject } from '../support/json.js';

/** The session's own conversation, a subagent's or fork's, or a request on the side such as for a title. */
export type Thread = 'main' | 'child' | 'side';

export interface Brief {
  marker: string;
  /** The index of the message that holds it. The child's own turns come after. */
  message: number;
}

/** The latest user text that holds a child's marker. The row's own prompts may name markers too, and don't count. */
export function findBrief(body: JsonObject, markers: string[], prompts: string[]): Brief | undefined {
  if (markers.length === 0) return undefined;
  const longestFirst = markers.toSorted((a, b) => b.length - a.length);
  for (const [message, { role, blocks }] of [...messagesOf(body).entries()].reverse()) {
    if (role !== 'user') continue;
    for (const text of textsOf(blocks).reverse()) {
      if (text.startsWith('<system-reminder>') && text.trimEnd().endsWith('</system-reminder>')) continue;
      const isPrompt = (marker: string) =>
        prompts.some((prompt) => prompt.includes(marker) && text.includes(prompt.trim()));
      const marker = longestFirst.find((candidate) => text.includes(candidate) && !isPrompt(candidate));
      if (marker !== undefined) return { marker, message };
    }
  }
  return undefined;
}

/** Whether a request opens with the same prompt as another, and so carries on its conversation. */
export function opensLike(body: JsonObject, other: JsonObject): boolean {
  const opening = (request: JsonObject) =>
    userTexts(
      messagesOf(request)
        .filter(({ role }) => role === 'user')
        .slice(0, 1),
    );
  return opening(body).includes(opening(other).at(-1) ?? '');
}
