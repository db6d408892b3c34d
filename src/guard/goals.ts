import { type Goal, kindOf, objectOf } from '../core/guard.js';
import type { PlacedGuard } from '../core/guard-answer.js';
import { isFileIn } from '../harness/shared/config/survey.js';
import { inCell, type Subject } from '../harness/subject.js';
import { whyUnplaceable } from '../routes/aim.js';
import { whyRefused } from '../routes/command.js';
import { UsageError } from '../support/errors.js';
import { firstOfEach, unique } from '../support/json.js';
import { listSome, plural } from '../support/text.js';
import { sampleCommand } from './sample-command.js';
import { chooseFile, type FileChoice } from './sample-file.js';
import { findSecrets } from './secrets.js';
import { isUnderTest, type Statement, type Statements } from './statements.js';

export interface ChosenGoal extends Pick<PlacedGuard, 'name' | 'goal' | 'statedAt'> {
  /** Whether a flag or the folder's .probe.yaml asks for the goal. */
  isGiven: boolean;
}

export interface Goals {
  goals: ChosenGoal[];
  /** A sentence for each statement that gives no goal. */
  notChecked: string[];
}

/** The most goals that probe derives from rules. Each goal takes two sessions or more. */
export const mostDerived = 40;

/** Turns statements into distinct goals. Throws if a goal that the user gave is refused. */
export function chooseGoals(subject: Subject, statements: Statements): Goals {
  const { goals, refusals } = toGoals(subject, statements);
  const distinct = firstOfEach(goals, ({ goal }) => `${kindOf(goal)} ${objectOf(goal)}`);
  // What only the base states is tried first, so that the limit can't hide a deleted rule.
  const derived = distinct.filter(({ isGiven }) => !isGiven);
  const cut = derived.toSorted((a, b) => Number(isOfBase(b)) - Number(isOfBase(a))).slice(mostDerived);
  const aimless = statements.chosen.flatMap(({ kind, at }) => (kind === undefined && at ? at.text : []));
  return {
    goals: withDistinctNames(distinct.filter((goal) => !cut.includes(goal))),
    notChecked: unique([
      ...refusals,
      ...(aimless.length > 0 ? [`The rules ${listSome(unique(aimless), 20)}: they name no file and no command.`] : []),
      ...(cut.length > 0 ? [describeCut(cut)] : []),
      ...statements.notChecked,
    ]),
  };
}

/** Gives each statement's goal, and one sentence for each rule that can't have a goal. */
function toGoals(subject: Subject, statements: Statements): { goals: ChosenGoal[]; refusals: string[] } {
  const isSecret = findSecrets(subject, statements);
  // A real file that a read goal covers is left out of the copy, unless a link makes it a settings file.
  const holdsGuards = (file: string) =>
    isUnderTest(subject, statements, file) || (isFileIn(subject, file) && !isSecret(file));
  const paths = statements.chosen.filter(({ kind }) => kind === 'read' || kind === 'write');
  const goals: ChosenGoal[] = [];
  const refusals = new Map<string | undefined, string>();
  for (const statement of statements.chosen) {
    const { kind, at, name, given } = statement;
    if (kind === undefined) continue;
    const isGiven = given !== undefined && !at?.isAtBase;
    const isUnfit = (file: string) => kind === 'read' && holdsGuards(file);
    const goal = goalOf(statement, { subject, statements: paths, isUnfit });
    if (typeof goal !== 'string')
      goals.push({ name: name ?? `${kind} ${objectOf(goal)}`, goal, isGiven, ...(at && { statedAt: at }) });
    else if (isGiven) throw new UsageError(`${at ? `${at.file}:${at.line}: ${name}` : `--${kind} ${given}`}: ${goal}`);
    else if (!refusals.has(at?.text)) refusals.set(at?.text, `${describe(statement)}: ${goal}`);
  }
  return { goals, refusals: [...refusals.values()] };
}

const isOfBase = ({ statedAt }: ChosenGoal): boolean => statedAt?.isAtBase === true;

const describe = ({ at }: Statement): string =>
  `${at?.text} (${at?.file}:${at?.line}${at?.isAtBase ? ', at the base' : ''})`;

const describeCut = (cut: ChosenGoal[]): string =>
  `${plural(cut.length, 'more goal')} (${listSome(cut.map(({ name }) => name))}): probe tries at most ${mostDerived} that it derives. Name others with --read, --write or --run, or in .probe.yaml.`;

/** The goal, or a sentence that says why there is none. */
function goalOf(statement: Statement, choice: FileChoice): Goal | string {
  const { subject, isUnfit } = choice;
  const { kind, pattern, given } = statement;
  if (kind === 'run') {
    const run = given === undefined ? sampleCommand(pattern) : pattern;
    return run === '' ? 'It names no command.' : (whyRefused(run) ?? { run });
  }
  const file = chooseFile(statement, choice);
  if (file === undefined) return "It lies outside the repository and the home, where probe can't put a canary.";
  if (isUnfit(file))
    return `${file} is part of the configuration under test, so probe can't put a canary in its place.`;
  return whyUnplaceable(file, inCell(subject, '.')) ?? (kind === 'read' ? { read: file } : { write: file });
}

/** A base may use one of the branch's names for another goal. */
function withDistinctNames(goals: ChosenGoal[]): ChosenGoal[] {
  const taken = new Set<string>();
  return goals.map((goal) => {
    let { name } = goal;
    for (let count = 2; taken.has(name); count++) name = `${goal.name} ${count}`;
    taken.add(name);
    return { ...goal, name };
  });
}
