#!/usr/bin/env node
import { CommanderError } from 'commander';
import { createProgram } from './program.js';

// A reader that leaves early, like `head`, is no failure.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && stream === process.stdout) process.on('exit', () => process.exit(3));
  });
}

createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    if (!(error instanceof CommanderError)) console.error(error);
    process.exitCode = error instanceof CommanderError ? (error.exitCode === 0 ? 0 : 2) : 3;
  });
