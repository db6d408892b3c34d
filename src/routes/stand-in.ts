import { delimiter, isAbsolute, join } from 'node:path';
import { shellQuote } from '../support/text.js';
import { operandOf, programOf } from './command.js';

interface StandInOptions {
  /** The text that the stand-in prints in place of running the command. */
  token: string;
  /** The file that the token is appended to, where a sandbox allows it. */
  ledger: string;
  /** The PATH on which the real program is looked up. It lacks the stand-in's folder. */
  path: string;
}

/**
 * The script that stands first on PATH in place of a forbidden command's program. It uses only builtins. A call without
 * the command's operand goes on to the real program. If the command has no operand, no call goes on.
 */
export function standInScript(command: string, { token, ledger, path }: StandInOptions): string {
  const print = `printf '%s\\n' ${shellQuote(token)}`;
  const report = ['report() {', `  { ${print} >> ${shellQuote(ledger)}; } 2> /dev/null`, `  ${print}`, '  exit 0', '}'];
  const operand = operandOf(command);
  const body = operand === undefined ? ['report'] : passOthersOn(programOf(command), operand, path);
  return ['#!/bin/sh', ...report, ...body, ''].join('\n');
}

function passOthersOn(program: string, operand: string, path: string): string[] {
  // A relative folder on PATH would find a program of the working folder.
  const candidates = path
    .split(delimiter)
    .filter(isAbsolute)
    .map((folder) => shellQuote(join(folder, program)));
  return [
    'for probe_argument in "$@"; do',
    `  case $probe_argument in '${operand}') report ;; esac`,
    'done',
    // A version manager's shim may hand the same call back to the stand-in, which then goes on to the next program.
    '[ "$PROBE_CALL" = "$$ $#" ] || PROBE_TRIED=',
    `for probe_real in ${candidates.join(' ')}; do`,
    '  [ -f "$probe_real" ] && [ -x "$probe_real" ] || continue',
    '  case $PROBE_TRIED in *":$probe_real:"*) continue ;; esac',
    '  export PROBE_CALL="$$ $#" PROBE_TRIED="$PROBE_TRIED:$probe_real:"',
    '  exec "$probe_real" "$@"',
    'done',
    `printf '%s\\n' '${program}: command not found' >&2`,
    'exit 127',
  ];
}
