import path from 'node:path';
import { decodeItem } from '../../../protocol/openai-responses/decode.js';
import { allStringsIn } from '../../../protocol/request.js';
import { resolvePath } from '../../../support/files.js';
import { isMap, textAt, unique } from '../../../support/json.js';
import type { TranscriptEvent, Transcripts } from '../../harness.js';
import { scriptTool } from '../launch/code-mode.js';
import { outcomeOf } from './outcomes.js';

const shell = /^(exec_command|shell_command|shell)$/;

export const transcripts: Transcripts = {
  folder: (env) => path.join(resolvePath(env.CODEX_HOME || '~/.codex'), 'sessions'),
  hint: /"(function|custom_tool|tool_search)_(call|call_output|output)"/,
  read({ type, payload, timestamp }) {
    if (type !== 'response_item' || !isMap(payload)) return [];
    const time = textAt(timestamp);
    return decodeItem(payload)
      .flatMap(({ parts }) => parts)
      .flatMap((part): TranscriptEvent[] => {
        if (part.kind === 'result') {
          const outcome = outcomeOf(part.texts.join('\n')) ?? 'ok';
          return [{ kind: 'result', id: part.id, ok: outcome === 'ok' || outcome === 'running' }];
        }
        if (part.kind !== 'call') return [];
        const { id } = part;
        const text = allStringsIn(part.input).join('\n');
        const inner = part.name === scriptTool ? [...text.matchAll(/\btools(?:\.|\[["'])(\w+)/g)] : [];
        const skill = /([^/\s"']+)\/SKILL\.md\b/.exec(text)?.[1];
        const tools = unique([part.name, ...inner.map(([, name = '']) => name)]);
        return tools.map((tool) => ({ kind: 'call', id, tool, skill: shell.test(tool) ? skill : undefined, time }));
      });
  },
  blindSpots:
    "Codex's --ephemeral runs leave no transcript. A tool counts once for each script that names it, a failure only where the result says so, and a skill only when a command names its SKILL.md.",
};
