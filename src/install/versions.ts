import fs from 'node:fs';
import semver from 'semver';
import type { Harness } from '../harness/harness.js';
import { RunError, UsageError } from '../support/errors.js';
import { digestOf, groupBy, unique } from '../support/json.js';
import { suggest } from '../support/text.js';
import type { Cache } from './cache.js';
import { findLocal, versionOf } from './local.js';
import { type Published, viewPackage } from './npm.js';
import { compareVersions, parseSpec, type Spec, splitSpecs, supported } from './spec.js';

/** A harness to run cells on. */
export interface Target {
  version: string;
  /** `npm`, or the path of an executable. */
  source: string;
  /** Of an executable's size and time, so that a rebuilt one is not taken for the old. */
  build?: string;
  /** Why it is already known not to run. */
  problem?: RunError;
}

export const fromNpm = (version: string): Target => ({ version, source: 'npm' });

/** Turns what `--on` takes into exact versions. The registry is asked once at most, and not for what is cached. */
export class Versions {
  private answer?: Promise<Published>;

  constructor(
    private readonly harness: Harness,
    private readonly cache: Cache,
    private readonly signal?: AbortSignal,
  ) {}

  /** The supported releases, oldest first, without prereleases. */
  async releases(): Promise<string[]> {
    const { versions } = await this.published();
    return versions.filter((version) => semver.satisfies(version, `>=${this.harness.oldest}`));
  }

  /** Oldest first. */
  async resolve(lists: string[]): Promise<Target[]> {
    const specs = lists.flatMap(splitSpecs).map((text) => parseSpec(text, this.harness));
    if (specs.length === 0) throw new UsageError('No version is named.');
    const found: Target[] = [];
    for (const spec of specs) found.push(...(await this.expand(spec)));
    return unique(distinguish(found)).sort((a, b) => compareVersions(a.version, b.version));
  }

  async resolveOne(spec: string): Promise<Target> {
    const [target, ...more] = await this.resolve([spec]);
    if (!target || more.length > 0)
      throw new UsageError(`"${spec}" names ${more.length + 1} versions, and one is needed here.`);
    return target;
  }

  /** A release on npm, for the commands that walk from one release to the next. */
  async resolveRelease(spec: string, flag: string): Promise<string> {
    const { kind } = parseSpec(spec, this.harness);
    if (kind === 'installed' || kind === 'path')
      throw new UsageError(`${flag} takes a published version or a dist-tag, not "${spec}".`);
    return (await this.resolveOne(spec)).version;
  }

  /** Two versions in the order given. If they are one and the same, so are the two objects. */
  async resolvePair(a: string, b: string): Promise<Target[]> {
    return distinguish([await this.resolveOne(a), await this.resolveOne(b)]);
  }

  private published(): Promise<Published> {
    this.answer ??= this.cache.stage((scratch) => viewPackage(scratch, this.harness.package, this.signal));
    return this.answer;
  }

  private async expand(spec: Spec): Promise<Target[]> {
    const { title } = this.harness;
    if (spec.kind === 'exact') return [await this.exact(spec.text)];
    if (spec.kind === 'installed' || spec.kind === 'path') return [await this.local(spec)];
    if (spec.kind === 'tag') {
      const { tags } = await this.published();
      const version = Object.hasOwn(tags, spec.text) ? tags[spec.text] : undefined;
      if (version) return [fromNpm(supported(version, this.harness))];
      throw new UsageError(
        `${title} has no dist-tag "${spec.text}".${suggest(spec.text, [...Object.keys(tags), 'installed'])} A path needs a slash: ./${spec.text}.`,
      );
    }
    const releases = await this.releases();
    const matching = releases.filter((version) => semver.satisfies(version, spec.text));
    if (matching.length > 0) return matching.map(fromNpm);
    throw new UsageError(
      `No ${title} release is in "${spec.text}". The supported ones run from ${releases[0]} to ${releases.at(-1)}.`,
    );
  }

  private async exact(version: string): Promise<Target> {
    if (this.cache.has({ harness: this.harness.name, version })) return fromNpm(version);
    // With the registry out of reach, the install says so for this version, and the cached ones still run.
    const versions = await this.published().then(
      (answer) => answer.versions,
      () => [version],
    );
    if (versions.includes(version)) return fromNpm(version);
    const around = [
      versions.findLast((other) => semver.lt(other, version)),
      versions.find((other) => semver.gt(other, version)),
    ];
    throw new UsageError(
      `${this.harness.title} ${version} is not published. Nearest: ${around.filter(Boolean).join(' and ')}.`,
    );
  }

  private async local(spec: Spec): Promise<Target> {
    const source = findLocal(spec, this.harness);
    const { size, mtimeMs } = fs.statSync(source);
    try {
      const version = supported(await versionOf(source, this.harness, this.signal), this.harness);
      return { version, source, build: digestOf([size, mtimeMs]) };
    } catch (error) {
      if (!(error instanceof RunError)) throw error;
      return { version: 'unknown', source, problem: error };
    }
  }
}

/** Two programs that report one version are kept apart by build metadata, which ranges ignore. npm's keeps its name. */
function distinguish(targets: Target[]): Target[] {
  const named = new Map<Target, Target>();
  for (const [version, rivals] of groupBy(targets, (target) => target.version)) {
    const bySource = [...groupBy(rivals, ({ source }) => source).values()];
    bySource.sort(([a], [b]) => Number(b.source === 'npm') - Number(a.source === 'npm'));
    for (const [index, same] of bySource.entries()) {
      const one = { ...same[0], version: index === 0 ? version : `${version}+local${index}` };
      for (const target of same) named.set(target, one);
    }
  }
  return targets.map((target) => named.get(target) ?? target);
}
