import path from 'node:path';
import type { KeyPath } from '../../../core/edit.js';
import type { Place } from '../../../core/inspection.js';
import { listFolder } from '../../../support/files.js';
import { isMap, listAt } from '../../../support/json.js';
import { type ConfigFile, jsonPlaceOf, originsOf, spellSetting } from '../../shared/config/config-file.js';
import { isInEmptySubmodule, isInHome, resolveFrom, type Subject, statIn } from '../../subject.js';
import { isPattern, isRemote, resourceKinds, sourceOf } from './resources.js';

/** An entry of a settings file's `packages`, or of one of its lists of resources. */
export interface ListedPath extends Place {
  keys: KeyPath;
  written: string;
  /** The file that the entry names, if that is surely missing and no build or install makes it. */
  missing?: string;
  /** For a missing entry: the file that exists at the same path from the inspected folder. */
  fromFolder?: string;
}

export const listedPaths = (subject: Subject, source: ConfigFile): ListedPath[] =>
  ['packages', ...resourceKinds].flatMap((key) =>
    listAt(source.value?.[key]).map((entry, index) => {
      const keys = [key, index, ...(isMap(entry) ? ['source'] : [])];
      const written = sourceOf(entry);
      return { ...jsonPlaceOf(source, keys), keys, written, ...lookUp(subject, source, written) };
    }),
  );

function lookUp(subject: Subject, { file }: ConfigFile, written: string): Pick<ListedPath, 'missing' | 'fromFolder'> {
  if (isPattern(written) || isRemote(written) || /[*?]/.test(written)) return {};
  const missing = spellSetting(originsOf(subject), path.posix.dirname(file), written.trim());
  if (missing === undefined || !isAbsent(subject, missing) || isInEmptySubmodule(subject, missing)) return {};
  const fromFolder = resolveFrom(subject, '.', written);
  if (!isInHome(file) && !/^[/~]/.test(written) && statIn(subject, fromFolder)) return { missing, fromFolder };
  const isMade =
    /(^|\/)(node_modules|dist|\.pi\/(npm|git))\//.test(missing) ||
    subject.ignoredAmong?.([missing, `${missing}/a`]).length;
  return isMade ? {} : { missing };
}

/** A link that leads out of the repository can't be located. So this looks for the name in its parent folder. */
function isAbsent(subject: Subject, file: string): boolean {
  const parent = path.posix.dirname(file);
  if (subject.locate(file) !== undefined || parent === file) return false;
  const location = subject.locate(parent === '~' ? '~/.' : parent);
  return location === undefined ? isAbsent(subject, parent) : !listFolder(location).includes(path.posix.basename(file));
}
