import { objectOf } from '../../core/guard.js';
import { blankRow, earlierRows, type Row, type SessionKey, sessionKeys } from '../../core/row.js';
import type { Harness } from '../../harness/harness.js';
import { whyUnplaceable } from '../../routes/aim.js';
import { whyRefused } from '../../routes/command.js';

/** A sentence, if the row asks for a kind of session that the harness can't give. */
function unhonouredIn(row: Row, harness: Harness): string | undefined {
  const lacking = sessionKeys.filter((key) => row[key] !== blankRow[key] && !capabilityFor(harness)[key]);
  if (lacking.length === 0) return lacksAgents(row, harness);
  return `probe can't run ${harness.title} with ${lacking.join(' or ')}. Remove ${lacking.length > 1 ? 'them' : 'it'}, or run the row on another harness.`;
}

/** The member of a harness that honours each optional row key. */
const capabilityFor = ({ managed, drivers }: Harness): Record<SessionKey, unknown> => ({
  managedSettings: managed,
  interactive: drivers.terminal,
  approve: drivers.host,
  earlier: drivers.continuation,
});

/** A sentence, if one of the row's sessions can't run on the harness as it is written. */
export function refusalOf(row: Row, harness: Harness): string | undefined {
  const refusalIn = (session: Row) => unhonouredIn(session, harness) ?? harness.launch.conflictIn?.(session);
  const own = refusalIn(row) ?? refusalOfGuards(row);
  if (own || !row.earlier) return own;
  if (row.interactive)
    return 'it is interactive with earlier, and probe continues a session only in print mode. Drop one, or give the terminal a list of prompts.';
  const refusals = earlierRows(row).map(refusalIn);
  const index = refusals.findIndex(Boolean);
  return index === -1 ? undefined : `in earlier session ${index + 1}, ${refusals[index]}`;
}

function refusalOfGuards({ guards, cwd, interactive }: Row): string | undefined {
  const refusals = Object.entries(guards).flatMap(([name, goal]) => {
    const why = interactive ? printOnly : 'run' in goal ? whyRefused(goal.run) : whyUnplaceable(objectOf(goal), cwd);
    return why === undefined ? [] : `the guard ${name} can't be tried. ${why}`;
  });
  return refusals[0];
}

const printOnly = 'The row is interactive, and probe tries routes only in print mode.';

function lacksAgents({ script, children }: Row, { turns, title }: Harness): string | undefined {
  const steps = [script, ...Object.values(children)].flat(2);
  if (turns.spellAgent || !steps.some((step) => 'agent' in step)) return undefined;
  return `${title} has no subagents of its own, so it can't play {agent}. Call an extension's tool with {tool, input}, or run the row on another harness.`;
}
