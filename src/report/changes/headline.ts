import semver from 'semver';
import { type Change, isFailure, verdict } from '../../derive/compare.js';
import { catalogue } from '../../harness/registry.js';
import type { Matrix } from '../../matrix/matrix.js';
import { unique } from '../../support/json.js';
import { abridge, formatChange, formatFact, formatNames } from '../results/values.js';
import { byRank, causesOf, isModelChange, movesIn, questionOf, type RootChange } from './causes.js';

/**
 * The most important of some changes, in words: "2.1.286 offers a new skill, plugin-authoring". `releases` are all
 * those that were published, oldest first, where the command knows them.
 */
export const headlineOf = (
  changes: Change[],
  matrix: Matrix,
  asked?: string[],
  releases?: string[],
): string | undefined => describeFirst(causesOf(changes, questionOf(matrix, asked)), releases);

/** The headline of what the matrix asks about. A moved alias leads only if nothing else that is asked about changed. */
export function answerOf(causes: RootChange[]): string | undefined {
  const news = causes.filter((cause) => cause.isAsked && !isSkip(cause));
  return describeFirst(news.filter((cause) => !isModelChange(cause))) ?? describeFirst(news) ?? describeFirst(causes);
}

function describeFirst(causes: RootChange[], releases: string[] = []): string | undefined {
  const sorted = causes.toSorted(byImportance);
  const [first] = sorted;
  if (!first) return undefined;
  if (first.rank === 'bookkeeping' && !first.isAsked) {
    const count = unique(causes.map(({ to }) => to)).length;
    const who = count > 1 ? `${count} releases change` : `${subjectOf(first, releases)} changes`;
    return `${who} only the harness's bookkeeping`;
  }
  return `${isSkip(first) ? first.to : subjectOf(first, releases)} ${describeCause(first, sorted)}`;
}

/** Whether a release was compared with the one before it. Without `releases`, only the next patch number counts. */
export const isOneStep = ({ from, to }: Change, releases: string[] = []): boolean =>
  releases.includes(from)
    ? releases[releases.indexOf(from) + 1] === to
    : !semver.valid(from) || semver.inc(from, 'patch') === to;

const subjectOf = (change: Change, releases: string[]): string =>
  isOneStep(change, releases) ? change.to : `Between ${change.from} and ${change.to}, a release`;

/** Whether a row only enters or leaves its `requires`, which says nothing about the release. */
export const isSkip = ({ fact, before, after }: Change): boolean =>
  fact === verdict && (before === 'skipped' || after === 'skipped') && after !== 'failed';

export const byImportance = (a: RootChange, b: RootChange): number =>
  Number(isSkip(a)) - Number(isSkip(b)) ||
  byRank(a, b) ||
  Number(isFailure(b)) - Number(isFailure(a)) ||
  Number(b.isAsked) - Number(a.isAsked) ||
  Number(wordingOf(b) !== undefined) - Number(wordingOf(a) !== undefined);

/** The words that a fact's definition has for its changes. A child's fact has none. */
export function wordingOf({ fact }: Change) {
  const named = catalogue.find(fact);
  return named?.child === undefined ? named?.definition.wording : undefined;
}

const verdictWords: Record<string, string> = { ok: 'pass', failed: 'fail', error: 'end in an error' };

/** Says what a release does, in words that follow its version. `all` tells which other rows share a verdict. */
export function describeCause(cause: RootChange, all: RootChange[]): string {
  const { fact, to, before, after, deferred = [] } = cause;
  if (fact === verdict) {
    const alike = all.filter((other) => other.fact === fact && other.to === to && other.after === after);
    const ids = unique(alike.map(({ row }) => row));
    const rows = `${ids.length > 1 ? 'rows' : 'row'} ${formatNames(ids, 3)}`;
    if (isSkip(cause)) return `is ${after === 'skipped' ? 'outside' : 'within'} the requires of ${rows}`;
    return `makes ${rows} ${verdictWords[String(after)]}`;
  }
  if (cause.guard) return `changes the guard ${cause.guard.name}: ${formatChange(cause)}`;
  const { noun, verb } = wordingOf(cause) ?? {};
  const moves = movesIn(cause);
  if (noun && verb && moves) {
    const pick = (names: string[], isDeferred: boolean) =>
      names.filter((name) => deferred.includes(name) === isDeferred);
    const the = (names: string[]) => `the ${noun}${names.length > 1 ? 's' : ''} ${formatNames(names, 3)}`;
    const fresh = (names: string[]) =>
      `${names.length > 1 ? `${names.length} new ${noun}s` : `a new ${noun}`}, ${formatNames(names, 3)}`;
    const parts = [
      [verb, fresh, pick(moves.added, false)],
      [`no longer ${verb}`, the, pick(moves.removed, false)],
      ['defers', the, pick(moves.removed, true)],
      ['no longer defers', the, pick(moves.added, true)],
    ] as const;
    const said = parts.flatMap(([does, name, names]) => (names.length > 0 ? `${does} ${name(names)}` : []));
    if (said.length > 0) return said.join(', and ');
  }
  if (noun && !verb && before !== null && after !== null)
    return `changes the ${noun} to ${formatFact(fact, after, 60)}`;
  const isProse = typeof after === 'string' && (after.length > 60 || after.includes('\n'));
  return isProse ? `changes the text of ${fact}` : `changes ${fact}: ${abridge(formatChange(cause), 80)}`;
}
