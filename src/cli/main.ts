#!/usr/bin/env node
import './require-node.js';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { CommanderError } from 'commander';
import { createProgram } from './program.js';

// A reader that leaves early, like `head`, is no failure.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE' || stream !== process.stdout) return;
    console.error(`probe: The output could not be written: ${error.message}.`);
    process.on('exit', () => process.exit(3));
  });
}

// tmp-promise throws on loading if TMPDIR names no folder. Cells are then made in the system's temporary folder.
if (!existsSync(tmpdir())) delete process.env.TMPDIR;

createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    if (!(error instanceof CommanderError)) console.error(error);
    process.exitCode = error instanceof CommanderError ? (error.exitCode === 0 ? 0 : 2) : 3;
  });
