import type { Place } from '../core/inspection.js';
import type { UnrunHarness } from '../core/reach.js';
import { unique } from '../support/json.js';
import { plural } from '../support/text.js';
import { type Line, line } from './render/blocks.js';

// What the answers of `inspect` and `guard` share about their targets: each a harness at one version.

interface Named {
  title: string;
  version: string | null;
}

type RunTarget = Named & { harness: string };

export const nameOf = ({ title, version }: Named): string => (version === null ? title : `${title} ${version}`);

export const isAcross = (answers: RunTarget[], unrun: UnrunHarness[]): boolean =>
  unique([...answers, ...unrun].map(({ harness }) => harness)).length > 1;

/** A column for each target. The targets that gave an answer come first. */
export const columnsOf = (answers: RunTarget[], unrun: UnrunHarness[]) => [
  ...answers.map(({ harness, title, version }) => ({ harness, title, version, error: null })),
  ...unrun,
];

/** A target's title, with its version only where that is needed to tell it from another. */
export const shortNameOf = (one: Named, all: Named[]): string =>
  all.some((other) => other !== one && other.title === one.title) ? nameOf(one) : one.title;

export const joinNames = (names: string[]): string => new Intl.ListFormat('en-GB').format(names);

/** The headline's clause about the harnesses that could not run, if there are any. */
export const unrunClauses = (unrun: UnrunHarness[]): string[] =>
  unrun.length > 0 ? [`${joinNames(unrun.map(({ title }) => title))} could not run`] : [];

export const describeUnrun = (one: UnrunHarness): string => `Everything on ${nameOf(one)}: ${one.error}`;

export const unrunLines = (unrun: UnrunHarness[]): Line[] => unrun.map((one) => line(describeUnrun(one), 'warn'));

/** Lists each sentence once. A sentence that only some targets have names them. */
export const sentencesOf = <T extends Named>(targets: T[], read: (target: T) => string[]): Line[] =>
  unique(targets.flatMap(read)).map((sentence) => {
    const where = targets.filter((target) => read(target).includes(sentence));
    return line(where.length < targets.length ? `On ${where.map(nameOf).join(', ')}: ${sentence}` : sentence);
  });

export const describePlace = ({ file, line }: Place): string => `${file}:${line}`;

/** Counts programs by kind, as in "1 hook and 2 MCP servers". It is empty if there are none. */
export const countPrograms = (counts: Record<string, number>): string =>
  Object.entries(counts)
    .map(([noun, count]) => plural(count, noun))
    .join(' and ');

/** The headline's clause about programs that did not run. Harnesses may share a program, so it gives no count. */
export function notRunClauses(answers: { gaps: { notRun: Record<string, number> } }[]): string[] {
  const nouns = unique(answers.flatMap(({ gaps }) => Object.keys(gaps.notRun)));
  return nouns.length > 0 ? [`some ${joinNames(nouns.map((noun) => `${noun}s`))} not run`] : [];
}
