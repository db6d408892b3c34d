import fs from 'node:fs';
import path from 'node:path';
import type { Repo } from '../core/row.js';
import { describeEnd } from '../process/spawn.js';
import { RunError } from '../support/errors.js';
import type { Sandbox } from './sandbox.js';

// The dates are fixed, so that equal files give the same commit.
const script = `set -e
export GIT_CONFIG_NOSYSTEM=1 GIT_AUTHOR_DATE='2000-01-01T00:00:00Z' GIT_COMMITTER_DATE='2000-01-01T00:00:00Z'
git init --quiet --template= --initial-branch=main .
mkdir .git/info
cp "$PROBE_ROOT/.probe/exclude" .git/info/exclude
cat "$PROBE_ROOT/.probe/gitconfig" >> .git/config
git -c core.looseCompression=0 update-index --add -z --stdin < "$PROBE_ROOT/.probe/tracked"
git commit --quiet --allow-empty --no-verify --message 'Start'
git clone --quiet --bare --shared --template= . "$PROBE_ROOT/origin.git"
git update-ref refs/remotes/origin/main main
`;

/** Fills the workspace from a `repo`, as one commit on `main`. Its `origin` is a bare repository inside the cell. */
export async function makeRepository({ files, local }: Repo, sandbox: Sandbox, signal?: AbortSignal): Promise<void> {
  const { root, workspace, env } = sandbox;
  files.copyTo(root, 'workspace');
  const write = (name: string, text: string) => fs.writeFileSync(path.join(root, '.probe', name), text);
  write('tracked', files.paths.flatMap((file) => (local.includes(file) ? [] : `${file}\0`)).join(''));
  write('exclude', local.map((file) => `/${file}\n`).join(''));
  write(
    'gitconfig',
    `[user]\nname = probe\nemail = probe@example.invalid\n[gc]\nauto = 0\n[maintenance]\nauto = false
[remote "origin"]\nurl = ${root}/origin.git\nfetch = +refs/heads/*:refs/remotes/origin/*
[branch "main"]\nremote = origin\nmerge = refs/heads/main\n`,
  );
  const ended = await sandbox.scratch.run(['/bin/sh', '-c', script], { cwd: workspace, env, seconds: 300, signal });
  if (ended.exitCode !== 0) throw new RunError(`The repository could not be made: git ${describeEnd(ended)}.`);
}
