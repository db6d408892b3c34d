import fs from 'node:fs';
import test from 'ava';
import { findOnPath } from '#src/install/node.js';
import { folderWith } from '../helpers/files.js';
import { runAction, standIn } from './github-runner.js';

const setting = 'kernel.apparmor_restrict_unprivileged_userns';
const install = 'sudo -n apt-get install --yes --quiet --no-install-recommends bubblewrap socat';
const update = 'sudo -n apt-get update --quiet';
const lift = `sudo -n sysctl -w ${setting}=0`;
const advice = /::warning.*"sudo apt-get install bubblewrap socat".*"sudo sysctl -w kernel\.apparmor\w+=0"/;

/** Plays a machine in a folder, which is the whole PATH. Its files `lifted` and `updated` are its state. */
const prepares = test.macro(async (t, { has = [], sudo, env, inputs }, expectedCalls, isWarned) => {
  const bin = folderWith(t, {
    'packages/bwrap': '#!/bin/sh\n[ -e "$PATH/lifted" ]',
    'packages/socat': '#!/bin/sh',
    sysctl: '#!/bin/sh\nif [ -e "$PATH/lifted" ]; then echo 0; else echo 1; fi',
    sudo: standIn(
      'sudo',
      sudo ??
        `case "$*" in
          *sysctl*) : > "$PATH/lifted" ;;
          *update*) : > "$PATH/updated" ;;
          *install*) [ -e "$PATH/updated" ] && cp "$PATH"/packages/* "$PATH" ;;
        esac`,
    ),
    ...Object.fromEntries(has.filter((name) => name !== 'packages').map((name) => [name, ''])),
  });
  if (has.includes('packages')) fs.cpSync(`${bin}/packages`, bin, { recursive: true });
  for (const name of ['bash', 'cp']) fs.symlinkSync(findOnPath(name), `${bin}/${name}`);
  const { exitCode, log, calls } = await runAction(t, {
    only: 'Make the sandbox usable',
    env: { PATH: bin, RUNNER_ENVIRONMENT: 'github-hosted', ...env },
    inputs,
  });
  t.is(exitCode, 0, log);
  t.deepEqual(calls, expectedCalls);
  t.is(advice.test(log), isWarned, log);
});

const selfHosted = { RUNNER_ENVIRONMENT: 'self-hosted' };

test('a hosted runner gets the packages and user namespaces', prepares, { has: ['updated'] }, [install, lift], false);
test('stale package lists are updated', prepares, {}, [install, update, install, lift], false);
test('a runner that is ready is left alone', prepares, { has: ['packages', 'lifted'] }, [], false);
test('a sudo that fails gives a warning', prepares, { sudo: 'exit 1' }, [install, update, install, lift], true);
test('another runner is only told how', prepares, { env: selfHosted }, [], true);
test('another runner is told of the limit', prepares, { env: selfHosted, has: ['packages'] }, [], true);
test('macOS needs nothing', prepares, { env: { RUNNER_OS: 'macOS' } }, [], false);
test('sandbox: false does nothing', prepares, { inputs: { sandbox: 'false' } }, [], false);
