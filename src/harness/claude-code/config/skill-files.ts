import path from 'node:path';
import type { Evidence, Inventory } from '../../../facts/session.js';
import { isInside, walkSources } from '../../../support/files.js';
import { isMap, merge } from '../../../support/json.js';
import type { CellFiles } from '../../harness.js';
import { sourcesOf } from '../read/sources.js';

export interface SkillFile {
  file: string;
  /** The folder's name for a SKILL.md, else the file's. */
  name: string;
  text: string;
}

/** The files under a cell's root that could be skills or commands. */
export const skillFiles = ({ root }: CellFiles): string[] =>
  walkSources(root).flatMap(([file]) => (isSkillFile(file, root) ? file : []));

const isSkillFile = (file: string, root: string): boolean =>
  /\/SKILL\.md$|\/(skills|commands)\/.*\.md$/.test(file.slice(root.length));

export const skillFilesIn = ({ files, root }: Evidence): SkillFile[] =>
  Object.entries(files).flatMap(([file, text]) =>
    text !== null && isSkillFile(file, root)
      ? { file, name: path.basename(file.replace(/\/SKILL\.md$/, ''), '.md'), text }
      : [],
  );

/** The row's own skills that the session names nowhere: some answer a call all the same, and some load later. */
export function findUnannounced(evidence: Evidence, known: string[]): Pick<Inventory, 'names' | 'dormant'> {
  const { row, root } = evidence;
  const { events, log } = sourcesOf(evidence);
  const onDisk = skillFilesIn(evidence).filter(({ file }) => /\/(SKILL|commands\/[^/]+)\.md$/.test(file));
  const ofPlugins = Object.entries(events.pluginFolders).flatMap(([plugin, folder]) =>
    onDisk.filter(({ file }) => isInside(folder, file)).map(({ name }) => `${plugin}:${name}`),
  );
  const loose = onDisk.filter(
    ({ file, name }) => /\/\.claude\/(skills|commands)\//.test(file) && !known.includes(name),
  );
  // A plugin's skill answers to its bare name too, and would be counted twice.
  const unshared = loose.filter(({ name }) => !ofPlugins.some((other) => other.endsWith(`:${name}`)));

  const cwd = path.join(root, row.cwd);
  const isNested = (file: string) => isInside(cwd, file) && !isInside(path.join(cwd, '.claude'), file);
  const isConditional = (text: string) => log.counts.conditional !== 0 && /^paths:/m.test(text.split(/\n---/)[0] ?? '');
  const { skillOverrides } = merge(row.settings, row.managedSettings ?? {});
  const isOff = (name: string) =>
    isMap(skillOverrides) && ['off', 'user-invocable-only'].includes(String(skillOverrides[name]));
  return {
    names: [...ofPlugins, ...unshared.map(({ name }) => name)],
    dormant: loose
      .filter(({ file, name, text }) => (isNested(file) || isConditional(text)) && !isOff(name))
      .map(({ name }) => name),
  };
}
