import path from 'node:path';
import { isMap, type Json, type JsonObject, mapAt, stringsIn, unique } from '../../../support/json.js';
import { matching } from '../../../support/path-pattern.js';
import { type ConfigFile, originsOf, readJsonFile, spellSetting } from '../../shared/config/config-file.js';
import { isFileIn } from '../../shared/config/survey.js';
import { filesUnder, inCell, namesIn, resolveFrom, type Subject, statIn } from '../../subject.js';

/** A package.json that pi reads. */
export interface PackageManifest extends ConfigFile {
  /** The scripts that its `pi.extensions` leads to. */
  extensions: string[];
}

export const isPattern = (entry: string): boolean => /^[!+-]/.test(entry);
const isScript = (file: string): boolean => /\.[cm]?[jt]sx?$/.test(file);
const hasGlob = (entry: string): boolean => /[*?{]/.test(entry);
export const resourceKinds = ['extensions', 'skills', 'prompts', 'themes'];

/** Follows settings and manifests to what pi loads from them. */
export class Resources {
  readonly manifests = new Map<string, PackageManifest>();
  readonly extensions = new Set<string>();
  /** Files or folders. */
  readonly skillPlaces = new Set<string>();
  readonly promptPlaces = new Set<string>();
  /** The folders that an extension may import from. */
  readonly codeFolders = new Set<string>();
  /** Entries that lead to nothing which probe can take. */
  readonly unloaded = new Set<string>();

  constructor(private readonly subject: Subject) {}

  /** Adds the package in a folder. Returns `false` if the folder is no package, and can only be a single extension. */
  addPackage(folder: string, hasFilter = false): boolean {
    const manifest = this.readManifest(folder);
    const listed = mapAt(manifest?.value?.pi);
    const isListed = resourceKinds.some((kind) => Array.isArray(listed[kind]));
    const at = (name: string) => resolveFrom(this.subject, folder, `./${name}`);
    if (!isListed && !resourceKinds.some((kind) => statIn(this.subject, at(kind)))) {
      this.addExtensions(folder, false);
      return false;
    }
    // A package with a filter falls back on the conventional folder of each kind that its manifest leaves out.
    const places = (kind: string) => (listed[kind] ? this.expand(folder, listed[kind]) : [at(kind)]);
    for (const place of places('skills')) this.skillPlaces.add(place);
    for (const place of places('prompts')) this.promptPlaces.add(place);
    // It also falls back if the list of extensions is empty. The copy's list is empty when no entry leads to a script.
    const scripts = manifest?.extensions ?? [];
    if (Array.isArray(listed.extensions) && (scripts.length > 0 || !hasFilter))
      for (const file of scripts) this.extensions.add(file);
    else this.addExtensions(at('extensions'));
    this.codeFolders.add(folder);
    return true;
  }

  addExtensions(place: string, searches = true): string[] {
    const found = this.scriptsAt(place, searches);
    for (const file of found) this.extensions.add(file);
    if (found.length > 0) this.codeFolders.add(place);
    return found;
  }

  /** Gives a script itself, or a folder's entry points. If it has none, `searches` looks at each thing in the folder. */
  private scriptsAt(place: string, searches: boolean): string[] {
    const { subject } = this;
    const stats = statIn(subject, place);
    if (!stats?.isDirectory()) return stats?.isFile() && isScript(place) ? [place] : [];
    const at = (name: string) => resolveFrom(subject, place, `./${name}`);
    const named = this.readManifest(place)?.extensions ?? [];
    if (named.length > 0) return named;
    const index = ['index.ts', 'index.js'].map(at).find((file) => isFileIn(subject, file));
    if (index) return [index];
    if (!searches) return [];
    return namesIn(subject, place)
      .filter((name) => !name.startsWith('.') && name !== 'node_modules')
      .map(at)
      .flatMap((inner) =>
        statIn(subject, inner)?.isDirectory() || /\.[jt]s$/.test(inner) ? this.scriptsAt(inner, false) : [],
      );
  }

  private readManifest(folder: string): PackageManifest | undefined {
    const file = resolveFrom(this.subject, folder, 'package.json');
    const location = this.subject.locate(file);
    if (location === undefined) return undefined;
    const known = [...this.manifests.values()].find(
      (other) =>
        this.subject.locate(other.file) === location &&
        this.subject.locate(path.posix.dirname(other.file)) === this.subject.locate(folder),
    );
    if (known) return known;
    const manifest: PackageManifest = { ...readJsonFile(this.subject, file), extensions: [] };
    this.manifests.set(file, manifest);
    const places = this.expand(folder, mapAt(manifest.value?.pi).extensions);
    manifest.extensions = unique(places.flatMap((place) => this.scriptsAt(place, true)));
    return manifest;
  }

  /** The files and folders that a manifest's entries name. */
  private expand(folder: string, entries: Json | undefined): string[] {
    const { subject } = this;
    return stringsIn(entries)
      .filter((entry) => !isPattern(entry))
      .flatMap((entry) => {
        const place = spellSetting(originsOf(subject), folder, entry);
        if (place !== undefined && hasGlob(entry)) return this.matching(place);
        if (place !== undefined && statIn(subject, place)) return place;
        this.unloaded.add(entry);
        return [];
      });
  }

  private matching(glob: string): string[] {
    const parts = glob.split('/');
    const base = parts.slice(0, parts.findIndex(hasGlob)).join('/') || '.';
    const matches = matching(inCell(this.subject, glob));
    const withFolders = (file: string) =>
      file.split('/').map((_name, index, names) => names.slice(0, index + 1).join('/'));
    return unique(filesUnder(this.subject, base).flatMap(withFolders)).filter((file) =>
      matches(inCell(this.subject, file)),
    );
  }
}

export const sourceOf = (entry: Json): string => String(isMap(entry) ? entry.source : entry);

/** Whether pi would fetch a package. */
export const isRemote = (source: string): boolean => /^\s*([\w+-]+:|git@)/.test(source);

export const isPackage = (manifest: JsonObject = {}): boolean =>
  isMap(manifest.pi) || stringsIn(manifest.keywords).includes('pi-package');
