import test from 'ava';
import { starter } from '#src/harness/copilot/config/starter.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { folderWith } from '../../../../helpers/files.js';

const notes = test.macro((t, event, expected) => {
  const folder = folderWith(t, { '.github/hooks/a.json': JSON.stringify({ hooks: { [event]: [{ bash: 'true' }] } }) });
  const { rows } = starter({ folder, location: '.', checkout: () => openCheckout(folder, {}).subject });
  t.regex(rows.settings.note, expected);
});

test("Copilot's row names the hooks that it expects", notes, 'sessionStart', /, and hooks run on sessionStart\.$/);
test("Copilot's row claims no hook that it doesn't expect", notes, 'preToolUse', /is dropped\.$/);
