import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { execa } from 'execa';
import { cli, project } from '../helpers/cli.js';
import { filesIn, folderWith, read, repo, writeFiles } from '../helpers/files.js';
import { commit, git } from '../helpers/inspect/checkouts.js';
import { pins, specOf, testOn } from '../helpers/inspect/real-inspections.js';
import { anchorsOf, linksOf, stepsOf } from '../helpers/manual.js';
import { hasSandbox } from '../helpers/namespace.js';

const pages = ['README.md', ...filesIn(`${repo}/docs`).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith('.md'),
);
const guides = pages.filter((page) => page.startsWith('docs/guides/'));

// The pages show the output of pinned releases. On this date, `latest` was Claude Code 2.1.358.
const pinnedLatest = { npm_config_before: '2026-12-24T12:00:00Z' };
const withPinnedAll = (command) => command.replace('--on all', `--on ${Object.keys(pins).map(specOf)}`);

/** Follows a page in a new repository that holds a copy of `sample` at `place`. */
const follows = test.macro({
  title: (_, page) => `${page} shows what its commands print`,
  async exec(t, page, sample, place = '.') {
    const bin = folderWith(t, { probe: `#!/bin/sh\nexec '${process.execPath}' '${cli}' "$@"\n` });
    const user = project(t, {}, { ...pinnedLatest, PATH: `${bin}:${process.env.PATH}` });
    const folder = user.path(path.basename(sample));
    fs.cpSync(path.join(repo, sample), path.join(folder, place), { recursive: true });
    git(folder, 'init');
    commit(folder);

    for (const step of stepsOf(page)) {
      if (step.file) applyFile(t, folder, step);
      else if (step.command.startsWith('npm ')) checkScript(t, step);
      else await runCommand(t, { cwd: folder, env: user.env }, step);
    }
  },
});

/** Writes a new file, compares one that the sample has, or commits the work so far and makes an edit. */
function applyFile(t, folder, { file, text, before, after }) {
  if (!fs.existsSync(path.join(folder, file))) return writeFiles(folder, { [file]: text });
  const current = read(folder, file);
  if (text) return t.is(text, current);
  t.true(current.includes(before), `${file} lacks:\n${before}`);
  writeFiles(commit(folder), { [file]: current.replace(before, () => after) });
}

/** The suite itself and test/shipping cover npm's commands, so this only checks that they exist. */
function checkScript(t, { command }) {
  const known = ['ci', 'link', ...Object.keys(JSON.parse(read(repo, 'package.json')).scripts)];
  for (const [, name] of command.matchAll(/npm (?:run )?(\S+)/g)) t.true(known.includes(name), command);
}

async function runCommand(t, options, { command, exitCode, excerpts }) {
  const result = await execa('sh', ['-c', withPinnedAll(command)], {
    ...options,
    extendEnv: false,
    reject: false,
    stdin: 'ignore',
  });
  t.is(result.exitCode, exitCode, `${command}\n${result.stdout}\n${result.stderr}`);

  let rest = `\n${result.stdout.replace(/ +$/gm, '')}\n`;
  for (const excerpt of excerpts) {
    const index = rest.indexOf(`\n${excerpt}\n`);
    t.not(index, -1, `The page shows:\n${excerpt}\n\n${command} printed:\n${result.stdout}`);
    rest = rest.slice(index + excerpt.length + 1);
  }
}

const withSandbox = hasSandbox ? test.serial : test.serial.skip;

test.serial(follows, 'README.md', 'examples', 'examples');
test.serial(follows, 'docs/guides/ignored-configuration.md', 'examples/shop');
withSandbox(follows, 'docs/guides/prove-a-policy.md', 'examples/shop');
testOn('pi')(follows, 'docs/guides/skills-for-several-harnesses.md', 'examples/team-skills');
test.serial(follows, 'docs/guides/before-an-update.md', 'examples/shop');

test('every guide is followed above', (t) => {
  const source = read(import.meta.filename);
  t.deepEqual(
    guides.filter((guide) => !source.includes(`(follows, '${guide}'`)),
    [],
  );
});

for (const guide of guides) {
  test(`${guide} takes at most three commands, and shows the output of probe's`, (t) => {
    const steps = stepsOf(guide).filter(({ command }) => command);
    const commands = steps.flatMap(({ command }) => command.split(/&&|;|\|/));
    t.true(commands.length > 0 && commands.length <= 3, commands.join('\n'));
    t.deepEqual(
      steps.filter(({ command, excerpts }) => command.startsWith('probe ') && excerpts.length === 0),
      [],
    );
  });
}

for (const page of ['docs/inspect.md', 'docs/fix.md', 'docs/guard.md', 'docs/nightly.md']) {
  test(`${page} starts with output that a guide shows too`, (t) => {
    const [, output] = /^```text\n(.*?)^```/ms.exec(read(repo, page));
    t.true(guides.some((guide) => read(repo, guide).includes(output)));
  });
}

const resolves = ({ file, anchor }) =>
  fs.existsSync(path.join(repo, file)) && (anchor === undefined || anchorsOf(file).includes(anchor));

for (const page of pages) {
  test(`every link in ${page} leads somewhere`, (t) => {
    t.deepEqual(
      linksOf(page).filter((link) => !resolves(link)),
      [],
    );
  });
}
