import fs from 'node:fs';
import path from 'node:path';

const note = (line) => fs.appendFileSync(path.join(process.env.PROBE_ROOT, 'reload.log'), `${line}\n`);

// Adds /reload-now, injects context at each session start, and notes what happens in $PROBE_ROOT/reload.log.
export default function reloadCommand(pi) {
  pi.on('session_start', ({ reason }) => {
    note(`start ${reason}`);
    pi.sendMessage({ customType: 'context', content: 'CONTEXT-5308', display: false });
  });

  pi.registerCommand('reload-now', {
    description: 'Reloads extensions, then tries the context from before.',
    async handler(_args, context) {
      await context.reload();
      try {
        context.sessionManager.getBranch();
        note('context usable');
      } catch (error) {
        note(`context ${/stale/i.test(error.message) ? 'stale' : error.message}`);
      }
    },
  });
}
