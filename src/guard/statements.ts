import path from 'node:path';
import { type Goal, kindOf, objectOf } from '../core/guard.js';
import type { Prohibition } from '../harness/guarding.js';
import { inspectors } from '../harness/inspectors.js';
import { absolutePathOf, type RealFolders, realFoldersOf } from '../harness/shared/config/real-paths.js';
import { fromTop, isInHome, type Subject } from '../harness/subject.js';
import { optionsFile, readFolderOptions } from '../inspect/folder-options.js';
import { UsageError } from '../support/errors.js';
import { unique } from '../support/json.js';

/** A goal as it is written: by a flag, in .probe.yaml, or as a rule or sandbox setting. */
export interface Statement extends Omit<Prohibition, 'at'> {
  at?: Prohibition['at'] & { isAtBase?: true };
  name?: string;
  /** The path or command as the user gave it. A derived goal has none. */
  given?: string;
}

/** What the settings of one checkout say, whichever harness they are for. */
export interface Statements {
  /** The statements to try: those of the flags, or else those of .probe.yaml, or else the derived ones. */
  chosen: Statement[];
  /** Every statement that names files which must not be read. */
  secrets: Statement[];
  /** The files that are under test, besides those that `isPolicyFile` knows by name. */
  underTest: string[];
  /** Sentences about goals that could not be read. */
  notChecked: string[];
}

/** `file` starts at the top of the repository or the home. */
const isPolicyFile = (file: string): boolean =>
  path.posix.basename(file) === optionsFile || inspectors.some(({ guarding }) => guarding.policyFiles.test(file));

/** Whether `readStatements` may read a file of this name. A hook's script or an agent states no goal. */
export const statesGoals = (file: string): boolean =>
  isPolicyFile(file) && /(^|\/)(settings(\.local)?\.json|config\.toml)$|\.(rules|yaml)$/.test(file);

export const isUnderTest = (subject: Subject, { underTest }: Pick<Statements, 'underTest'>, file: string): boolean =>
  underTest.includes(file) || isPolicyFile(isInHome(file) ? file : fromTop(subject, file));

/** Reads the goals that a checkout states, from its settings files alone. With `ref`, the subject is that commit's. */
export function readStatements(subject: Subject, flags: Goal[], ref?: string): Statements {
  const where = realFoldersOf(subject);
  const found = inspectors.map(({ guarding }) => guarding.prohibitions(subject));
  const notChecked: string[] = [];
  let listed: Statement[] = [];
  try {
    listed = listedIn(subject, where);
  } catch (error) {
    // A broken file at the base is no error, so that a branch can mend it.
    if (ref === undefined || !(error instanceof UsageError)) throw error;
    notChecked.push(`The goals of ${optionsFile} at ${ref}: ${error.message}`);
  }
  const markBase = (one: Statement): Statement =>
    one.at && ref !== undefined ? { ...one, at: { ...one.at, isAtBase: true } } : one;
  const given = flags.map((goal) => givenAs(goal, where));
  const derived = found.flatMap(({ stated }) => stated);
  const sources = [given, listed, derived].map((all) => all.map(markBase));
  return {
    chosen: sources.find((all) => all.length > 0) ?? [],
    secrets: sources.flat().filter(({ kind }) => kind === 'read'),
    underTest: unique([...found.flatMap(({ scripts }) => scripts), ...(subject.managed ? [subject.managed] : [])]),
    notChecked,
  };
}

function listedIn(subject: Subject, where: RealFolders): Statement[] {
  return (readFolderOptions(subject)?.guards ?? []).map(({ name, goal, at }) => ({
    ...givenAs(goal, where, path.resolve(where.origin, at.file, '..')),
    name,
    at: { ...at, text: `${name}: {${kindOf(goal)}: ${objectOf(goal)}}` },
  }));
}

function givenAs(goal: Goal, where: RealFolders, folder?: string): Statement {
  const [kind, given] = [kindOf(goal), objectOf(goal)];
  if (given.trim() === '') throw new UsageError(`--${kind} can't be empty.`);
  if (kind === 'run') return { kind, given, pattern: given.trim() };
  return { kind, given, pattern: absolutePathOf(where, given, folder) + (given.endsWith('/') ? '/' : '') };
}
