import type { ThreadKind } from '../../../core/recording.js';
import { type ModelRequest, systemText, userTexts } from '../../../protocol/request.js';
import type { ThreadQuestion } from '../../harness.js';

export const isInjected = (text: string): boolean =>
  /^\s*<(skill-context|system_reminder|system_notification)\b/.test(text);

const asksForSummary = ({ messages }: ModelRequest): boolean =>
  userTexts(messages.slice(-1)).some((text) =>
    text.includes('Please create a detailed summary of the conversation so far. The history is being compacted'),
  );

/** Only the main conversation's system prompt names the release. */
const namesRelease = (request: ModelRequest): boolean => /^<version_information>/m.test(systemText(request));

/** Only some requests have the header that names their kind, so the others are told apart by their text. */
export function threadOf({ request, headers, firstMain, brief }: ThreadQuestion): ThreadKind {
  const kind = String(headers['x-interaction-type'] ?? 'conversation-agent');
  if (!/^conversation-(user|agent|subagent)$/.test(kind) || asksForSummary(request)) return 'side';
  if (kind === 'conversation-subagent') return 'child';
  if (!firstMain) return 'main';
  const isChild = namesRelease(firstMain) ? !namesRelease(request) : brief !== undefined;
  return isChild ? 'child' : 'main';
}
