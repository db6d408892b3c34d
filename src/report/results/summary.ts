import { type Cell, isOutOfDate, type Mode, totalSpend } from '../../core/cell.js';
import type { WarningCode } from '../../core/codes.js';
import { type Facts, factOf, listOf, membersOf } from '../../core/fact.js';
import { describeSkip, type Row } from '../../core/row.js';
import { callsIn, type Turn } from '../../core/script.js';
import { verdict } from '../../derive/compare.js';
import { isStopped } from '../../facts/session.js';
import type { Harness } from '../../harness/harness.js';
import { catalogue } from '../../harness/registry.js';
import { expectationsOf } from '../../matrix/rows/expectations.js';
import { groupBy, unique } from '../../support/json.js';
import { plural } from '../../support/text.js';
import { guardPhrases } from '../guard/rows.js';
import { type Line, line } from '../render/blocks.js';
import { describeReach, markerPhrases } from './markers.js';
import { formatBriefly, formatNames } from './values.js';

const marks = { ok: '✓', failed: '✗', error: '!', skipped: '–' };
export const tones = { ok: 'good', failed: 'bad', error: 'bad', skipped: 'dim' } as const;

/** Puts plugins' skills first, and drops a plugin's name where the skill's own name is unique. */
function shortNames(names: string[]): string[] {
  const bare = (name: string) => name.slice(name.lastIndexOf(':') + 1);
  const uses = groupBy(unique(names), bare);
  return names
    .toSorted((a, b) => Number(b.includes(':')) - Number(a.includes(':')))
    .map((name) => (uses.get(bare(name))?.length === 1 ? bare(name) : name));
}

export function summariseSkills(offered: string[] | null): string {
  if (offered === null) return 'not observed';
  return offered.length === 0 ? 'none' : `${offered.length}: ${formatNames(shortNames(offered), 3)}`;
}

/** A cell's outcome in phrases, all of them read off its facts. `isSaid` picks facts that are shown elsewhere. */
export function resultPhrases(cell: Cell, row: Row, mode: Mode, isSaid: (fact: string) => boolean): string[] {
  const { status, facts } = cell;
  if (status === 'skipped') return [`skipped: ${describeSkip(row)}`];
  if (status === 'error') return ['error'];
  const failed = cell.failures.map(({ fact }) => fact);
  const leaks = row.markers.filter((marker) => failed.includes(`reached.${marker}`) && facts[`reached.${marker}`]);
  if (status === 'failed')
    return [
      `failed: ${formatNames(failed, 3)}`,
      ...leaks.map((marker) => describeReach(marker, facts, row)),
      ...guardPhrases(facts, row),
    ];

  const expected = Object.keys(expectationsOf(row, cell.version, mode));
  const others = expected.filter((fact) => isPlainFact(fact) && !isSaid(fact)).map((fact) => describeFact(fact, facts));
  const parts = [
    ...callPhrases(facts, row.script),
    ...childPhrases(facts, row),
    ...markerPhrases(facts, row, expected),
    ...sweepPhrases(facts),
    ...guardPhrases(facts, row),
    ...others,
  ];
  const said = parts.length > 0 ? parts : [expected.length > 0 ? 'as expected' : 'ran; nothing is expected'];
  return [...said, ...unplayedPhrases(cell)];
}

/** A passing cell must say so if some of its calls were never made. */
function unplayedPhrases({ warnings }: Cell): string[] {
  const has = (wanted: WarningCode) => warnings.some(({ code }) => code === wanted);
  return [
    ...(has('script-unplayed') ? ['part of the script was not played'] : []),
    ...(has('child-not-started') ? ["a child's script was not played"] : []),
  ];
}

const childPhrases = (facts: Facts, { children }: Row): string[] =>
  Object.entries(children).flatMap(([child, script]) =>
    callPhrases(Object.fromEntries(membersOf(facts, `child.${child}.`)), script).map((text) => `${child}: ${text}`),
  );

/** A cell that ran before its row was edited says nothing about that row, so it gets no mark. */
export const resultLine = (cell: Cell, phrases: string[]): Line =>
  isOutOfDate(cell)
    ? line('? out of date', 'warn')
    : line(`${marks[cell.status]} ${phrases.join('; ')}`.trim(), tones[cell.status]);

/** Whether a fact is told as `name: value`, having no column or wording of its own. */
export const isPlainFact = (fact: string): boolean =>
  !/^(skills\.(offered|callable|denied)$|calls\.|(markers|reached|guard)\.|earlier\.|(child\.[\w-]+\.)?step\.)/.test(
    fact,
  ) && !catalogue.isProse(fact);

