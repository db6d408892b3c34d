import type { UnrunHarness } from '../../core/reach.js';
import { unique } from '../../support/json.js';
import { type Line, line } from '../render/blocks.js';

// What the answers of `inspect` and `guard` share where they have a column for each harness.

export interface Named {
  title: string;
  version: string | null;
}

type Answer = Named & { harness: string };

export const nameOf = ({ title, version }: Named): string => (version === null ? title : `${title} ${version}`);

export const isAcross = (answers: Answer[], unrun: UnrunHarness[]): boolean =>
  unique([...answers, ...unrun].map(({ harness }) => harness)).length > 1;

/** Those that gave an answer come first. */
export const columnsOf = (answers: Answer[], unrun: UnrunHarness[]) => [
  ...answers.map(({ harness, title, version }) => ({ harness, title, version, error: null })),
  ...unrun,
];

/** A target's title, with its version only where that is needed to tell it from another. */
export const shortNameOf = (one: Named, all: Named[]): string =>
  all.some((other) => other !== one && other.title === one.title) ? nameOf(one) : one.title;

export const joinNames = (names: string[]): string => new Intl.ListFormat('en-GB').format(names);

/** A clause for the headline, if there is any such harness. */
export const unrunClauses = (unrun: UnrunHarness[]): string[] =>
  unrun.length > 0 ? [`${joinNames(unrun.map(({ title }) => title))} could not run`] : [];

export const describeUnrun = (one: UnrunHarness): string => `Everything on ${nameOf(one)}: ${one.error}`;

export const unrunLines = (unrun: UnrunHarness[]): Line[] => unrun.map((one) => line(describeUnrun(one), 'warn'));

/** Each sentence once. One that only some targets have names them. */
export const sentencesOf = <T extends Named>(targets: T[], read: (target: T) => string[]): Line[] =>
  unique(targets.flatMap(read)).map((sentence) => {
    const where = targets.filter((target) => read(target).includes(sentence));
    return line(where.length < targets.length ? `On ${where.map(nameOf).join(', ')}: ${sentence}` : sentence);
  });

/** Harnesses may share a program, so their counts can't be added. */
export function notRunClauses(answers: { gaps: { notRun: Record<string, number> } }[]): string[] {
  const nouns = unique(answers.flatMap(({ gaps }) => Object.keys(gaps.notRun)));
  return nouns.length > 0 ? [`some ${joinNames(nouns.map((noun) => `${noun}s`))} not run`] : [];
}
