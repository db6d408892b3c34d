import fs from 'node:fs';
import path from 'node:path';
import { messageOf, UsageError } from '../../../support/errors.js';
import { decodeText, resolvePath, statOf } from '../../../support/files.js';
import { isMap, mapAt, mapsIn, textAt } from '../../../support/json.js';
import type { TranscriptEvent, Transcripts } from '../../harness.js';

function sessionDirIn(folder: string): string | undefined {
  const file = path.join(folder, 'settings.json');
  try {
    if (!statOf(file)?.isFile()) return undefined;
    const settings = mapAt(JSON.parse(decodeText(fs.readFileSync(file)).trim() || '{}'));
    return textAt(settings.sessionDir);
  } catch (error) {
    throw new UsageError(
      `${file} could not be read for its sessionDir: ${messageOf(error)}. Mend it, or name the transcripts' folder.`,
    );
  }
}

export const transcripts: Transcripts = {
  folder(env) {
    const agentFolder = resolvePath(env.PI_CODING_AGENT_DIR || '~/.pi/agent');
    return resolvePath(
      env.PI_CODING_AGENT_SESSION_DIR ||
        (sessionDirIn(resolvePath('.pi')) ?? sessionDirIn(agentFolder)) ||
        path.join(agentFolder, 'sessions'),
    );
  },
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
        time: textAt(timestamp),
      }));
  },
  blindSpots:
    "pi's fork children and --no-session runs leave no transcript here, and a skill counts only when its SKILL.md is loaded with read.",
};
