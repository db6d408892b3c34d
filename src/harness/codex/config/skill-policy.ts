import { parseDocument, stringify } from 'yaml';
import { fromLeaves, isMap, type Leaf, leavesOf } from '../../../support/json.js';

/** A skill's agents/openai.yaml, and the other names and places that people give it. */
export const isPolicyFile = (file: string): boolean => /(^|\/)openai\.ya?ml$/.test(file);

const policyKeys = ['policy', 'allow_implicit_invocation'];

/** The entry that is meant to unlist the skill, wherever it stands and however it is spelt. */
export function findHidingEntry(text = ''): Leaf | undefined {
  const document = parseDocument(text, { logLevel: 'silent' });
  const value: unknown = document.errors.length === 0 && !/(^|\s)\*\w/.test(text) ? document.toJS() : undefined;
  if (document.errors.length === 0 && document.getIn(policyKeys) === false) return { path: policyKeys, value: false };
  return leavesOf(isMap(value) ? value : {}).find(
    (leaf) =>
      /^allow.?implicit.?invocation$/i.test(leaf.path.at(-1) ?? '') && /^(false|no|off)$/i.test(`${leaf.value}`),
  );
}

/** Whether a policy file unlists its skill in the one spelling that Codex reads. */
export function isHiddenBy(text?: string): boolean {
  const entry = findHidingEntry(text);
  return entry?.value === false && `${entry.path}` === `${policyKeys}`;
}

/** Keeps only the hiding entry, since the file may also name servers to install. */
export function inertPolicy(text?: string): string | undefined {
  const entry = findHidingEntry(text);
  return entry && stringify(fromLeaves([entry]));
}
