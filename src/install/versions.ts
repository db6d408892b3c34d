import fs from 'node:fs';
import semver from 'semver';
import { fromNpm, type Target } from '../core/target.js';
import type { Harness } from '../harness/harness.js';
import { RunError, UsageError } from '../support/errors.js';
import { digestOf, groupBy, unique } from '../support/json.js';
import { suggest } from '../support/text.js';
import type { Cache } from './cache.js';
import { findLocal, versionOf } from './local.js';
import { type Published, UnavailableError, viewPackage } from './npm.js';
import { compareVersions, parseSpec, requireSupported, type Spec, splitSpecs } from './spec.js';

/** Resolves `--on` values to exact versions. It queries the registry at most once, and never for a cached version. */
export class Versions {
  private published?: Promise<Published>;

  constructor(
    private readonly harness: Harness,
    private readonly cache: Cache,
    private readonly signal?: AbortSignal,
  ) {}

  /** Lists the supported releases, oldest first, without prereleases and those that npm still holds back. */
  async releases(): Promise<string[]> {
    const { versions } = await this.fetchPublished();
    return versions.filter((version) => semver.satisfies(version, `>=${this.harness.release.oldest}`));
  }

  /** Resolves comma-separated lists of specs to targets, oldest first. */
  async resolve(lists: string[]): Promise<Target[]> {
    const specs = lists.flatMap(splitSpecs).map((text) => parseSpec(text, this.harness));
    if (specs.length === 0) throw new UsageError('No version is named.');
    const found: Target[] = [];
    for (const spec of specs) found.push(...(await this.expand(spec)));
    return unique(suffixDuplicateVersions(found)).sort((a, b) => compareVersions(a.version, b.version));
  }

  async resolveOne(spec: string): Promise<Target> {
    const [target, ...more] = await this.resolve([spec]);
    if (!target || more.length > 0)
      throw new UsageError(`"${spec}" names ${more.length + 1} versions, and one is needed here.`);
    return target;
  }

  /** Resolves a spec to one release on npm. Commands that step through releases can't use a local executable. */
  async resolveRelease(spec: string, flag: string): Promise<string> {
    const { kind } = parseSpec(spec, this.harness);
    if (kind === 'installed' || kind === 'path')
      throw new UsageError(`${flag} takes a published version or a dist-tag, not "${spec}".`);
    return (await this.resolveOne(spec)).version;
  }

  /** Resolves two specs, keeping their order. If both name the same target, the same object is returned twice. */
  async resolvePair(a: string, b: string): Promise<Target[]> {
    return suffixDuplicateVersions([await this.resolveOne(a), await this.resolveOne(b)]);
  }

  private fetchPublished(): Promise<Published> {
    this.published ??= this.cache
      .stage((scratch) => viewPackage(scratch, this.harness.release.package, this.signal))
      .catch((error: unknown) => {
        throw this.cache.explain(error);
      });
    return this.published;
  }

  private async expand(spec: Spec): Promise<Target[]> {
    const { title } = this.harness;
    if (spec.kind === 'exact') return [await this.resolveExact(spec.text)];
    if (spec.kind === 'installed' || spec.kind === 'path') return [await this.resolveLocal(spec)];
    if (spec.kind === 'tag') {
      const { tags } = await this.fetchPublished();
      const version = Object.hasOwn(tags, spec.text) ? tags[spec.text] : undefined;
      if (version) return [await this.resolveExact(requireSupported(version, this.harness))];
      throw new UsageError(
        `${title} has no dist-tag "${spec.text}".${suggest(spec.text, [...Object.keys(tags), 'installed'])} A path needs a slash: ./${spec.text}.`,
      );
    }
    const releases = await this.releases();
    const matching = releases.filter((version) => semver.satisfies(version, spec.text));
    if (matching.length > 0) return matching.map((version) => fromNpm(this.harness, version));
    const held = [...(await this.fetchPublished()).heldBack.keys()].find((version) =>
      semver.satisfies(version, spec.text),
    );
    if (held) return [await this.resolveExact(requireSupported(held, this.harness))];
    throw new UsageError(
      `No ${title} release is in "${spec.text}". The supported ones run from ${releases[0]} to ${releases.at(-1)}.`,
    );
  }

  private async resolveExact(version: string): Promise<Target> {
    if (this.cache.copiesOf({ harness: this.harness.name, version }).length > 0) return fromNpm(this.harness, version);
    // If the registry is unreachable, assume the version exists. Its install then fails, and cached versions still run.
    const published = await this.fetchPublished().catch(() => undefined);
    const reason = published?.heldBack.get(version);
    if (reason) throw new UnavailableError(`${this.harness.title} ${version} can't be installed: ${reason}.`);
    const versions = published?.versions ?? [version];
    if (versions.includes(version)) return fromNpm(this.harness, version);
    const neighbours = [
      versions.findLast((other) => semver.lt(other, version)),
      versions.find((other) => semver.gt(other, version)),
    ];
    throw new UsageError(
      `${this.harness.title} ${version} is not published. Nearest: ${neighbours.filter(Boolean).join(' and ')}.`,
    );
  }

  private async resolveLocal(spec: Spec): Promise<Target> {
    const source = await findLocal(spec, this.harness, this.signal);
    const { size, mtimeMs } = fs.statSync(source);
    try {
      const version = requireSupported(await versionOf(source, this.harness, this.signal), this.harness);
      return { harness: this.harness.name, version, source, build: digestOf([size, mtimeMs]) };
    } catch (error) {
      if (!(error instanceof RunError)) throw error;
      return { harness: this.harness.name, version: 'unknown', source, problem: error };
    }
  }
}

/**
 * Adds a suffix such as `+local1` where different programs report the same version. The one from npm gets no suffix.
 * Semver ranges ignore the suffix, because it is build metadata.
 */
function suffixDuplicateVersions(targets: Target[]): Target[] {
  const renamed = new Map<Target, Target>();
  for (const [version, sameVersion] of groupBy(targets, (target) => target.version)) {
    const bySource = [...groupBy(sameVersion, ({ source }) => source).values()];
    bySource.sort(([a], [b]) => Number(b.source === 'npm') - Number(a.source === 'npm'));
    for (const [index, sameSource] of bySource.entries()) {
      const labelled = { ...sameSource[0], version: index === 0 ? version : `${version}+local${index}` };
      for (const target of sameSource) renamed.set(target, labelled);
    }
  }
  return targets.map((target) => renamed.get(target) ?? target);
}
