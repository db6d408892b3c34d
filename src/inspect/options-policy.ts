import { type StatedEntry, withoutSecrets } from '../harness/shared/policy/entries.js';
import type { Subject } from '../harness/subject.js';
import { UsageError } from '../support/errors.js';
import { digestOf } from '../support/json.js';
import { type FolderOptions, optionsFile, readFolderOptions } from './folder-options.js';

/** The default is `note`. */
const failOnStrictness = { note: 0, warning: -1, error: -2 };

/** The policy entries of a folder's .probe.yaml. A file with a mistake, which a base may have, gives one entry. */
export function optionEntries(subject: Subject): StatedEntry[] {
  try {
    const options = readFolderOptions(subject);
    return options ? entriesOf(options) : [];
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return [{ kind: 'setting', name: optionsFile, value: 'not valid', file: optionsFile, line: 1 }];
  }
}

function entriesOf({ file, ignore, failOn, maxTokens, guards }: FolderOptions): StatedEntry[] {
  const setting = (name: string, value: string, strictness: number, line = 1) =>
    ({ kind: 'setting', name, value, strictness, file, line }) as const;
  return [
    ...ignore.map(({ code, file: glob, subject, at }) => {
      const name = `ignore: ${code}${glob ? ` in ${glob}` : ''}${subject ? ` about ${subject}` : ''}`;
      return { ...setting(withoutSecrets(name), '', -1, at.line), identity: name };
    }),
    ...(failOn ? [setting('failOn', failOn, failOnStrictness[failOn])] : []),
    ...(maxTokens ? [setting('maxTokens', String(maxTokens), 1 / maxTokens)] : []),
    ...guards.map(({ name, goal, at }) => ({
      ...setting(`guards.${name}`, withoutSecrets(JSON.stringify(goal)), 1, at.line),
      digest: digestOf(goal),
    })),
  ];
}
