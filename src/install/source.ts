import fs from 'node:fs';
import path from 'node:path';
import { ancestorsOf, resolvePath } from '../support/files.js';
import { digestOf, unique } from '../support/json.js';
import { readManifest } from '../support/manifest.js';
import { trustedWorkingFolder } from './distrust.js';
import { findOnPath } from './node.js';
import { type ConfigFiles, projectCandidates, projectLinesOf } from './npm-config.js';
import { parseNpmrc, readLines, variableSettings } from './npmrc.js';

/** Where npm's configuration would fetch some packages from. It holds no credential. */
export interface PackageSource {
  /** Two configurations have the same id only if they ask the same registries by the same route. */
  id: string;
  /** The id of the same registries when no proxy or certificate setting stands in between. */
  directId: string;
  /** The registry's host for each scope. A URL's other parts may hold a token. */
  hosts: Record<string, string>;
}

const defaultRegistry = 'https://registry.npmjs.org';

/** These settings can make another server answer for a registry. */
const routeKeys = /^(proxy|https-proxy|ca(\[\])?|cafile|strict-ssl|replace-registry-host)$/;

/** These settings say where npm's configuration files are. */
const placeKeys = /^(userconfig|globalconfig|prefix)$/;

/** Reads the source from npm's files and variables. Asking npm takes a process, and it hides a URL with a password. */
export function sourceOf(packageNames: string[], files: ConfigFiles): PackageSource {
  const project = projectLinesOf(files);
  const outer = settingsOf(project);
  const globalFile = outer.has('globalconfig') ? fileAt(outer.get('globalconfig')) : files.globalFile;
  const layers = [readLines(globalFile), readLines(userFileOf(outer)), project];
  const settings = settingsOf(layers.flat());
  const registryOf = (scope: string) =>
    settings.get(`${scope}:registry`) ||
    settings.get(`${settings.get('scope')?.replace(/^@?/, '@')}:registry`) ||
    settings.get('registry') ||
    defaultRegistry;
  const scopes = unique(packageNames.map((name) => /^@[^/]+/.exec(name)?.[0] ?? 'unscoped'));
  const registries = scopes.sort().map((scope) => [scope, withoutLogin(registryOf(scope))] as const);
  // A file whose effect can't be told from its keys counts as a source of its own.
  const unclear = layers.filter((lines) => !parseNpmrc(lines).isPlain).map(withoutCredentials);
  const redirects = parseNpmrc(project).settings.filter(([key]) => placeKeys.test(key));
  const direct = [registries, unclear, redirects.length > 0 && [files.projectFile, redirects]];
  const route = [...settings].filter(([key]) => routeKeys.test(key)).map(([key, value]) => [key, withoutLogin(value)]);
  return {
    id: digestOf([direct, route.sort()]),
    directId: digestOf([direct, []]),
    hosts: Object.fromEntries(registries.map(([scope, url]) => [scope, URL.canParse(url) ? new URL(url).host : '?'])),
  };
}

/** Digests all that decides which files npm reads. While the digest stays the same, npm needn't be asked again. */
export function configFilesKey(): string {
  const userFile = userFileOf(settingsOf([]));
  const places = [...settingsOf(readLines(userFile))].filter(([key]) => placeKeys.test(key));
  const npm = findOnPath('npm');
  const programs = [process.execPath, npm && fs.realpathSync(npm), process.env.PREFIX, process.env.DESTDIR];
  const candidates = projectCandidates().filter((file) => file !== userFile);
  const projects = (candidates.length > 0 ? ancestorsOf(process.cwd()) : []).map((folder) => [
    folder,
    fs.existsSync(path.join(folder, 'node_modules')),
    fs.existsSync(path.join(folder, 'package.json')) && (readManifest(folder)?.workspaces ?? true),
  ]);
  return digestOf([places.map(([key, value]) => [key, fileAt(value)]).sort(), programs, candidates, projects]);
}

/** Merges npmrc lines with npm's variables. Later lines outrank earlier ones, and variables outrank both. */
function settingsOf(lines: string[]): Map<string, string> {
  const settings = new Map<string, string>();
  for (const [key, written] of [...parseNpmrc(lines).settings, ...variableSettings()]) {
    const value = written
      .replace(/^(["'])([^"'\\;#]*)\1$/, '$2')
      .replace(/(?<!\\)\$\{([^${}?]+)\??\}/g, (whole, name: string) => process.env[name] ?? whole);
    settings.set(key, key.endsWith('[]') ? `${settings.get(key) ?? ''}\n${value}` : value);
  }
  return settings;
}

const fileAt = (written = ''): string => resolvePath(written, trustedWorkingFolder());

const userFileOf = (settings: Map<string, string>): string => fileAt(settings.get('userconfig') ?? '~/.npmrc');

/** Strips a URL's login and final slash, since changing those doesn't change the source. */
const withoutLogin = (url: string): string => url.replace(/^(https?:\/\/)[\w.%:+=~-]*@/, '$1').replace(/\/$/, '');

const withoutCredentials = (lines: string[]): string[] => lines.filter((line) => !/^\s*(\/\/|_)/.test(line));
