import { type Reach, type ReachState, reachKinds, type UnrunHarness } from '../../core/reach.js';
import type { LocatedReach } from '../../inspect/reach.js';
import type { TargetResult } from '../../inspect/targets.js';
import { groupBy, unique } from '../../support/json.js';
import { clip, listSome, plural } from '../../support/text.js';
import { type Block, type Line, line, paragraph, type Tone } from '../render/blocks.js';
import { columnsOf, nameOf } from '../targets.js';

type ReachCell = Pick<Reach, 'state' | 'reason'>;

export interface ReachRow extends Pick<Reach, 'kind' | 'name' | 'file'> {
  /** The names that links give the file, besides `file`. */
  otherNames: string[];
  /** One cell for each column. */
  cells: ReachCell[];
}

/** The states are listed worst first, since several hooks of one name are shown by their worst. */
const marks: Record<ReachState, { mark: string; means: string; tone?: Tone }> = {
  fails: { mark: '✗', means: 'has a fault', tone: 'bad' },
  'not checked': { mark: '?', means: 'not checked', tone: 'warn' },
  'not used': { mark: '–', means: 'not read, or turned off', tone: 'dim' },
  'on demand': { mark: 'later', means: 'loads when called for' },
  twin: { mark: 'twin', means: 'a skill of that name is offered from another file' },
  works: { mark: '✓', means: 'seen to work', tone: 'good' },
  'not run': { mark: 'not run', means: 'the harness could not run here', tone: 'warn' },
};

const nouns = { instructions: 'instruction file', skill: 'skill', hook: 'hook', server: 'server', deny: 'deny rule' };

/** The folder's own skills, instruction files, hooks, servers and deny rules, by harness. */
export function compareReach(results: TargetResult[], unrun: UnrunHarness[]) {
  const all = results.flatMap(({ reach = [] }) => reach);
  const byKey = results.map(({ reach = [] }) => groupBy(reach, keyOf));
  const rows = [...groupBy(all, keyOf)].map(([key, same]): ReachRow => {
    const shown = same.find(({ state }) => state === 'works') ?? same[0];
    const cells = results.map((result, index) => cellOf(shown, byKey[index]?.get(key) ?? [], result));
    const { kind, name, file } = shown;
    const otherNames = unique(same.map((one) => one.file)).filter((other) => other !== file);
    return { kind, name, file, otherNames, cells: [...cells, ...unrun.map((): ReachCell => ({ state: 'not run' }))] };
  });
  rows.sort((a, b) => reachKinds.indexOf(a.kind) - reachKinds.indexOf(b.kind) || a.file.localeCompare(b.file, 'en'));
  return { columns: columnsOf(results, unrun), rows };
}

const isProse = ({ kind }: Pick<Reach, 'kind'>): boolean => kind === 'skill' || kind === 'instructions';

/** Harnesses differ in what they call a skill, and in the case of an event's name. */
const keyOf = (reach: LocatedReach): string =>
  JSON.stringify([
    reach.kind,
    reach.location,
    isProse(reach) ? '' : reach.kind === 'hook' ? reach.name.toLowerCase() : reach.name,
  ]);

/** `own` are the result's entries for the row. */
function cellOf(row: LocatedReach, own: LocatedReach[], result: TargetResult): ReachCell {
  const order = Object.keys(marks);
  const ranked = own.toSorted((a, b) => order.indexOf(a.state) - order.indexOf(b.state));
  // A file with several names needs to arrive under only one.
  const entry = isProse(row) ? ranked.at(-1) : ranked[0];
  if (entry && entry.state !== 'not used') return { state: entry.state, ...(entry.reason && { reason: entry.reason }) };
  const ofKind = (result.reach ?? []).filter(({ kind }) => kind === row.kind);
  const twin = row.kind === 'skill' && ofKind.find(({ name, state }) => name === row.name && state === 'works');
  if (twin) return { state: 'twin', reason: `It is offered from ${twin.file}.` };
  const readsFile = ofKind.some(({ location, state }) => location === row.location && state !== 'not used');
  if (!entry && !isProse(row) && readsFile)
    return { state: 'not checked', reason: 'The harness reads this file, and lists nothing of this name.' };
  return { state: 'not used', ...(entry?.reason && { reason: entry.reason }) };
}

/** The table, in which the things of one kind with the same states share a row, and its legend. */
export function reachBlocks(results: TargetResult[], unrun: UnrunHarness[]): Block[] {
  const { columns, rows } = compareReach(results, unrun);
  const groups = [...groupBy(rows, ({ kind, cells }) => [kind, ...cells.map(({ state }) => state)].join()).values()];
  const markOf = ({ state }: ReachCell) => [line(marks[state].mark, marks[state].tone)];
  const counts = [
    ...results.map(({ findings }) => [line(String(findings.length), findings.length > 0 ? 'bad' : undefined)]),
    ...unrun.map(() => markOf({ state: 'not run' })),
  ];
  const used = new Set(rows.flatMap(({ cells }) => cells.map(({ state }) => state)));
  const legend = (['works', 'fails', 'not used', 'not checked', 'on demand', 'twin'] as const)
    .filter((state) => used.has(state))
    .map((state) => `${marks[state].mark} ${marks[state].means}`.replace(/^\w+/, '$&:'));
  return [
    {
      kind: 'table',
      isGrid: true,
      head: ['In the folder', ...columns.map(nameOf)],
      rows: [
        ...groups.map((group) => [labelOf(group), ...group[0].cells.map(markOf)]),
        [[line('Findings')], ...counts],
      ],
    },
    paragraph(legend.join(' · ') || 'No skill, instruction file, hook, server or deny rule was found.', 'dim'),
  ];
}

function labelOf(group: [ReachRow, ...ReachRow[]]): Line[] {
  const [{ kind }] = group;
  const fullName = ({ name, otherNames }: ReachRow) =>
    kind === 'instructions' ? [name, ...otherNames].join(' = ') : clip(name, 60);
  const names = listSome(unique(group.map(fullName)), 3);
  const places = listSome(unique(group.map(placeOf)), 2);
  const count = plural(group.length, nouns[kind]);
  return [line(kind === 'instructions' ? count : `${count} in ${places}`), line(names, 'dim')];
}

/** For a skill, the folder that holds it and its siblings. */
const placeOf = ({ kind, file }: ReachRow): string =>
  kind === 'skill' ? file.replace(/(^|\/)([^/]+\/SKILL\.md|[^/]+)$/i, '') || '.' : file;
