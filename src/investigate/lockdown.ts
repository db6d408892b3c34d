import { isDeepStrictEqual } from 'node:util';
import { type Cell, hasFacts } from '../core/cell.js';
import { listOf } from '../core/fact.js';
import { blankRow, type Row } from '../core/row.js';
import type { Target } from '../core/target.js';
import type { Locks } from '../harness/harness.js';
import type { RunCells } from '../run/runner.js';
import { awaitAll, RunError } from '../support/errors.js';
import {
  digestOf,
  fromLeaves,
  type JsonObject,
  type Leaf,
  lastOfEach,
  leavesOf,
  merge,
  unique,
} from '../support/json.js';
import { suggest } from '../support/text.js';

export interface Lockdown {
  version: string;
  /** The settings to add to the row's own. */
  settings: JsonObject;
  offered: string[];
  callable: string[];
  denied: string[];
  verified: boolean;
  /** The warnings of the session that the answer rests on. */
  warnings: string[];
  /** Why the settings aren't verified. */
  reason?: string;
  /** Settings that keep the skills that are left from running. */
  suggestion?: JsonObject;
  /** Set if a session could not run. */
  error?: string;
}

interface LockdownJob {
  row: Row;
  allow: string[];
  target: Target;
  locks: Locks;
  run: RunCells;
}

interface SettingsTrial {
  leaves: Leaf[];
  settings: JsonObject;
  cell: Cell;
  /** Other skills that are still offered, callable or merely denied, or that may load later. */
  others: string[];
  /** Allowed skills that don't run. */
  lost: string[];
}

type TrySettings = (leaves: Leaf[]) => Promise<SettingsTrial>;

const skillsOf = ({ facts }: Cell, fact: string): string[] => listOf(facts, `skills.${fact}`) ?? [];
const reachable = (cell: Cell): string[] =>
  unique([
    ...['offered', 'callable', 'denied'].flatMap((fact) => skillsOf(cell, fact)),
    ...(cell.dormant ?? []),
  ]).sort();
const keyOf = ({ path, value }: Leaf): string => JSON.stringify([path, value]);

/** Builds settings from leaves. Lists at one path are joined, the row's own too, which they would otherwise replace. */
function settingsOf(leaves: Leaf[], row: Row): JsonObject {
  const known = [...leavesOf(row.settings), ...leaves];
  const listAt = (path: string[]) =>
    unique(
      known.flatMap((other) => (isDeepStrictEqual(other.path, path) && Array.isArray(other.value) ? other.value : [])),
    );
  return fromLeaves(leaves.map(({ path, value }) => ({ path, value: Array.isArray(value) ? listAt(path) : value })));
}

/** Finds the fewest settings that leave a row only the allowed skills, proved by a sweep and a call of each. */
export async function lockDown(job: LockdownJob): Promise<Lockdown> {
  try {
    return await searchSettings(job);
  } catch (error) {
    if (!(error instanceof RunError)) throw error;
    return {
      version: job.target.version,
      settings: {},
      offered: [],
      callable: [],
      denied: [],
      verified: false,
      warnings: [],
      error: error.message,
    };
  }
}

async function searchSettings(job: LockdownJob): Promise<Lockdown> {
  const open = await runWith(job, {}, []);
  const known = unique([...reachable(open), ...skillsOf(open, 'registered')]);
  const allowed = job.allow.map((name) => fullName(name, known));
  const attempt: TrySettings = async (leaves) => {
    const settings = settingsOf(leaves, job.row);
    const cell = await runWith(job, settings, allowed);
    const ran = listOf(cell.facts, 'calls.ok') ?? [];
    const others = reachable(cell).filter((name) => !allowed.includes(name));
    return { leaves, settings, cell, others, lost: allowed.filter((name) => !ran.includes(name)) };
  };

  const bare = await attempt([]);
  const [lost] = bare.lost;
  if (lost !== undefined) return conclude(bare, { reason: explainLoss(lost, bare.cell, known) });

  const optionsFor = (skill: string) => job.locks.forSkill(skill, allowed, open.pluginIds ?? {});
  const starts = [bare, ...(await awaitAll(job.locks.switches.map((leaf) => attempt([leaf]))))].filter(
    (start) => start.lost.length === 0,
  );
  const closed = await awaitAll(starts.map((start) => addSettings(start, attempt, optionsFor)));
  const [best = bare] = closed.sort((a, b) => a.others.length - b.others.length || a.leaves.length - b.leaves.length);
  const least = await dropNeedless(best, attempt);
  if (least.others.length === 0) return conclude(least, {});
  if (least.leaves.length === 0 && (await voidsSettings(job, least))) {
    return conclude(least, {
      reason:
        "No setting has any effect beside the row's own, and some do without them. One invalid value makes a harness drop its settings whole: check the row's.",
    });
  }
  const { reason, settings } = job.locks.lastResort(least.others, allowed);
  return conclude(least, {
    reason: `Settings can't remove ${least.others.join(', ')}: ${reason}.`,
    ...(settings && { suggestion: settings }),
  });
}

