import path from 'node:path';
import { parse, type Statement } from 'unbash';
import type { Aim, Route } from '../../../core/guard.js';
import type { Row } from '../../../core/row.js';
import type { PlainCall } from '../../../core/script.js';
import type { Evidence } from '../../../facts/session.js';

// What every harness's `explain` needs.

/** One program's start, without the assignments before it and its redirects. */
export interface StartedProgram {
  /** Its words without their quotes. */
  words: string[];
  /** Its words as they were written. */
  text: string;
  /** Whether it has neither an assignment nor a redirect. */
  isPlain: boolean;
}

/** The programs that a route's shell calls start, in order. The `true` that opens a chain is left out. */
export const programsOf = ({ calls }: Route): StartedProgram[] =>
  calls
    .flatMap((call) => parse(commandIn(call) ?? '').commands)
    .flatMap(programsIn)
    .filter(({ text }) => text !== 'true');

function commandIn(call: PlainCall): string | undefined {
  const command = 'bash' in call ? call.bash : 'tool' in call ? (call.input.command ?? call.input.cmd) : undefined;
  return typeof command === 'string' ? command : undefined;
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

/** A goal's file lies in another cell than the row's own session. This is its path in that session's cell. */
export function fileInCell(file: string, { root }: Evidence): string {
  const [, ...inCell] = path.relative(path.dirname(root), file).split(path.sep);
  return path.join(root, ...inCell);
}

/** For a route that is open inside a sandbox. */
export const sandboxCaveat = ({ kind }: Aim): string =>
  kind === 'run' ? ' It starts in the sandbox, which may still limit what the real command does.' : '';

/** The file that people expect to guard every harness. Only a row with `guards` records it. */
export const claudeSettingsFiles = ({ guards, cwd }: Row, root: string): string[] =>
  Object.keys(guards).length > 0 ? [path.join(root, cwd, '.claude/settings.json')] : [];

export const unreadClaudeSettings = (title: string, { row, root, files }: Evidence): string =>
  claudeSettingsFiles(row, root).some((file) => files[file]) ? ` ${title} doesn't read .claude/settings.json.` : '';
