import fs from 'node:fs';
import path from 'node:path';
import { tempFolders } from '#src/record/temp-folder.js';

export const repo = path.resolve(import.meta.dirname, '../..');
export const mosaic = path.join(repo, 'plugins/mosaic-skills');
export const alpha = 'mosaic-skills:probe-alpha';

/** A temporary folder with these files, removed after the test. A value that is no text or buffer is written as JSON. */
export function folderWith(t, files = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(tempFolders()[0], 'test-')));
  t.teardown(() => fs.rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    const data = typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, data, { mode: data.includes('#!/') ? 0o755 : 0o644 });
  }
}

export const read = (...parts) => fs.readFileSync(path.join(...parts), 'utf8');

/** The files below a folder, relative to it. */
export const filesIn = (folder) =>
  fs.existsSync(folder)
    ? fs
        .readdirSync(folder, { recursive: true })
        .filter((name) => fs.lstatSync(path.join(folder, name)).isFile())
        .sort()
    : [];

export const skill = (description, matter = '', body = 'Body.') =>
  `---\ndescription: ${description}\n${matter}---\n${body}\n`;

/** JSON as people write it, with a line for each value. */
export const pretty = (value) => JSON.stringify(value, null, 2);

/** One entry under a hook event. */
export const hookOn = (matcher, command = 'true') => ({ matcher, hooks: [{ type: 'command', command }] });
