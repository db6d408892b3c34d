import semver from 'semver';
import type { Harness } from '../harness/harness.js';
import { UsageError } from '../support/errors.js';
import { resolvePath } from '../support/files.js';
import { checkHarnesses, splitHarness } from './harness-spec.js';

export interface Spec {
  kind: 'exact' | 'range' | 'tag' | 'installed' | 'path';
  /** The text is normalized: an exact version has no leading `v`, and a path is absolute. */
  text: string;
}

export const splitSpecs = (list: string): string[] =>
  list
    .split(',')
    .map((text) => text.trim())
    .filter(Boolean);

/** Parses one item of `--on` or `versions`. */
export function parseSpec(written: string, harness: Harness, folder?: string): Spec {
  checkHarnesses([written], [harness]);
  const text = splitHarness(written).spec;
  if (text === 'installed') return { kind: 'installed', text };
  if (text.includes('/')) return { kind: 'path', text: resolvePath(text, folder) };
  const exact = semver.clean(text.replace(/^V/, 'v'));
  if (exact) return { kind: 'exact', text: requireSupported(exact, harness) };
  if (semver.validRange(text)) return { kind: 'range', text };
  if (/^[a-z][\w.-]*$/i.test(text)) return { kind: 'tag', text };
  throw new UsageError(`"${text}" is no version, range, dist-tag, "installed" or path.`);
}

export function requireSupported(version: string, harness: Harness): string {
  if (semver.gte(version, harness.release.oldest)) return version;
  throw new UsageError(`${harness.title} ${version} is too old: probe supports ${harness.release.oldest} and newer.`);
}

/** Sorts oldest first. A label that isn't a version, such as `unknown`, comes last. */
export function compareVersions(a: string, b: string): number {
  const [first, second] = [semver.parse(a), semver.parse(b)];
  if (first && second) return first.compare(second) || first.compareBuild(second);
  return Number(!first) - Number(!second) || a.localeCompare(b);
}
