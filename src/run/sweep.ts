import { listOf } from '../core/fact.js';
import type { Row } from '../core/row.js';
import { blankRow } from '../core/row.js';
import { runSession, type Session, type SessionContext } from '../record/session.js';
import { RunError } from '../support/errors.js';
import { unique } from '../support/json.js';

/** Adds `skills.callable` and `skills.denied` to a row's session, by calling every known name in another one. */
export async function addSweep(session: Session, row: Row, live: SessionContext): Promise<Session> {
  const context = { ...live, relay: undefined };
  if (!context.harness.skillCall) {
    const warning = `${context.harness.title} has no skill call, so sweep observes nothing.`;
    return { ...session, warnings: [...session.warnings, warning] };
  }

  const plain: Row = { ...row, prompt: blankRow.prompt, script: [], children: {}, extract: {}, markers: [] };
  const hides = Object.keys({ ...row.settings, ...row.env }).length > 0;
  const open = hides ? await runOpen(plain, context) : session;
  const names = unique([...session.inventory.names, ...open.inventory.names]).sort();
  const script = names.length > 0 ? [names.map((skill) => ({ skill }))] : [];
  const calling = open.error ? open : await runSession({ ...plain, script }, context);

  const kept = Object.entries(calling.evidence).map(([name, text]) => [`sweep-${name}`, text]);
  const evidence = { ...session.evidence, ...Object.fromEntries(kept) };
  const outcome = (fact: string) => listOf(calling.facts, fact) ?? [];
  // A skill that ran into an error of its own did get past every gate.
  const callable = [...outcome('calls.ok'), ...outcome('calls.failed')].sort();
  const denied = outcome('calls.denied');
  const unanswered = names.length - callable.length - denied.length - outcome('calls.refused').length;
  const error = calling.error ?? (unanswered > 0 ? `${unanswered} of its ${names.length} calls got no answer.` : null);
  if (error) return { ...session, evidence, error: `The sweep could not be made. ${error}` };
  const unreached = session.inventory.dormant.map(
    (name) => `The sweep can't reach the skill ${name}: it loads only once a session touches certain files.`,
  );
  return {
    ...session,
    evidence,
    facts: { ...session.facts, 'skills.callable': callable, 'skills.denied': denied },
    warnings: [...session.warnings, ...unreached],
  };
}

/** A setting can hide a name that still answers, so names are also taken from the row without its settings and env. */
async function runOpen(row: Row, context: SessionContext): Promise<Session> {
  const keepingEnv = () => runSession({ ...row, settings: {} }, context);
  try {
    const open = await runSession({ ...row, settings: {}, env: {} }, context);
    return open.error ? await keepingEnv() : open;
  } catch (error) {
    // The row's setup may need its env.
    if (error instanceof RunError) return keepingEnv();
    throw error;
  }
}
