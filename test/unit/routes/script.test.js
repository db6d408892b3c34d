import test from 'ava';
import { blankRow } from '#src/core/row.js';
import { harnesses } from '#src/harness/registry.js';
import { bareRow } from '#src/routes/script.js';

for (const { title, routes } of harnesses)
  test(`${title}: npm asks for no updates in the guarded session or the control`, (t) => {
    const row = bareRow({ ...blankRow, env: { npm_config_update_notifier: 'true' } });
    for (const { env } of [routes.guarded?.(row) ?? row, routes.control(row)])
      t.is(env.npm_config_update_notifier, 'false');
  });
