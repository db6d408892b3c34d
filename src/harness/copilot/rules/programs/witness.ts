import type { Reach } from '../../../../core/reach.js';
import { mapAt, stringsIn } from '../../../shared/config/config-file.js';
import { withoutSecrets } from '../../../shared/policy/entries.js';
import { isInHome } from '../../../subject.js';
import type { Witness } from '../../../witness.js';
import type { Surveyed } from './mirror.js';

/** Copilot's policy has no deny entry, so the rules that are written in its settings files are listed here. */
export const witness: Witness<Surveyed> = {
  sightings: ({ settingsFiles }, _trials, findings) =>
    settingsFiles.flatMap(({ file, meant }) => {
      const fault = findings.find((one) => one.file === file && one.subject === 'permissions.deny');
      return (isInHome(file) ? [] : stringsIn(mapAt(meant?.permissions).deny)).map(
        (rule): Reach => ({
          ...{ kind: 'deny', name: withoutSecrets(rule), file },
          ...(fault ? { state: 'fails', reason: fault.message } : { state: 'not checked' }),
        }),
      );
    }),
};
