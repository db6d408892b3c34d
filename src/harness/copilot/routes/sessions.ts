import { type Row, rootVariable } from '../../../core/row.js';
import { filterMap } from '../../../support/json.js';
import { quietNpm, withoutOptions } from '../../routes.js';

const controlHome = '.probe/copilot-control';

export const guarded = (row: Row): Row => ({ ...row, env: { ...row.env, ...quietNpm } });

/** The control has a home of its own and trusts no folder, so no hook or sandbox holds. `--allow-all` gives no trust. */
export const control = (row: Row): Row => ({
  ...withoutOptions(row),
  flags: { 'allow-all': true },
  env: {
    ...filterMap(row.env, (name) => !/^(GITHUB_)?COPILOT_/.test(name)),
    ...quietNpm,
    COPILOT_HOME: `${rootVariable}/${controlHome}`,
  },
});
