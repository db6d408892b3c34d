import * as z from 'zod';
import { findingCodes, type Severity, severities } from '../core/finding-codes.js';
import type { Goal } from '../core/guard.js';
import type { IgnoreEntry, Place } from '../core/inspection.js';
import { largestText, prefixesUp, readBytes, type Subject, statIn } from '../harness/subject.js';
import { decodeSource } from '../matrix/load.js';
import { goal } from '../matrix/schema/keys.js';
import { readId } from '../matrix/schema/readers.js';
import { validate } from '../matrix/schema/validate.js';
import { fields, filled, key, listOf, plain, recordOf } from '../matrix/schema/values.js';
import { MatrixDocument, type Path } from '../matrix/yaml/document.js';
import { unwrap } from '../matrix/yaml/scalar.js';
import { UsageError } from '../support/errors.js';
import { isMap } from '../support/json.js';

export const optionsFile = '.probe.yaml';

/** What a folder's .probe.yaml says. Its paths start at that file's folder. */
export interface FolderOptions {
  file: string;
  ignore: IgnoreEntry[];
  failOn?: Severity;
  maxTokens?: number;
  guards: { name: string; goal: Goal; at: Place }[];
}

const oneOf = <T extends string>(names: Record<T, unknown>) => plain(z.enum(Object.keys(names) as [T, ...T[]]));

const schema = fields({
  ignore: key(
    listOf(
      fields({
        code: oneOf(findingCodes),
        file: key(filled, 'A glob.'),
        subject: key(filled, 'The key, rule or name concerned.'),
        reason: key(filled, 'Why the finding is accepted.'),
      }),
    ),
    'The findings to accept.',
  ),
  failOn: key(oneOf(severities), 'The lowest severity that exits 1.'),
  maxTokens: key(plain(z.int().positive()), "What the folder's own items may cost."),
  guards: key(recordOf(goal, readId), 'Name -> an effect that should be impossible.'),
});

/** Reads the file in the inspected folder, or else the one at the top of its repository. A mistake is a `UsageError`. */
export function readFolderOptions(subject: Subject): FolderOptions | undefined {
  const file = ['', prefixesUp(subject).at(-1)]
    .map((prefix) => prefix + optionsFile)
    .find((name) => statIn(subject, name)?.isFile());
  if (file === undefined) return undefined;
  if ((statIn(subject, file)?.size ?? 0) > largestText) throw new UsageError(`${file} is too large to be read.`);
  const document = new MatrixDocument(decodeSource(readBytes(subject, file), file), file);
  if (unwrap(document.value) === null) return { file, ignore: [], guards: [] };
  if (!isMap(document.value)) document.fail([], 'this must be a map, with guards, ignore, failOn or maxTokens.');
  const { ignore, failOn, maxTokens, guards } = validate(document, schema, () => false);
  const placeOf = (path: Path): Place => ({ file, line: Number(document.placeOf(path, 'key').split(':').at(-2)) });
  return {
    file,
    ignore: (ignore ?? []).map((entry, index) => ({ ...entry, at: placeOf(['ignore', index]) })),
    failOn: failOn ?? undefined,
    maxTokens: maxTokens ?? undefined,
    guards: document
      .inFileOrder(['guards'], guards)
      .map(([name, goal]) => ({ name, goal, at: placeOf(['guards', name]) })),
  };
}
