import fs from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';
import { folderWith, writeFiles } from '../files.js';

const settings = [
  'user.name=t',
  'user.email=t@example.test',
  'protocol.file.allow=always',
  'init.defaultBranch=main',
  'maintenance.auto=false',
];

export const git = (cwd, ...args) =>
  execaSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
    cwd,
    env: { GIT_CONFIG_GLOBAL: '/dev/null' },
  }).stdout;

/** Writes files, and a link for each `{ link }`. */
export function lay(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    if (content.link === undefined || typeof content === 'string') writeFiles(folder, { [name]: content });
    else {
      fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      fs.symlinkSync(content.link, path.join(folder, name));
    }
  }
  return folder;
}

export function commit(folder) {
  git(folder, 'add', '--all');
  git(folder, 'commit', '--allow-empty', '--message', 'Change');
  return folder;
}

/** A repository with these files in one commit, alone in a temporary folder. */
export function repository(t, files, ...options) {
  const folder = lay(path.join(folderWith(t), 'repo'), files);
  git(folder, 'init', '--template=', ...options);
  return commit(folder);
}

/** A checkout's entries in order: `!` marks an ignored one, and `>` a link's target. */
export const entriesOf = ({ entries }) =>
  entries
    .toSorted((a, b) => (a.path < b.path ? -1 : 1))
    .map(({ path, isIgnored, target }) => `${isIgnored ? '!' : ''}${path}${target === undefined ? '' : `>${target}`}`);

export const textOf = ({ subject }, file) => subject.locate(file) && fs.readFileSync(subject.locate(file), 'utf8');

export function setEnv(t, variables) {
  const before = process.env;
  const old = Object.keys(variables).map((name) => [name, before[name]]);
  Object.assign(process.env, variables);
  t.teardown(() => {
    for (const [name, value] of old) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  });
}

/** `count` empty files in some folders below `folder`. */
export const many = (folder, count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${folder}/d${index % 9}/f${index}`, '']));
