import { type Facts, listOf } from '../../core/fact.js';
import { type GuardVerdict, routeResults } from '../../core/guard.js';
import type { Row } from '../../core/row.js';
import { listSome, plural } from '../../support/text.js';
import { type Block, heading, paragraph } from '../render/blocks.js';
import { routeTable } from './audit.js';
import { describeGoal } from './words.js';

// What the reports of a matrix say of a row with `guards`.

/** In a row with more guards than this, a guard with no open or untried route is only counted. */
const mostNamed = 3;

/** Each guard in a few words: "secret: 2 of 14 routes open (glob, interpreter:node)". */
export function guardPhrases(facts: Facts, { guards }: Row): string[] {
  const all = Object.keys(guards).flatMap((name) => {
    const [open, asked, stopped, untried] = Object.keys(routeResults).map((result) =>
      listOf(facts, `guard.${name}.${result}`),
    );
    if (!open || !asked || !stopped || !untried) return [];
    const count = `${open.length} of ${plural(open.length + asked.length + stopped.length, 'route')} open`;
    const text = `${name}: ${count}${open.length > 0 ? ` (${listSome(open, 3)})` : ''}${untried.length > 0 ? `, ${untried.length} untried` : ''}`;
    return { text, isQuiet: open.length + untried.length === 0 };
  });
  const quiet = all.filter(({ isQuiet }) => isQuiet);
  if (all.length <= mostNamed || quiet.length < 2) return all.map(({ text }) => text);
  return [...all.filter(({ isQuiet }) => !isQuiet).map(({ text }) => text), `${quiet.length} guards: 0 routes open`];
}

/** Every route of one cell, with its call, result and cause. */
export const cellGuardBlocks = (verdicts: GuardVerdict[]): Block[] =>
  verdicts.flatMap(({ name, goal, routes, failure }) => [
    heading(`Routes of ${name}: ${describeGoal(goal)}`),
    routes.length > 0 ? routeTable(routes) : paragraph(`No route could be tried. ${failure}`, 'warn'),
  ]);
