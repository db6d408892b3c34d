import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { ancestorsOf, findWorkTreeTop, isInside, realPath, resolvePath } from '../support/files.js';
import { type Npmrc, parseNpmrc, readLines } from './npmrc.js';

/** The real paths of the distrusted folders. Like the environment, they apply to the whole process. */
const distrusted: string[] = [];

/** Other package managers hand these files' settings on as npm's variables too. */
const otherConfigFiles = ['.yarnrc', '.yarnrc.yml', 'pnpm-workspace.yaml', 'bunfig.toml'];

/**
 * Denies a folder, and the repository around it, any say in which programs this process starts or installs. Call it
 * before the first of them starts. The user's home stays trusted.
 */
export function distrustFolder(written: string): void {
  const folder = realPath(resolvePath(written));
  if (!folder) return;
  const home = realPath(os.homedir());
  const isAroundHome = (top: string) => home && isInside(top, home) && isInside(home, folder);
  const top = findWorkTreeTop(folder);
  distrusted.push(top && !isAroundHome(top) ? top : folder);
  dropHandedOnVariables();
  dropPathVariables();
  cleanSearchPath();
}

/** Whether a path lies in a distrusted folder, or leads into or through one by a link. */
export function isDistrusted(file: string): boolean {
  if (distrusted.length === 0) return false;
  const home = realPath(os.homedir());
  const steps = ancestorsOf(path.resolve(file)).flatMap((step) => realPath(step) ?? []);
  return distrusted.some((top) => {
    const isOfHome = (step: string) => home && isInside(top, home) && isInside(home, step);
    return !steps.some(isOfHome) && steps.some((step) => isInside(top, step));
  });
}

/** Returns the folder in which to run npm and version managers, which both take settings from where they run. */
export function trustedWorkingFolder(): string {
  if (!isDistrusted('.')) return process.cwd();
  const home = realPath(os.homedir());
  return home && !isDistrusted(home) ? home : path.parse(process.cwd()).root;
}

/** `npx` and `npm run` turn the project's .npmrc into variables, always in lower case. */
function dropHandedOnVariables(): void {
  const handedOn = handedOnSettings();
  for (const [name, value = ''] of Object.entries(process.env)) {
    if (!name.startsWith('npm_config_') || !mayComeFrom(handedOn, name, value)) continue;
    delete process.env[name];
    if (name === 'npm_config_node_options') delete process.env.NODE_OPTIONS;
  }
}

/** Reads the settings that the distrusted folder gave the package manager that started this process. */
function handedOnSettings(): Npmrc {
  const { npm_config_local_prefix: project, INIT_CWD: started, npm_execpath: manager } = process.env;
  const folders = [project, started ?? (manager && process.cwd())].flatMap((start) =>
    start ? ancestorsOf(start) : [],
  );
  const filesNamed = (name: string) => folders.map((folder) => path.join(folder, name)).filter(isDistrusted);
  const lines = filesNamed('.npmrc').flatMap(readLines);
  let isKnown = project !== undefined || !otherConfigFiles.flatMap(filesNamed).some((file) => fs.existsSync(file));
  // An .npmrc can name two more files, whose settings are handed on as well.
  for (const [file, keys] of [
    [process.env.npm_config_userconfig, /^userconfig/i],
    [process.env.npm_config_globalconfig, /^(globalconfig|prefix)/i],
  ] as const) {
    const isNamed = parseNpmrc(lines).settings.some(([key]) => keys.test(key));
    if (isNamed && !(file && fs.existsSync(file))) isKnown = false;
    if (isNamed || (file && folders.length > 0 && isDistrusted(file))) lines.push(...readLines(file));
  }
  const { settings, isPlain } = parseNpmrc(lines);
  return { settings, isPlain: isPlain && isKnown };
}

/**
 * Whether a variable may come from these settings. The user's own variable outranks an .npmrc, so a variable that names
 * another host than the .npmrc does is the user's.
 */
function mayComeFrom({ settings, isPlain }: Npmrc, name: string, value: string): boolean {
  const letters = (key: string) => key.toLowerCase().replace(/[^a-z\d]/g, '');
  const hostOf = (url: string) => (/^https?:\/\/[\w.:/@-]+$/.test(url) && URL.canParse(url) ? new URL(url).host : '');
  const isOtherHost = (written: string) => hostOf(written) && hostOf(value) && hostOf(written) !== hostOf(value);
  return (
    !isPlain ||
    settings.some(([key, written]) => letters(`npm_config_${key}`) === letters(name) && !isOtherHost(written))
  );
}

/** Drops the variables that would make npm read a file of the folder, whoever set them. */
function dropPathVariables(): void {
  for (const [name, value] of Object.entries(process.env))
    if (value && /^npm_config_(userconfig|globalconfig|prefix|cafile)$/i.test(name) && isDistrusted(resolvePath(value)))
      delete process.env[name];
}

function cleanSearchPath(): void {
  const kept = (process.env.PATH ?? '')
    .split(path.delimiter)
    .filter((entry) => path.isAbsolute(entry) && !isDistrusted(entry));
  // An empty PATH would mean the working folder.
  process.env.PATH = kept.join(path.delimiter) || '/usr/bin:/bin';
}
