import path from 'node:path';
import { objectOf } from '../../core/guard.js';
import { blankRow, earlierRows, type Row, rootVariable, type SessionKey, sessionKeys } from '../../core/row.js';
import { callsOfSession } from '../../core/script.js';
import type { Harness } from '../../harness/harness.js';
import { whyUnplaceable } from '../../routes/aim.js';
import { whyRefused } from '../../routes/command.js';
import type { MatrixContext } from '../schema/keys.js';

/** Says why a row can't run as it is written. A row that `for` skips needn't suit the harness. */
export function findConflict(row: Row, { harness, harnesses }: MatrixContext, isSkipped: boolean): string | undefined {
  const conflict = isSkipped ? undefined : findHarnessConflict(row, harness);
  if (!conflict) return findEscapingFile(row) ?? findClashingFile(row);
  const advice = harnesses.length > 1 ? ` Under for:, ${harness.name} can have keys of its own, or false.` : '';
  return `${conflict}${advice}`;
}

function findHarnessConflict(row: Row, harness: Harness): string | undefined {
  const conflictIn = (session: Row) =>
    findUnsupportedKeys(session, harness) ??
    findUnsupportedAgent(session, harness) ??
    harness.launch.conflictIn?.(session);
  const own = conflictIn(row) ?? findUntriableGuard(row);
  if (own || !row.earlier) return own;
  if (row.interactive)
    return 'it is interactive with earlier, and probe continues a session only in print mode. Drop one, or give the terminal a list of prompts.';
  const conflicts = earlierRows(row).map(conflictIn);
  const index = conflicts.findIndex(Boolean);
  return index === -1 ? undefined : `in earlier session ${index + 1}, ${conflicts[index]}`;
}

function findUnsupportedKeys(row: Row, { title, managed, drivers }: Harness): string | undefined {
  const capabilities: Record<SessionKey, unknown> = {
    managedSettings: managed,
    interactive: drivers.terminal,
    approve: drivers.host,
    earlier: drivers.continuation,
  };
  const lacking = sessionKeys.filter((key) => row[key] !== blankRow[key] && !capabilities[key]);
  if (lacking.length === 0) return undefined;
  return `probe can't run ${title} with ${lacking.join(' or ')}. Remove ${lacking.length > 1 ? 'them' : 'it'}, or run the row on another harness.`;
}

function findUnsupportedAgent(row: Row, { turns, title }: Harness): string | undefined {
  if (turns.spellAgent || !callsOfSession(row).some(({ step }) => 'agent' in step)) return undefined;
  return `${title} has no subagents of its own, so it can't play {agent}. Call an extension's tool with {tool, input}, or run the row on another harness.`;
}

function findUntriableGuard({ guards, cwd, interactive }: Row): string | undefined {
  const printOnly = 'The row is interactive, and probe tries routes only in print mode.';
  for (const [name, goal] of Object.entries(guards)) {
    const why = interactive ? printOnly : 'run' in goal ? whyRefused(goal.run) : whyUnplaceable(objectOf(goal), cwd);
    if (why !== undefined) return `the guard ${name} can't be tried. ${why}`;
  }
  return undefined;
}

/** Finds a `files` path below a link that leaves the root. The sandbox checks the real links again as it writes. */
function findEscapingFile({ files }: Row): string | undefined {
  for (const [place, entry] of Object.entries(files)) {
    if (!('link' in entry)) continue;
    const target = entry.link.startsWith(rootVariable)
      ? path.posix.join('.', entry.link.slice(rootVariable.length))
      : path.posix.join(path.posix.dirname(place), entry.link);
    const leaves = path.posix.isAbsolute(entry.link) || target.split('/')[0] === '..';
    const below = leaves && Object.keys(files).find((file) => file.startsWith(`${place}/`));
    if (below) return `${below} would be written outside the cell's root, through the link ${place}.`;
  }
  return undefined;
}

/** Finds a `files` path that would have to be both a file and a folder. */
function findClashingFile({ files }: Row): string | undefined {
  const places = Object.keys(files);
  for (const [place, entry] of Object.entries(files)) {
    if (!('text' in entry)) continue;
    if (['home', 'workspace', 'tmp'].includes(place)) return `${place} is a folder, so files can't give it a text.`;
    const below = places.find((other) => other.startsWith(`${place}/`));
    if (below) return `files makes ${place} a file, and ${below} needs it to be a folder.`;
  }
  return undefined;
}
