import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';

// Adds `fork`: a second pi that starts from a copy of this conversation, with a brief as its last prompt.
export default function forkTool(pi) {
  pi.registerTool({
    name: 'fork',
    label: 'Fork',
    description: 'Hands a brief to a copy of this session, and returns its report.',
    parameters: {
      type: 'object',
      properties: {
        brief: { type: 'string' },
        tools: { type: 'string', description: 'Limits the copy to these tools, separated by commas.' },
      },
      required: ['brief'],
    },
    async execute(_id, { brief, tools }, signal, _onUpdate, { cwd, sessionManager }) {
      const session = path.join(fs.mkdtempSync(path.join(os.tmpdir(), 'fork-')), 'session.jsonl');
      const entries = [sessionManager.getHeader(), ...sessionManager.getBranch()];
      fs.writeFileSync(session, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));

      const args = [process.argv[1], '--session', session, ...(tools ? ['--tools', tools] : []), '-p'];
      const running = promisify(execFile)(process.execPath, args, { cwd, signal });
      running.child.stdin.end(brief);
      return { content: [{ type: 'text', text: (await running).stdout }], details: {} };
    },
  });
}
