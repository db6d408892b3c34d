import path from 'node:path';
import type { Row } from '../../core/row.js';
import { walk, walkSources } from '../../support/files.js';
import { isMap, parseMap, toList } from '../../support/json.js';
import { ownArguments } from '../flags.js';
import type { CellFiles } from '../harness.js';
import { trustPlaces } from './trust.js';

export const agentFolder = 'home/.pi/agent';
export const settingsFile = `${agentFolder}/settings.json`;

export const isContextFile = (file: string): boolean => /\/(AGENTS|CLAUDE|(APPEND_)?SYSTEM)[\w.]*\.md$/i.test(file);

/** The texts or files that the row's own flags add to the system prompt. */
export const promptArguments = (row: Row): string[] => valuesOf(row, /system-prompt$/);

/** Where pi should look for skills: the paths that `--skill` names, and the folders that it searches unasked. */
export function skillPlaces(row: Row, root: string): { named: string[]; searched: string[] } {
  const args = ownArguments(row);
  const ofProject =
    row.trusted || args.includes('--approve') ? [`${row.cwd}/.pi/skills`, `${row.cwd}/.agents/skills`] : [];
  const searches = !args.includes('--no-skills') && !args.includes('-ns');
  const folders = searches ? [`${agentFolder}/skills`, 'home/.agents/skills', ...ofProject] : [];
  return {
    named: valuesOf(row, /^--skill$/).map((written) => locate(written, root, row.cwd)),
    searched: folders.map((folder) => path.join(root, folder)),
  };
}

export const settingsFiles = (row: Row, root: string): string[] =>
  [settingsFile, ...(row.trusted ? [`${row.cwd}/.pi/settings.json`] : [])].map((file) => path.join(root, file));

/** The `packages` entries of a settings.json that are paths. */
export const localPackages = (file: string, settings: string, root: string): { source: string; place: string }[] =>
  toList(parseMap(settings)?.packages ?? [])
    .map((entry) => String(isMap(entry) ? entry.source : entry))
    .filter((source) => !/^(\w+:|git@)/.test(source))
    .map((source) => ({ source, place: locate(source, root, path.dirname(file)) }));

export function filesToRecord(row: Row, files: CellFiles): string[] {
  const { root } = files;
  const { named, searched } = skillPlaces(row, root);
  const given = promptArguments(row);
  const skillFiles = [...named, ...searched].flatMap((place) => [...walk(place)]).map(([file]) => file);
  return [
    path.join(root, settingsFile),
    ...named,
    ...trustPlaces(row, root),
    ...skillFiles.filter((file) => file.endsWith('/SKILL.md')),
    ...settingsFiles(row, root).flatMap((file) =>
      localPackages(file, files.read(file) ?? '', root).map(({ place }) => place),
    ),
    ...walkSources(root).flatMap(([file]) => (isContextFile(file) || given.includes(file) ? file : [])),
  ];
}

function valuesOf(row: Row, flag: RegExp): string[] {
  const args = ownArguments(row);
  return args.filter((_arg, index) => flag.test(args[index - 1] ?? ''));
}

const locate = (written: string, root: string, from: string): string =>
  path.resolve(root, from, written.replace(/^~(?=\/)/, `${root}/home`));
