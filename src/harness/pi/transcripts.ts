import path from 'node:path';
import { resolvePath } from '../../support/files.js';
import { isMap, mapsIn } from '../../support/json.js';
import type { TranscriptEvent, Transcripts } from '../harness.js';

export const transcripts: Transcripts = {
  folder: (env) =>
    resolvePath(env.PI_CODING_AGENT_SESSION_DIR || path.join(env.PI_CODING_AGENT_DIR || '~/.pi/agent', 'sessions')),
  hint: /"tool(Call|Result)"/,
  read({ message, timestamp }): TranscriptEvent[] {
    if (!isMap(message)) return [];
    // A result names its tool even if no such tool was registered. Only `isError: false` shows that it ran.
    if (message.role === 'toolResult')
      return [{ kind: 'result', id: String(message.toolCallId), ok: message.isError === false }];
    return mapsIn(message.content)
      .filter(({ type }) => type === 'toolCall')
      .map(({ id, name, arguments: input }) => ({
        kind: 'call',
        id: String(id),
        tool: String(name),
        skill: name === 'read' && isMap(input) ? /([^/]+)\/SKILL\.md$/.exec(String(input.path))?.[1] : undefined,
        time: typeof timestamp === 'string' ? timestamp : undefined,
      }));
  },
  blindSpots:
    "pi's fork children and --no-session runs leave no transcript here, and a skill counts only when its SKILL.md is loaded with read.",
};