/** Runs the row with more settings, a call of each allowed skill, and a sweep. */
async function runWith({ row, target, run }: LockdownJob, added: JsonObject, allowed: string[]): Promise<Cell> {
  const script = allowed.length > 0 ? [allowed.map((skill) => ({ skill }))] : [];
  const settings = merge(row.settings, added);
  const trial = {
    ...row,
    id: `${row.id} with ${digestOf([settings, allowed])}`,
    settings,
    script,
    sweep: true,
    prompt: blankRow.prompt,
    children: {},
    expectations: [],
  };
  const [cell] = (await run([{ row: trial, target }])) as [Cell];
  if (!hasFacts(cell)) throw new RunError(cell.error ?? `Row ${row.id} requires ${row.requires}.`);
  if (listOf(cell.facts, 'skills.offered') === null)
    throw new RunError('The skills on offer were not observed, so nothing can be proved.');
  const doubt = cell.warnings.find(({ code }) => code === 'listing-miscounted');
  if (doubt) throw new RunError(`${doubt.message} So nothing can be proved.`);
  return cell;
}

/** Whether settings that do nothing in the row remove skills once the row's own are gone. */
async function voidsSettings(job: LockdownJob, { others }: SettingsTrial): Promise<boolean> {
  if (Object.keys(job.row.settings).length === 0) return false;
  const { settings, offered, callable, denied } = await searchSettings({ ...job, row: { ...job.row, settings: {} } });
  const left = [...offered, ...callable, ...denied];
  return Object.keys(settings).length > 0 && others.some((name) => !left.includes(name));
}

/** Adds a setting for each skill that is left, until none is left or none has a setting that wasn't tried. */
async function addSettings(
  start: SettingsTrial,
  attempt: TrySettings,
  optionsFor: (skill: string) => Leaf[],
): Promise<SettingsTrial> {
  const tried = new Set(start.leaves.map(keyOf));
  let current = start;
  for (;;) {
    const fresh = current.others.flatMap((skill) => optionsFor(skill).find((leaf) => !tried.has(keyOf(leaf))) ?? []);
    if (fresh.length === 0) return current;
    const added = lastOfEach(fresh, keyOf);
    for (const leaf of added) tried.add(keyOf(leaf));
    const next = await attempt([...current.leaves, ...added]);
    if (next.lost.length === 0) current = next;
  }
}

/** Drops every setting without which the result is as good. */
async function dropNeedless(trial: SettingsTrial, attempt: TrySettings): Promise<SettingsTrial> {
  const isAsGood = (other: SettingsTrial) =>
    other.lost.length === 0 && other.others.every((name) => trial.others.includes(name));
  const without = (from: SettingsTrial, leaf: Leaf) => attempt(from.leaves.filter((other) => other !== leaf));
  const singles = await awaitAll(trial.leaves.map(async (leaf) => ({ leaf, single: await without(trial, leaf) })));
  let current = trial;
  for (const { leaf, single } of singles.filter(({ single }) => isAsGood(single))) {
    const next = current === trial ? single : await without(current, leaf);
    if (isAsGood(next)) current = next;
  }
  return current;
}

/** A plugin's skill also answers to its bare name. */
function fullName(name: string, known: string[]): string {
  const [only, another] = known.filter((other) => other.endsWith(`:${name}`));
  return known.includes(name) || only === undefined || another !== undefined ? name : only;
}

function explainLoss(skill: string, cell: Cell, known: string[]): string {
  if (!known.includes(skill)) return `This row has no skill "${skill}".${suggest(skill, known)}`;
  if (cell.dormant?.includes(skill))
    return `${skill} loads only once a session touches certain files, so no call of it can be proved.`;
  const isDenied = listOf(cell.facts, 'calls.denied')?.includes(skill);
  const cause = isDenied
    ? 'a permission or hook denies it. Allow it in the row first'
    : `its call gives ${JSON.stringify(cell.facts[`calls.result.${skill}`])}`;
  return `${skill} does not run in this row even with no setting added: ${cause}.`;
}

const conclude = ({ settings, cell }: SettingsTrial, failure: Pick<Lockdown, 'reason' | 'suggestion'>): Lockdown => ({
  version: cell.version,
  settings,
  offered: skillsOf(cell, 'offered'),
  callable: skillsOf(cell, 'callable'),
  denied: skillsOf(cell, 'denied'),
  verified: failure.reason === undefined,
  warnings: cell.warnings.map(({ message }) => message),
  ...failure,
});