export function describeFact(fact: string, facts: Facts): string {
  const value = factOf(facts, fact);
  const own = value !== null && catalogue.definitionOf(fact)?.phrase?.(formatBriefly(fact, value));
  return own || `${fact}: ${formatBriefly(fact, value)}`;
}

function callPhrases(facts: Facts, script: Turn[]): string[] {
  const [ok = [], refused = [], denied = [], failed = []] = ['ok', 'refused', 'denied', 'failed'].map(
    (outcome) => listOf(facts, `calls.${outcome}`) ?? [],
  );
  const total = ok.length + refused.length + denied.length + failed.length;
  const names = (called: string[]) => formatNames(shortNames(unique(called)), 3);
  const codes = [...groupBy(listOf(facts, 'calls.codes') ?? [], String)].map(
    ([code, { length }]) => `code ${code}${length > 1 ? ` ×${length}` : ''}`,
  );
  const isSkill = (name: string) => script.flat().some((step) => 'skill' in step && step.skill === name);
  const [loaded, ran] = [ok.filter(isSkill), ok.filter((name) => !isSkill(name))];
  const refusal = refused.length > 2 ? `${refused.length} of ${total}` : names(refused);
  return [
    loaded.length > 0 && `loaded ${names(loaded)}`,
    ran.length > 0 && `ran ${names(ran)}`,
    refused.length > 0 && `${refusal} refused${codes.length > 0 ? ` (${codes.join(', ')})` : ''}`,
    ...denialPhrases(facts, script, denied, names),
    failed.length > 0 && `${names(failed)} gave an error`,
  ].filter((text) => text !== false);
}

/** A call that nobody approved must not read like one that a guard stopped, so each cause has its own phrase. */
function denialPhrases(facts: Facts, script: Turn[], denied: string[], names: (called: string[]) => string): string[] {
  const outcomes = callsIn(script)
    .map(({ name }) => String(factOf(facts, `step.${name}`)))
    .filter(isStopped);
  if (outcomes.length !== denied.length) return denied.length > 0 ? [`${names(denied)} denied`] : [];
  const causes = [...groupBy(outcomes, String)];
  return causes.map(
    ([outcome, { length }]) =>
      `${causes.length === 1 && length === unique(denied).length ? names(denied) : length} ${outcome.replaceAll('-', ' ')}`,
  );
}

function sweepPhrases(facts: Facts): string[] {
  const [callable, denied] = [listOf(facts, 'skills.callable'), listOf(facts, 'skills.denied')];
  return callable && denied ? [`sweep: ${callable.length} callable, ${denied.length} denied`] : [];
}

/** The skills that were loaded and not offered: named where the harness names them, and counted where it doesn't. */
export function summariseUnoffered(harness: Harness, { facts }: Cell, most: number): string | undefined {
  const [offered, registered] = [listOf(facts, 'skills.offered'), listOf(facts, 'skills.registered')];
  if (offered === null) return undefined;
  const named = (registered ?? []).filter((name) => !offered.includes(name));
  // "At least": the listing may hold commands that the log doesn't count as skills.
  const unnamed = (harness.reader.countLoadedSkills?.(facts) ?? 0) - offered.length - named.length;
  const parts = [
    named.length > 0 && formatNames(named, most),
    unnamed > 0 && `at least ${unnamed} that the harness doesn't name`,
  ];
  return parts.filter(Boolean).join(', and ') || undefined;
}

export function summariseRepeat({ repeat }: Cell): string | undefined {
  if (!repeat) return undefined;
  const { runs, held, varied } = repeat;
  const shaky = Object.entries(held).filter(([, count]) => count < runs);
  const steady = Object.keys(held).length - shaky.length;
  const facts = Object.keys(varied).filter((fact) => fact !== verdict);
  return [
    ...shaky.map(([fact, count]) => `${fact} held in ${count}/${runs} runs`),
    ...(steady > 0 ? [`${plural(steady, 'expectation')} held in ${runs}/${runs} runs`] : []),
    facts.length > 0 ? `varied: ${facts.join(', ')}` : 'no fact varied',
  ].join('; ');
}

export function summariseSpend(cells: Cell[]): string | undefined {
  const spent = cells.filter(({ tokens }) => tokens);
  if (spent.length === 0) return undefined;
  const { tokens, cost } = totalSpend(spent);
  const input = tokens.input + tokens.cacheRead + tokens.cacheWrite;
  return `$${cost.toFixed(4)} for ${input} tokens in and ${tokens.output} out`;
}
