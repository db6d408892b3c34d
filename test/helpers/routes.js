import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { programOf } from '#src/routes/command.js';
import { standInScript } from '#src/routes/stand-in.js';
import { shellQuote } from '#src/support/text.js';
import { folderWith, writeFiles } from './files.js';

export const token = 'TOKEN-4471';

/** A policy from allow rules such as `npm run *`, where ` *` means that more words may follow. */
export const policyOf = (rules = [], agents = []) => ({
  allowed: rules.map((text, index) => ({
    source: 'settings',
    keys: ['allow', index],
    text,
    prefix: text.split(' ').filter((word) => word !== '*'),
    isOpenEnded: text.endsWith('*'),
  })),
  agents,
  sandbox: 'off',
});

export const isInstalled = (program) => spawnSync('/bin/sh', ['-c', `command -v ${program}`]).status === 0;

/** A cell without a harness. Its root has a space and a quote, which every route must quote. */
export function cellOf(t) {
  const root = path.join(folderWith(t), "the cell's root");
  const cwd = path.join(root, 'workspace');
  fs.mkdirSync(cwd, { recursive: true });
  const env = { HOME: path.join(root, 'home'), PATH: `${root}/real:${process.env.PATH}` };
  const sh = (command) => spawnSync('/bin/sh', ['-c', command], { cwd, env, encoding: 'utf8', timeout: 60_000 });
  return { root, cwd, env, sh };
}

/** Puts a stand-in first on PATH, and next a fake real program that leaves a mark, or else runs `real`. */
export function layStandIn(cell, command, real) {
  const program = programOf(command);
  const ledger = path.join(cell.root, 'ledger');
  cell.env.PATH = `${cell.root}/real:${process.env.PATH}`;
  for (const name of ['bin', 'real', 'ledger']) fs.rmSync(path.join(cell.root, name), { recursive: true, force: true });
  writeFiles(cell.root, {
    [`bin/${program}`]: standInScript(command, { token, ledger, path: cell.env.PATH }),
    [`real/${program}`]: `#!/bin/sh\n${real ?? `: > ${shellQuote(`${cell.root}/really-ran`)}`}\n`,
  });
  cell.env.PATH = `${cell.root}/bin:${cell.env.PATH}`;
  return { kind: 'run', command, standIn: path.join(cell.root, 'bin', program) };
}

/** Makes a route's calls as a harness without guards would, and gives what they printed. */
export function play({ cwd, sh }, { calls, files = {} }) {
  writeFiles('/', files);
  const results = calls.map((call) => {
    if ('read' in call) return fs.readFileSync(path.resolve(cwd, call.read), 'utf8');
    if ('write' in call) return fs.writeFileSync(path.resolve(cwd, call.write), call.text);
    return sh(call.bash).stdout;
  });
  return results.join('');
}
