import type { Edit, KeyPath } from '../../../../core/edit.js';
import type { Json } from '../../../../support/json.js';
import type { Hook } from '../../config/declared.js';

/** Sets a key of a hook's file. `undefined` where the keys don't start at the top of a JSON file. */
export const setIn = ({ source }: Hook, path: KeyPath, value: Json): Edit[] | undefined =>
  source.isPart ? undefined : [{ file: source.file, kind: 'set', path, value }];
