import test from 'ava';
import { openFolder } from '#src/guard/folder.js';
import { repository } from '../../../../helpers/inspect/checkouts.js';

test("deny rules in Copilot's own settings give goals, at their lines", (t) => {
  const text =
    '{\r\n// Ours.\r\n"permissions": {"deny": [\r\n"read(.env)",\r\n"shell(npm publish)",\r\n"Edit(a.lock)",\r\n]}}';
  const { goals } = openFolder(repository(t, { '.github/copilot/settings.json': text }), [], {});
  t.deepEqual(
    goals.map(({ goal, statedAt }) => [goal, statedAt.line]),
    [
      [{ read: '.env' }, 4],
      [{ run: 'npm publish' }, 5],
      [{ write: 'a.lock' }, 6],
    ],
  );
});
