import type { SessionError } from '../core/codes.js';
import type { Evidence, Reading } from '../facts/session.js';
import { describeEnd } from '../process/spawn.js';
import { groupBy } from '../support/json.js';

/** Says why a session's facts can't be trusted. Of several causes, it picks the one that explains the others. */
export function findSessionError({ ended, exchanges, main }: Evidence, reading: Reading): SessionError | undefined {
  const conversations = exchanges.filter(({ thread }) => thread !== 'side');
  const threads = groupBy(conversations, ({ thread, brief }) => brief?.marker ?? thread);
  const fault = [...threads.values()].map((thread) => thread.at(-1)?.fault).find(Boolean);
  if (ended.cutShort) {
    const advice = ended.timedOut ? " If it needs longer, raise the row's timeout." : '';
    return { code: 'cut-short', message: `The session ${describeEnd(ended)}.${advice}${fault ? ` ${fault}` : ''}` };
  }
  if (fault) return { code: 'api-error', message: fault };
  if (reading.error?.code === 'api-error' && main.at(-1)?.exchange.scriptedError) return undefined;
  // Whether a session whose prompts were all stopped is an error depends on what the row expects.
  if (reading.error || main.length > 0 || reading.promptsBlocked) return reading.error;
  const reply = reading.reply ? ` It replied: ${JSON.stringify(reading.reply)}` : '';
  return { code: 'no-main-request', message: `The session made no main request, so nothing was observed.${reply}` };
}
