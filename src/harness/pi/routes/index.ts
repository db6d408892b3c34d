import { type Row, rootVariable } from '../../../core/row.js';
import { quietNpm, type Routes, withoutOptions, withQuietNpm } from '../../routes.js';
import { modelsFile } from '../config/files.js';
import { readPolicy } from './policy.js';

const emptyFolder = '.probe/pi-control';

/** The control has an agent folder of its own, which holds only the models and trusts no project. */
const control = (row: Row): Row => ({
  ...withoutOptions(row),
  tools: ['read', 'bash', 'edit', 'write', 'grep'],
  flags: { 'no-extensions': true },
  env: { ...row.env, ...quietNpm, PI_CODING_AGENT_DIR: `${rootVariable}/${emptyFolder}` },
  files: { ...row.files, [`${emptyFolder}/models.json`]: { link: `../../${modelsFile}` } },
});

export const routes: Routes = { readPolicy, control, guarded: withQuietNpm };
