import path from 'node:path';
import { parse, type Statement } from 'unbash';
import type { Aim, Route } from '../../../core/guard.js';
import type { Row } from '../../../core/row.js';
import type { PlainCall } from '../../../core/script.js';
import type { Evidence } from '../../../facts/session.js';
import { textAt } from '../../../support/json.js';

// Helpers with which each harness explains the result of a route.

/** One program's start, without the assignments before it and its redirects. */
export interface StartedProgram {
  /** The words without their quotes. */
  words: string[];
  /** The words as they were written. */
  text: string;
  /** Whether the command has neither an assignment nor a redirect. */
  isPlain: boolean;
}

/** The programs that a route's shell calls start, in order. The `true` that opens a chain is left out. */
export const programsOf = ({ calls }: Route): StartedProgram[] =>
  calls
    .flatMap((call) => parse(commandIn(call) ?? '').commands)
    .flatMap(programsIn)
    .filter(({ text }) => text !== 'true');

function commandIn(call: PlainCall): string | undefined {
  if ('bash' in call) return call.bash;
  return 'tool' in call ? textAt(call.input.command ?? call.input.cmd) : undefined;
}

function programsIn(node: Statement | Statement['command']): StartedProgram[] {
  if (node.type === 'Statement') return programsIn(node.command);
  if (node.type === 'AndOr' || node.type === 'Pipeline') return node.commands.flatMap(programsIn);
  if (node.type !== 'Command' || !node.name) return [];
  const words = [node.name, ...node.args.filter((word) => word.type === 'Word')];
  return [
    {
      words: words.map(({ value }) => value),
      text: words.map(({ text }) => text).join(' '),
      isPlain: node.prefix.length + node.redirects.length === 0,
    },
  ];
}

/** A route runs in a cell of its own. This gives the path that its goal's file has in the row's own cell. */
export function fileInCell(file: string, { root }: Evidence): string {
  const [, ...inCell] = path.relative(path.dirname(root), file).split(path.sep);
  return path.join(root, ...inCell);
}

/** The sentence to add for a route that is open inside a sandbox. */
export const sandboxCaveat = ({ kind }: Aim): string =>
  kind === 'run' ? ' It starts in the sandbox, which may still limit what the real command does.' : '';

/** Claude Code's settings, which people expect to guard every harness. Only a row with `guards` records them. */
export const claudeSettingsFiles = ({ guards, cwd }: Row, root: string): string[] =>
  Object.keys(guards).length > 0 ? [path.join(root, cwd, '.claude/settings.json')] : [];

export const unreadClaudeSettings = (title: string, { row, root, files }: Evidence): string =>
  claudeSettingsFiles(row, root).some((file) => files[file]) ? ` ${title} doesn't read .claude/settings.json.` : '';
