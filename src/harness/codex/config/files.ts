import path from 'node:path';
import type { Row } from '../../../core/row.js';
import { listFolder, statOf } from '../../../support/files.js';
import { isMap, type JsonObject, mapsIn, toList, unique } from '../../../support/json.js';
import type { CellFiles } from '../../harness.js';
import { claudeSettingsFiles } from '../../shared/policy/route-causes.js';
import { ownArguments } from '../../shared/session/flags.js';
import { parseConfig } from './toml-file.js';

export const userHome = ({ env }: Row, root: string): string => env.HOME ?? path.join(root, 'home');
export const codexHome = (row: Row, root: string): string =>
  row.env.CODEX_HOME || path.join(userHome(row, root), '.codex');
export const userConfig = (row: Row, root: string): string => path.join(codexHome(row, root), 'config.toml');

/** The folders from the top of the cell down to the working one. */
export const projectFolders = ({ cwd }: Row, root: string): string[] =>
  cwd.split('/').map((_part, index, parts) => path.join(root, ...parts.slice(0, index + 1)));

export const projectFiles = (row: Row, root: string, name: string): string[] =>
  projectFolders(row, root)
    .map((folder) => path.join(folder, '.codex', name))
    .filter((file) => path.dirname(file) !== codexHome(row, root));

/** The `key=value` texts that the row's own arguments lay over the settings. */
export function overridesIn(row: Row): string[] {
  const words = ownArguments(row).flatMap(
    (arg) => /^(--[\w-]+)=(.*)|^(-c)=?(.+)/s.exec(arg)?.slice(1).filter(Boolean) ?? arg,
  );
  return words.flatMap((word, index) => {
    const flag = words[index - 1];
    if (flag === '--enable' || flag === '--disable') return `features.${word}=${flag === '--enable'}`;
    return flag === '-c' || flag === '--config' ? word : [];
  });
}

export const skillSettings = ({ skills }: JsonObject): JsonObject[] => mapsIn(isMap(skills) && skills.config);

export const memoryNames = ['AGENTS.override.md', 'AGENTS.md'];

function skillFolders(row: Row, root: string): string[] {
  const bases = [...projectFolders(row, root), userHome(row, root)].map((folder) => path.join(folder, '.agents'));
  return unique([...bases, codexHome(row, root), ...projectFiles(row, root, '.')]).map((base) =>
    path.join(base, 'skills'),
  );
}

/** The search follows links, as Codex does, so it needs a limit on its depth. */
function skillFiles(folder: string, depth = 6): string[] {
  if (depth === 0 || !statOf(folder)?.isDirectory()) return [];
  const names = listFolder(folder).filter((name) => !name.startsWith('.') && name !== 'node_modules');
  if (names.includes('SKILL.md')) return [path.join(folder, 'SKILL.md'), path.join(folder, 'agents/openai.yaml')];
  return names.flatMap((name) => skillFiles(path.join(folder, name), depth - 1));
}

export const isRuleFile = (file: string): boolean => /\/rules\/[^/]+\.rules$/.test(file);

const ruleFiles = (row: Row, root: string): string[] =>
  [path.join(codexHome(row, root), 'rules'), ...projectFiles(row, root, 'rules')]
    .flatMap((folder) => listFolder(folder).map((name) => path.join(folder, name)))
    .filter(isRuleFile);

export function filesToRecord(row: Row, files: CellFiles): string[] {
  const { root } = files;
  const home = codexHome(row, root);
  const folders = projectFolders(row, root);
  const configFiles = [userConfig(row, root), ...projectFiles(row, root, 'config.toml')];
  const texts = [...configFiles.map((file) => files.read(file)), ...overridesIn(row)];
  const fallbacks = texts.flatMap((text) =>
    toList(parseConfig(text)?.project_doc_fallback_filenames ?? []).map(String),
  );
  return unique([
    ...configFiles,
    ...[path.join(home, 'hooks.json'), ...projectFiles(row, root, 'hooks.json')],
    ...ruleFiles(row, root),
    ...claudeSettingsFiles(row, root),
    ...memoryNames.map((name) => path.join(home, name)),
    ...folders.flatMap((folder) => [...memoryNames, ...fallbacks].map((name) => path.join(folder, name))),
    ...folders.map((folder) => path.join(folder, '.git')),
    ...skillFolders(row, root).flatMap((folder) => skillFiles(folder)),
  ]);
}
