import { type Goal, objectOf } from '../core/guard.js';
import type { GuardAnswer } from '../core/guard-answer.js';
import { absolutePathOf, realFoldersOf } from '../harness/shared/config/real-paths.js';
import { fromTop, isInHome, pathInRepository, spell } from '../harness/subject.js';
import type { Checkout, CheckoutOptions } from '../inspect/checkout/checkout.js';
import { openCheckout } from '../inspect/checkout/open.js';
import { isPrintedWith } from '../routes/direct.js';
import { UsageError } from '../support/errors.js';
import { unique } from '../support/json.js';
import { readCommit, trackedFiles } from './commit.js';
import { chooseGoals, type Goals } from './goals.js';
import { type Placeholder, placeholdersFor } from './placeholders.js';
import { findSecrets, withoutSecrets } from './secrets.js';
import { readStatements, type Statement, type Statements, statesGoals } from './statements.js';

/** A checkout without its secrets. */
export interface GuardedCheckout extends Checkout {
  /** The secret files that were taken out. */
  leftOut: string[];
  /** File -> its placeholder, for each goal's file that exists in the original. */
  placeholders: Record<string, Placeholder>;
}

export interface OpenedFolder extends Goals, Pick<GuardAnswer, 'commit'> {
  checkout: GuardedCheckout;
  base?: GuardedCheckout;
}

/** The folder states no goal that probe can try. */
export class NoGoalError extends UsageError {}

const howToName = 'Name one with --read PATH, --write PATH or --run COMMAND, or under guards in .probe.yaml.';

/** Reads a folder's goals, and then the files that aren't secret. With `ref`, it adds that commit's goals and files. */
export function openFolder(written: string, flags: Goal[], { ref, ...options }: CheckoutOptions): OpenedFolder {
  const now = openCheckout(written, options);
  const { subject } = now;
  const own = readStatements(subject, flags);
  const base = ref === undefined ? undefined : openBase(written, { ...options, ref }, now, own, flags);
  const statements = base ? combine(own, readStatements(base.subject, flags, ref)) : own;
  const { goals, notChecked: untried } = chooseGoals(subject, statements);
  const notChecked = [...untried, ...(base?.notCompared ?? [])];
  if (goals.length === 0) {
    const none = untried.length > 0 ? 'that probe can try' : 'in a deny rule or a sandbox setting';
    throw new NoGoalError([`${subject.name} states no goal ${none}. ${howToName}`, ...notChecked].join('\n'));
  }

  const files = goals.flatMap(({ goal }) => ('run' in goal ? [] : objectOf(goal))).filter((file) => !isInHome(file));
  const toRead = goals.flatMap(({ goal }) => ('read' in goal ? goal.read : []));
  const guarded = (checkout: Checkout, isTracked: (file: string) => boolean): GuardedCheckout => ({
    ...withoutSecrets(checkout, secretsIn([now, checkout], withNeighbours(statements, toRead, checkout))),
    placeholders: placeholdersFor(files, checkout, isTracked),
  });
  const tracked = trackedFiles(subject);
  const checkout = guarded(now, (file) => tracked.has(file));
  const secrets = checkout.leftOut.map((file) => fromTop(subject, file));
  const commit = readCommit(now, tracked, secrets);
  return { goals, notChecked, commit, checkout, base: base && guarded(base, () => true) };
}

/** A file is a secret if a link in any of the checkouts shows it to be one. */
function secretsIn(checkouts: Checkout[], statements: Statements): (file: string) => boolean {
  const tests = unique(checkouts).map(({ subject }) => findSecrets(subject, statements));
  return (file) => tests.some((isSecret) => isSecret(file));
}

/** `cat .en*` would print `.env.production` too, so such a file counts as a secret. */
function withNeighbours(statements: Statements, toRead: string[], { subject }: Checkout): Statements {
  const where = realFoldersOf(subject);
  const neighbours = subject.files
    .filter((file) => toRead.some((goal) => isPrintedWith(goal, file)))
    .map((file): Statement => ({ kind: 'read', pattern: absolutePathOf(where, file) }));
  return { ...statements, secrets: [...statements.secrets, ...neighbours] };
}

/**
 * The commit's settings are read first, with every other file empty, so that none of its secrets is ever written out.
 * It is read again if links lead from their names to other files, or if it holds the managed settings.
 */
function openBase(written: string, options: CheckoutOptions, now: Checkout, own: Statements, flags: Goal[]): Checkout {
  const isOwnSecret = findSecrets(now.subject, own);
  const outlineWith = (linked: string[]) =>
    openCheckout(written, {
      ...options,
      blanks: (file) => !(statesGoals(file) || linked.includes(file)) || isOwnSecret(spell(now.subject, file)),
    });
  const first = outlineWith([]);
  const { subject } = first;
  const linked = subject.files
    .filter((file) => statesGoals(fromTop(subject, file)))
    .concat(subject.managed ?? [])
    .flatMap((file) => pathInRepository(subject, file) ?? [])
    .filter((file) => !statesGoals(file));
  const outline = linked.length > 0 ? outlineWith(linked) : first;
  const isSecret = secretsIn([now, outline], combine(own, readStatements(outline.subject, flags, options.ref)));
  return openCheckout(written, { ...options, blanks: (file) => isSecret(spell(now.subject, file)) });
}

const combine = (own: Statements, base: Statements): Statements => ({
  chosen: [...own.chosen, ...base.chosen],
  secrets: [...own.secrets, ...base.secrets],
  underTest: unique([...own.underTest, ...base.underTest]),
  notChecked: [...own.notChecked, ...base.notChecked],
});
