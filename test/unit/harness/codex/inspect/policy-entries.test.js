import test from 'ava';
import { surveyCodex } from '#src/harness/codex/config/survey.js';
import { policyEntries } from '#src/harness/codex/inspect/policy-entries.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { folderWith } from '../../../../helpers/files.js';
import { lines } from '../../../../helpers/inspect/codex-inspections.js';

test('each hook of a config.toml has its own line', (t) => {
  const hook = (command) => ['[[hooks.Stop]]', '[[hooks.Stop.hooks]]', 'type = "command"', `command = "${command}"`];
  const { subject } = openCheckout(
    folderWith(t, { '.codex/config.toml': lines(...hook('true'), ...hook('false')) }),
    {},
  );
  t.like(policyEntries(surveyCodex(subject), subject, []), [
    { value: 'true', line: 2 },
    { value: 'false', line: 6 },
  ]);
});
