import path from 'node:path';
import { resolvePath } from '../../../support/files.js';
import { isMap, mapAt, mapsIn, textAt } from '../../../support/json.js';
import type { TranscriptEvent, Transcripts } from '../../harness.js';

export const transcripts: Transcripts = {
  folder: (env) => path.join(resolvePath(env.CLAUDE_CONFIG_DIR || '~/.claude'), 'projects'),
  hint: /"tool_(use|result)"/,
  read: ({ message, timestamp }) =>
    mapsIn(mapAt(message).content).flatMap((block): TranscriptEvent[] => {
      if (block.type === 'tool_result')
        return [{ kind: 'result', id: String(block.tool_use_id), ok: block.is_error !== true }];
      if (block.type !== 'tool_use') return [];
      const skill = block.name === 'Skill' && isMap(block.input) ? block.input.skill : undefined;
      const call = { kind: 'call', id: String(block.id), tool: String(block.name) } as const;
      return [{ ...call, skill: textAt(skill), time: textAt(timestamp) }];
    }),
  blindSpots:
    'Claude Code deletes old transcripts (cleanupPeriodDays), writes none under --no-session-persistence, and delivers a /skill prompt with no call.',
};
