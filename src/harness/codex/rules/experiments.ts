import { stringify } from 'smol-toml';
import type { Row } from '../../../core/row.js';
import type { JsonObject } from '../../../support/json.js';
import type { Trials } from '../../inspector.js';
import type { ConfigFile } from '../../shared/config/config-file.js';
import { makeStandInRow } from '../../shared/session/stand-in-row.js';
import { isInHome } from '../../subject.js';
import { withKey } from '../config/toml-edits.js';

export const configInCell = ({ file }: ConfigFile): string =>
  `${isInHome(file) ? 'home' : 'workspace'}/.codex/config.toml`;

/** Gives a key a value that no setting takes. Codex then exits at once if it reads the key, and starts if it doesn't. */
export const badValueRow = (keys: string[], file = 'home/.codex/config.toml', around: JsonObject = {}): Row =>
  makeStandInRow(`a bad value for ${keys.join('.')} in ${file}`, { [file]: stringify(withKey(around, keys, [[0.5]])) });

/** What Codex printed if it exited on a row. Otherwise an empty text. */
export const exitMessage = (trials: Trials, { id }: Row): string => trials.failureOf(id)?.recording?.ended.stderr ?? '';

/** For a `badValueRow`. Until the row has ended, Codex neither reads nor ignores its key. */
export const readsKey = (trials: Trials, row: Row): boolean => /^Error loading config/m.test(exitMessage(trials, row));

export const ignoresKey = (trials: Trials, { id }: Row): boolean => trials.get(id) !== undefined;

export const standInGap = (what: string, { version }: Trials): string =>
  `${what}: Codex ${version} did not run probe's stand-ins as expected.`;
