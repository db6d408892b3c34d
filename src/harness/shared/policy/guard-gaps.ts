import type { Gap } from '../../../core/inspection.js';
import { mightStop, serverGaps } from '../../guarding.js';
import { type DeclaredProgram, notRunGaps, programKinds } from '../config/declared-programs.js';

/** The programs of one kind that are not turned off. */
export const activePrograms = (declared: DeclaredProgram[], wanted: string): DeclaredProgram[] =>
  declared.filter(({ kind, isOff }) => kind === wanted && !isOff);

/** What `guard` says of the programs: those of `guardKind` could stop a route if they ran, and no route tries a server. */
export const programGaps = (
  declared: DeclaredProgram[],
  guardKind: string,
  withPrograms: boolean,
): (string | Gap)[] => [
  ...(withPrograms ? [] : notRunGaps(activePrograms(declared, guardKind), mightStop)),
  ...serverGaps(activePrograms(declared, programKinds.server).map(({ name }) => name)),
];

/** For a harness that has no managed settings. */
export const managedGap = (title: string, { hasManaged }: { hasManaged: boolean }): string[] =>
  hasManaged ? [`--managed: the file is Claude Code's, and ${title} doesn't read it.`] : [];
