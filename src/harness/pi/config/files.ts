import path from 'node:path';
import type { Exchange } from '../../../core/recording.js';
import type { Row } from '../../../core/row.js';
import { anthropicMessages } from '../../../protocol/anthropic-messages/index.js';
import { systemText } from '../../../protocol/request.js';
import { ancestorsOf, isInside, listFiles, listSources } from '../../../support/files.js';
import { type JsonObject, parseMap, toList, unique } from '../../../support/json.js';
import type { CellFiles } from '../../harness.js';
import { claudeSettingsFiles } from '../../shared/policy/route-causes.js';
import { ownArguments } from '../../shared/session/flags.js';
import { jsonUpdater } from '../../shared/session/write-config.js';
import { sourceOf } from './resources.js';

export const agentFolder = 'home/.pi/agent';
export const settingsFile = `${agentFolder}/settings.json`;
export const trustFile = `${agentFolder}/trust.json`;
export const modelsFile = `${agentFolder}/models.json`;

export const parseConfig = (text: string | null | undefined): JsonObject | undefined =>
  parseMap((text ?? '{}').replace(/^\uFEFF/, ''));

export const updateConfig = jsonUpdater(parseConfig);

export const isContextFile = (file: string): boolean => /\/(AGENTS|CLAUDE|(APPEND_)?SYSTEM)[\w.]*\.md$/i.test(file);

export const isIgnoreFile = (file: string): boolean => /\/\.(git|fd)?ignore$/.test(file);

/** What stands above an instruction file's text in the system prompt. */
export const fileHeader = /^(?:<project_instructions path="(\/.*)">\n|## (\/.*)\n\n)/gm;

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
    .map(sourceOf)
    .filter((source) => !/^(\w+:|git@)/.test(source))
    .map((source) => ({ source, place: locate(source, root, path.dirname(file)) }));

const needTrust = [
  'settings.json',
  'mcp.json',
  'extensions',
  'skills',
  'prompts',
  'themes',
  'SYSTEM.md',
  'APPEND_SYSTEM.md',
];

/** What pi loads only in a trusted project. */
export function placesNeedingTrust(row: Row, root: string): string[] {
  const cwd = path.join(root, row.cwd);
  const above = ancestorsOf(cwd).filter((folder) => isInside(root, folder) && folder !== path.join(root, 'home'));
  return [
    ...needTrust.map((name) => path.join(cwd, '.pi', name)),
    ...above.map((folder) => path.join(folder, '.agents/skills')),
  ];
}

export function filesToRecord(row: Row, files: CellFiles, exchanges: Exchange[]): string[] {
  const { root } = files;
  const { named, searched } = skillPlaces(row, root);
  const given = promptArguments(row);
  const skillFiles = [...named, ...searched].flatMap((place) => listFiles(place));
  return [
    path.join(root, settingsFile),
    ...named,
    path.join(root, trustFile),
    ...placesNeedingTrust(row, root),
    ...claudeSettingsFiles(row, root),
    ...skillFiles.filter((file) => file.endsWith('/SKILL.md') || isIgnoreFile(file)),
    ...headedFiles(exchanges).filter((file) => isInside(root, file) && isContextFile(file)),
    ...settingsFiles(row, root).flatMap((file) =>
      localPackages(file, files.read(file) ?? '', root).map(({ place }) => place),
    ),
    ...listSources(root).filter((file) => isContextFile(file) || given.includes(file)),
  ];
}

/** The files that the requests name. A walk of the cell misses those behind a link. */
const headedFiles = (exchanges: Exchange[]): string[] =>
  unique(exchanges.map((exchange) => systemText(anthropicMessages.decode(exchange))))
    .flatMap((system) => [...system.matchAll(fileHeader)])
    .map(([, tagged, headed = '']) => path.normalize(tagged ?? headed));

function valuesOf(row: Row, flag: RegExp): string[] {
  const args = ownArguments(row);
  return args.filter((_arg, index) => flag.test(args[index - 1] ?? ''));
}

const locate = (written: string, root: string, from: string): string =>
  path.resolve(root, from, written.replace(/^~(?=\/)/, `${root}/home`));
