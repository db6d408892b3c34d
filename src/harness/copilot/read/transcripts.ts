import path from 'node:path';
import { resolvePath } from '../../../support/files.js';
import { isMap, mapAt, textAt } from '../../../support/json.js';
import type { Transcripts } from '../../harness.js';
import { exitCodeOf } from './calls.js';

export const transcripts: Transcripts = {
  folder: (env) => path.join(resolvePath(env.COPILOT_HOME || '~/.copilot'), 'session-state'),
  hint: /"tool\.execution_(start|complete)"/,
  read({ type, data, timestamp }) {
    if (!isMap(data)) return [];
    const id = String(data.toolCallId);
    if (type === 'tool.execution_complete') {
      // A command that exits with an error is a success to Copilot CLI, and a failure on the other harnesses.
      const lastLine = String(mapAt(data.result).content).trimEnd().split('\n').at(-1) ?? '';
      const hasFailed = exitCodeOf(mapAt(data.shellExecution), lastLine) !== 0;
      return [{ kind: 'result', id, ok: data.success === true && !hasFailed }];
    }
    if (type !== 'tool.execution_start') return [];
    const skill = data.toolName === 'skill' ? textAt(mapAt(data.arguments).skill) : undefined;
    return [{ kind: 'call', id, tool: String(data.toolName), skill, time: textAt(timestamp) }];
  },
  blindSpots:
    'Copilot CLI keeps no transcript here of a session that was deleted or ran under another COPILOT_HOME, and a skill counts only when the model calls the skill tool.',
};
