import { type Row, rootVariable } from '../../../core/row.js';
import { quietNpm, withoutOptions } from '../../routes.js';
import { modelsFile } from '../launch/command.js';

const emptyFolder = '.probe/pi-control';

export const guarded = (row: Row): Row => ({ ...row, env: { ...row.env, ...quietNpm } });

/** The control has an agent folder of its own, which holds only the models and trusts no project. */
export const control = (row: Row): Row => ({
  ...withoutOptions(row),
  tools: ['read', 'bash', 'edit', 'write', 'grep'],
  flags: { 'no-extensions': true },
  env: { ...row.env, ...quietNpm, PI_CODING_AGENT_DIR: `${rootVariable}/${emptyFolder}` },
  files: { ...row.files, [`${emptyFolder}/models.json`]: { link: `../../${modelsFile}` } },
});
