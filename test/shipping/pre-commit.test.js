import test from 'ava';
import { execa } from 'execa';
import { parse } from 'yaml';
import { folderWith, read, repo } from '../helpers/files.js';
import { outsideNpm } from './github-runner.js';

const hooks = parse(read(repo, '.pre-commit-hooks.yaml'));

// npm hands --global on to its build of a git dependency, which then gets none of its tools unless `prepare` installs them.
test("the hooks run after pre-commit's own install command, which is global and from git", async (t) => {
  const prefix = folderWith(t);
  const cwd = folderWith(t, { 'CLAUDE.md': 'See @missing.md\n' });
  const env = { ...outsideNpm, npm_config_prefix: prefix, PATH: `${prefix}/bin:${process.env.PATH}` };
  const $ = execa({ cwd, env, extendEnv: false, stdin: 'ignore' });
  await $`npm install --allow-git=root --install-links -g ${`git+file://${repo}`}`;

  const inOwnHome = $({ env: { ...env, HOME: folderWith(t) }, reject: false });
  const [inspect, guard] = await Promise.all(hooks.map(({ entry }) => inOwnHome`${entry.split(' ')} --on 2.1.303`));
  t.is(inspect.exitCode, 1, inspect.stderr);
  t.regex(inspect.stdout, /import-broken/);
  t.is(guard.exitCode, 0, guard.stderr);
  t.regex(guard.stdout, /^Nothing to guard/);
});

const starts = test.macro({
  title: (_title, file, expected) => `a change to ${file} starts ${expected ? 'the hooks' : 'no hook'}`,
  exec: (t, file, expected) => {
    for (const { files } of hooks) t.is(new RegExp(files).test(file), expected);
  },
});

test(starts, '.claude/settings.json', true);
test(starts, 'packages/api/CLAUDE.md', true);
test(starts, 'AGENTS.override.md', true);
test(starts, 'skills/deploy/SKILL.md', true);
test(starts, '.codex/config.toml', true);
test(starts, '.pi/settings.json', true);
test(starts, '.github/hooks/guard.json', true);
test(starts, '.mcp.json', true);
test(starts, '.probe.yaml', true);
test(starts, '.github/workflows/test.yml', false);
test(starts, 'src/agents/index.ts', false);
