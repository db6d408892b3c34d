import path from 'node:path';
import type { Row } from '../../../core/row.js';
import { listFolder } from '../../../support/files.js';
import { type JsonObject, mapAt, mapsIn, toList, unique } from '../../../support/json.js';
import type { CellFiles } from '../../harness.js';
import { claudeSettingsFiles } from '../../shared/policy/route-causes.js';
import { ownArguments } from '../../shared/session/flags.js';
import { filesBelow, foldersToCwd, userHome } from '../../shared/session/folders.js';
import { parseConfig } from './toml-file.js';

export const codexHome = (row: Row, root: string): string =>
  row.env.CODEX_HOME || path.join(userHome(row, root), '.codex');
export const userConfig = (row: Row, root: string): string => path.join(codexHome(row, root), 'config.toml');

export const projectFiles = (row: Row, root: string, name: string): string[] =>
  foldersToCwd(row, root)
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

export const skillSettings = ({ skills }: JsonObject): JsonObject[] => mapsIn(mapAt(skills).config);

export const memoryNames = ['AGENTS.override.md', 'AGENTS.md'];

function skillFolders(row: Row, root: string): string[] {
  const bases = [...foldersToCwd(row, root), userHome(row, root)].map((folder) => path.join(folder, '.agents'));
  return unique([...bases, codexHome(row, root), ...projectFiles(row, root, '.')]).map((base) =>
    path.join(base, 'skills'),
  );
}

export const isRuleFile = (file: string): boolean => /\/rules\/[^/]+\.rules$/.test(file);

const ruleFiles = (row: Row, root: string): string[] =>
  [path.join(codexHome(row, root), 'rules'), ...projectFiles(row, root, 'rules')]
    .flatMap((folder) => listFolder(folder).map((name) => path.join(folder, name)))
    .filter(isRuleFile);

export function filesToRecord(row: Row, files: CellFiles): string[] {
  const { root } = files;
  const home = codexHome(row, root);
  const folders = foldersToCwd(row, root);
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
    ...skillFolders(row, root)
      .flatMap((folder) => filesBelow(folder, /^SKILL\.md$/))
      .flatMap((file) => [file, path.join(file, '../agents/openai.yaml')]),
  ]);
}
