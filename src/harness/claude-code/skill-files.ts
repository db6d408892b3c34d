import path from 'node:path';
import { isInside, walkSources } from '../../support/files.js';
import { isMap } from '../../support/json.js';
import type { CellFiles, Evidence, Inventory } from '../harness.js';
import type { DebugLog } from './debug-log.js';
import type { Events } from './events.js';

export interface SkillFile {
  file: string;
  /** The folder's name for a SKILL.md, else the file's. */
  name: string;
  text: string;
}

/** The files under a cell's root that could be skills or commands. */
export const readSkillFiles = (files: CellFiles): SkillFile[] =>
  walkSources(files.root)
    .filter(([file, stats]) => file.endsWith('.md') && stats.size < 1_000_000)
    .map(([file]) => ({
      file,
      name: path.basename(file.replace(/\/SKILL\.md$/, ''), '.md'),
      text: files.read(file) ?? '',
    }));

/** The row's own skills that the session names nowhere: some answer a call all the same, and some load later. */
export function findUnannounced(
  { row, files }: Evidence,
  { pluginFolders }: Events,
  { conditionalSkills }: DebugLog,
  known: string[],
): Pick<Inventory, 'names' | 'dormant'> {
  const onDisk = readSkillFiles(files).filter(({ file }) => /\/(SKILL|commands\/[^/]+)\.md$/.test(file));
  const ofPlugins = Object.entries(pluginFolders).flatMap(([plugin, folder]) =>
    onDisk.filter(({ file }) => isInside(folder, file)).map(({ name }) => `${plugin}:${name}`),
  );
  const loose = onDisk.filter(
    ({ file, name }) => /\/\.claude\/(skills|commands)\//.test(file) && !known.includes(name),
  );
  // A plugin's skill answers to its bare name too, and would be counted twice.
  const unshared = loose.filter(({ name }) => !ofPlugins.some((other) => other.endsWith(`:${name}`)));

  const cwd = path.join(files.root, row.cwd);
  const isNested = (file: string) => isInside(cwd, file) && !isInside(path.join(cwd, '.claude'), file);
  const isConditional = (text: string) => conditionalSkills !== 0 && /^paths:/m.test(text.split(/\n---/)[0] ?? '');
  const { skillOverrides } = row.settings;
  const isOff = (name: string) =>
    isMap(skillOverrides) && ['off', 'user-invocable-only'].includes(String(skillOverrides[name]));
  return {
    names: [...ofPlugins, ...unshared.map(({ name }) => name)],
    dormant: loose
      .filter(({ file, name, text }) => (isNested(file) || isConditional(text)) && !isOff(name))
      .map(({ name }) => name),
  };
}
