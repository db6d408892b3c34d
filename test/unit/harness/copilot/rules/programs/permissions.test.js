import test from 'ava';
import { flagFor } from '#src/harness/copilot/rules/programs/permissions.js';

test('a flag is advised for a file or a command, and never for a folder', (t) => {
  t.deepEqual(['Read(./.env)', 'Read(cfg/p.json)', 'Bash(git push:*)'].map(flagFor), [
    "--deny-tool='read(.env)'",
    "--deny-tool='read(cfg/p.json)'",
    "--deny-tool='shell(git push)'",
  ]);
  t.deepEqual(['Read(./secrets)', 'Read(secrets/)', 'Read(.ssh)', 'Read(conf.d)', 'Read(a/**)'].filter(flagFor), []);
});
