import type { Brief } from '../core/recording.js';
import { type ModelRequest, textsOf, userTexts } from '../protocol/request.js';

interface BriefSearch {
  markers: string[];
  /** The row's own prompts may name markers too, and don't count. */
  prompts: string[];
  /** Picks out the texts that the harness adds by itself, which don't count either. */
  isInjected?(text: string): boolean;
}

/** Finds the latest user text that holds a child's marker. */
export function findBrief(
  { messages }: ModelRequest,
  { markers, prompts, isInjected }: BriefSearch,
): Brief | undefined {
  if (markers.length === 0) return undefined;
  const longestFirst = markers.toSorted((a, b) => b.length - a.length);
  for (const [index, message] of [...messages.entries()].reverse()) {
    if (message.role !== 'user') continue;
    for (const text of textsOf(message).reverse()) {
      if (isInjected?.(text)) continue;
      const isPrompt = (marker: string) =>
        prompts.some((prompt) => prompt.includes(marker) && text.includes(prompt.trim()));
      const marker = longestFirst.find((candidate) => text.includes(candidate) && !isPrompt(candidate));
      if (marker !== undefined) return { marker, message: index };
    }
  }
  return undefined;
}

/** Whether a request opens with the same prompt as another, and so carries on its conversation. */
export function opensLike(request: ModelRequest, other: ModelRequest): boolean {
  const opening = ({ messages }: ModelRequest) => userTexts(messages.filter(({ role }) => role === 'user').slice(0, 1));
  return opening(request).includes(opening(other).at(-1) ?? '');
}
