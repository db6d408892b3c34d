import path from 'node:path';
import type { Warning } from '../../../core/codes.js';
import type { Evidence } from '../../../facts/session.js';
import { valueAt } from '../../shared/config/saved-json.js';
import { parseSettings } from '../config/settings-files.js';
import { makeWarning, type WarningData } from './make-warning.js';
import { firstLine, type Notices } from './notices.js';

const untrusted = (lost: string, data: WarningData): Warning =>
  makeWarning(
    'untrusted-workspace',
    `The working folder isn't trusted, so Claude Code ignored ${lost}. Set trusted: true to run as in a developer's checkout`,
    data,
  );

/** Warns of the project's configuration that was ignored because the folder isn't trusted. */
export function findUntrusted(notices: Notices, { root, row, files }: Evidence): Warning[] {
  const entries = notices
    .take(/^Ignoring \d+ (\S+) entr(?:y|ies) from (.*?): this workspace has not been trusted/)
    .flatMap(([said, key = '', origins = '']) =>
      origins.split(/,? and |, /).map((file) => {
        const lost = valueAt(parseSettings(files[path.resolve(root, row.cwd, file)]), key.split('.'));
        return untrusted(`${key} in ${file}${Array.isArray(lost) ? ` (${lost.join(', ')})` : ''}`, {
          file,
          subject: key,
          said,
        });
      }),
    );
  const onlyLogged = notices
    .take(/^Dropped \d+ project-scoped (\S+) entr(?:y|ies) — workspace not yet trusted/)
    .filter(([, key]) => entries.every(({ subject }) => subject !== key))
    .map(([said, key]) => untrusted(`the project's ${key}`, { subject: key, said }));
  const hooks = notices
    .take(/^Skipping frontmatter (.*?) for (?:main-thread )?agent '(.*?)': .* not trusted/)
    .map(([said, what, agent]) => untrusted(`the ${what} of the agent ${agent}`, { subject: agent, said }));
  const loud = notices.rest();
  const others = notices
    .take(/^.*(hasTrustDialogAccepted|(workspace|folder) .*not (been |yet )?trusted)/)
    .map(({ input }) => input)
    .filter((text) => loud.includes(text))
    .map((text) => firstLine(text).replace(/\.? Run Claude Code .*/, ''));
  return [...entries, ...onlyLogged, ...hooks, ...others.map((said) => untrusted(`something: "${said}"`, { said }))];
}
