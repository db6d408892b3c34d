import path from 'node:path';
import type { Evidence, Inventory } from '../../../facts/session.js';
import { isInside } from '../../../support/files.js';
import { mapAt, merge } from '../../../support/json.js';
import { sourcesOf } from './sources.js';

interface SkillFile {
  file: string;
  /** The name of the folder for a SKILL.md, and otherwise the name of the file. */
  name: string;
  text: string;
}

/** Whether a file under a cell's root could be a skill or a command. */
export const isSkillFile = (file: string, root: string): boolean =>
  /\/SKILL\.md$|\/(skills|commands)\/.*\.md$/.test(file.slice(root.length));

export const skillFilesIn = ({ files, root }: Evidence): SkillFile[] =>
  Object.entries(files).flatMap(([file, text]) =>
    text !== null && isSkillFile(file, root)
      ? { file, name: path.basename(file.replace(/\/SKILL\.md$/, ''), '.md'), text }
      : [],
  );

/** Finds the row's skills that the session never names. Some still answer a call, and some load later. */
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
  const isOff = (name: string) => /^(off|user-invocable-only)$/.test(String(mapAt(skillOverrides)[name]));
  return {
    names: [...ofPlugins, ...unshared.map(({ name }) => name)],
    dormant: loose
      .filter(({ file, name, text }) => (isNested(file) || isConditional(text)) && !isOff(name))
      .map(({ name }) => name),
  };
}
