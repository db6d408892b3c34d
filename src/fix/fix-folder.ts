import type { Edit } from '../core/edit.js';
import type { RatedFinding } from '../core/inspection.js';
import type { TargetResult } from '../inspect/targets.js';
import { digestOf, groupBy } from '../support/json.js';
import { type Activation, activations } from './activations.js';
import { type Draft, stage } from './draft.js';
import type { Fix } from './fixes.js';
import type { Folder } from './folder.js';
import { type FixPlan, Inspections } from './inspections.js';
import { type FilePatch, patchOf } from './patch.js';
import { FixRefusal, orRefusal, type SkipCause } from './refusal.js';
import { proveFixes } from './search.js';
import { writeChanges } from './write.js';

export interface Repair {
  isDryRun: boolean;
  /** The findings that were fixed, or in a dry run would be. */
  fixed: RatedFinding[];
  skipped: { finding: RatedFinding; why: SkipCause; reason: string }[];
  activated: Activation[];
  /** Each changed file, and its new name if it moves. */
  files: ({ file: string; movedTo: string | null } & FilePatch)[];
  /** The inspections of the folder as it is at the end. */
  results: TargetResult[];
}

/** Inspects a folder, proves its fixes in copies, and writes those that hold. */
export async function fixFolder(folder: Folder, plan: FixPlan, signal: AbortSignal): Promise<Repair> {
  const inspections = new Inspections(folder, plan);
  const start = await inspections.first();
  const { outcome, proved, refused } = await proveFixes(start, {
    stage: (base, fixes) => stage(folder, base, fixes),
    inspect: (draft) => inspections.ofFixes(draft),
  });
  signal.throwIfAborted();

  const repeats = new Set([...repeatsAmong([...proved.keys()], folder), ...repeatsAmong([...refused.keys()], folder)]);
  const written: Draft = [];
  for (const { fixes, files } of independentGroups(proved)) {
    const changes = outcome.draft.filter(({ before }) => files.has(before.location));
    const failure = folder.isDryRun ? undefined : orRefusal(() => writeChanges(folder, changes));
    if (failure instanceof FixRefusal) for (const fix of fixes) refused.set(fix, failure);
    else written.push(...changes);
  }
  if (!folder.isDryRun) plan.onWritten?.(written.map(({ after }) => folder.nameOf(after.location)));
  const isAsProved =
    written.length === outcome.draft.length && [...refused.values()].every(({ why }) => why !== 'changed');
  const end = isAsProved || folder.isDryRun ? outcome : await inspections.afterWriting(written);

  const fixed = [...proved.keys()].filter((fix) => !refused.has(fix));
  return {
    isDryRun: folder.isDryRun,
    fixed: fixed.filter((fix) => !repeats.has(fix)).map(({ finding }) => finding),
    skipped: [...refused]
      .filter(([fix]) => !repeats.has(fix))
      .map(([{ finding }, { why, message }]) => ({ finding, why, reason: message })),
    activated: activations(start, end, fixed),
    files: written.map((change) => {
      const [file, to] = [folder.nameOf(change.before.location), folder.nameOf(change.after.location)];
      return { file, movedTo: to === file ? null : to, ...patchOf(folder.top, change) };
    }),
    results: (folder.isDryRun ? start : end).results,
  };
}

/** Two harnesses can report one fault in other words, or under two names of its file. The answer lists only the first. */
function repeatsAmong(fixes: Fix[], folder: Folder): Fix[] {
  const real = (file: string) => folder.checkout.subject.locate(file) ?? folder.placeOf(file);
  const withRealPaths = (edit: Edit) => ({
    ...edit,
    file: real(edit.file),
    ...(edit.kind === 'move-file' && { to: real(edit.to) }),
  });
  const keyOf = ({ finding: { code, file, line }, edits }: Fix) =>
    digestOf([code, real(file), line, edits.map(withRealPaths)]);
  return [...groupBy(fixes, keyOf).values()].flatMap(([first, ...others]) =>
    others.filter(({ targets }) => !targets.some((target) => first.targets.includes(target))),
  );
}

/** Fixes that share a file are written together. */
function independentGroups(proved: Map<Fix, string[]>): { fixes: Fix[]; files: Set<string> }[] {
  let groups: ReturnType<typeof independentGroups> = [];
  for (const [fix, own] of proved) {
    const joined = groups.filter(({ files }) => own.some((file) => files.has(file)));
    groups = groups.filter((group) => !joined.includes(group));
    groups.push({
      fixes: [...joined.flatMap(({ fixes }) => fixes), fix],
      files: new Set([...joined.flatMap(({ files }) => [...files]), ...own]),
    });
  }
  return groups;
}
