import path from 'node:path';
import { execa } from 'execa';
import { cleanEnv } from './cli.js';
import { folderWith, repo } from './files.js';
import { fakeRegistry } from './servers.js';

const script = path.join(repo, 'test/helpers/install-one.js');
export const native = `#!/bin/sh\necho 2.1.303\n#${'x'.repeat(2_000_000)}\n`;
const withoutNpm = Object.fromEntries(Object.entries(cleanEnv).filter(([name]) => !/^npm_/i.test(name)));

/** A registry, a working folder, a home, and `install` to resolve and install a spec with them. */
export async function setUp(t, versions = ['2.1.303']) {
  const registry = await fakeRegistry(t, '', versions, native);
  const [cwd, HOME] = [folderWith(t), folderWith(t)];
  const env = { ...withoutNpm, ...registry.env, HOME, npm_config_fetch_retries: '0' };
  const install = async (args, more = {}, { wrapper = [], ...options } = {}) => {
    const [file, ...rest] = [...wrapper, process.execPath, script, ...[args].flat()];
    return JSON.parse(
      (await execa(file, rest, { cwd, env: { ...env, ...more }, extendEnv: false, ...options })).stdout,
    );
  };
  return { registry, install, cwd, HOME, env };
}

export function isFault(t, result, fault, message) {
  t.is(result.fault, fault, result.message);
  t.regex(result.message, message);
}
