import fs from 'node:fs';
import path from 'node:path';
import { originFolder, type Repo } from '../core/row.js';
import { describeEnd } from '../process/spawn.js';
import { RunError } from '../support/errors.js';
import type { Sandbox } from './sandbox.js';

// The dates are fixed, so that equal files give the same commit. Where case doesn't count, a copied .GIT is the .git.
const script = `set -e
export GIT_CONFIG_NOSYSTEM=1 GIT_CONFIG_GLOBAL=/dev/null
export GIT_AUTHOR_DATE='2000-01-01T00:00:00Z' GIT_COMMITTER_DATE='2000-01-01T00:00:00Z'
top="$PROBE_ROOT/workspace"
rm -rf "$top/.git"
git -C "$top" init --quiet --template= --initial-branch=main .
mkdir "$top/.git/info"
cp exclude attributes "$top/.git/info"
cat gitconfig >> "$top/.git/config"
git -C "$top" -c core.looseCompression=0 update-index --add -z --stdin < tracked
git -C "$top" commit --quiet --allow-empty --no-verify --message 'Start'
git -C "$top" clone --quiet --bare --shared --template= . "$PROBE_ROOT/${originFolder}"
git -C "$top" update-ref refs/remotes/origin/main main
`;

// These outrank the folder's .gitattributes, so git takes each file's bytes as they are.
const attributes = '* -text -eol -filter -ident -working-tree-encoding\n';

/** The line of an exclude file that matches a path. A line break can only be matched by a wildcard. */
const excludeLine = (file: string): string => `/${file.replace(/[\\*?[ ]/g, '\\$&').replace(/[\r\n]/g, '?')}\n`;

/** Fills the workspace from a `repo`, as one commit on `main`. Its `origin` is a bare repository inside the cell. */
export async function makeRepository({ files, local }: Repo, sandbox: Sandbox, signal?: AbortSignal): Promise<void> {
  const { root, env } = sandbox;
  const cwd = path.join(root, '.probe');
  const ignored = new Set(local);
  files.copyTo(root, 'workspace');
  const write = (name: string, text: string) => fs.writeFileSync(path.join(cwd, name), text);
  write('tracked', files.paths.flatMap((file) => (ignored.has(file) ? [] : `${file}\0`)).join(''));
  write('exclude', local.map(excludeLine).join(''));
  write('attributes', attributes);
  write(
    'gitconfig',
    `[user]\nname = probe\nemail = probe@example.invalid\n[gc]\nauto = 0\n[maintenance]\nauto = false
[remote "origin"]\nurl = ${root}/${originFolder}\nfetch = +refs/heads/*:refs/remotes/origin/*
[branch "main"]\nremote = origin\nmerge = refs/heads/main\n`,
  );
  const ended = await sandbox.scratch.run(['/bin/sh', '-c', script], { cwd, env, seconds: 300, signal });
  if (ended.exitCode !== 0) throw new RunError(`The repository could not be made: git ${describeEnd(ended)}.`);
}
