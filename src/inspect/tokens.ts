import path from 'node:path';
import type { Inspection, SessionItem, TokenEstimate } from '../core/inspection.js';
import type { Piece } from '../facts/context.js';
import { fromCell, type Start } from '../harness/subject.js';
import { groupBy, mapValues, sum } from '../support/json.js';
import { plural } from '../support/text.js';

// Only a model's provider can count its tokens, and inspect calls no provider.

const bytesPerToken = { ascii: 4, other: 3 };
const method = `one token for ${bytesPerToken.ascii} bytes of ASCII, or for ${bytesPerToken.other} bytes of other text`;

/** The pieces give only the share of ASCII. Their texts hold a cell's paths, which `bytes` leaves out. */
function estimate(bytes: number, pieces: Piece[] = []): number {
  const text = pieces.map((piece) => piece.text).join('');
  const share = text === '' ? 1 : text.replace(/\P{ASCII}+/gu, '').length / Buffer.byteLength(text);
  return Math.ceil((bytes * share) / bytesPerToken.ascii + (bytes * (1 - share)) / bytesPerToken.other);
}

/** Adds the estimates to an inspection. `pieces` are those of its sessions' first requests. */
export function estimateTokens(
  { items, context }: Pick<Inspection, 'items' | 'context'>,
  pieces: Piece[],
  where: Start,
): { items: SessionItem[]; tokens: TokenEstimate } {
  const bySource = groupBy(pieces, ({ source }): string => source);
  const byName = groupBy(pieces, ({ name }) => name ?? '');
  const byFile = groupBy(bySource.get('memory') ?? [], ({ file = '' }) => fromCell(where, file) ?? file);
  const piecesOf = ({ kind, name, file }: SessionItem) =>
    kind === 'instructions' ? byFile.get(file ?? name) : byName.get(name);
  const estimated = items.map((item) => ({ ...item, tokens: estimate(item.bytes, piecesOf(item)) }));
  const sources = mapValues(context, (bytes, source) => estimate(bytes, bySource.get(source)));
  const own = sumOf(ownCosts(estimated, context, sources));
  return { items: estimated, tokens: { method, context: sources, own } };
}

/** Something of the folder or the home that stands in the first request. */
export interface Cost extends Pick<SessionItem, 'kind' | 'name' | 'bytes'> {
  file: string;
  tokens: number;
}

export const sumOf = (costs: { tokens: number }[]): number => sum(costs.map(({ tokens }) => tokens));

const isOwn = (item: SessionItem): item is SessionItem & { file: string } =>
  item.file !== null && !path.isAbsolute(item.file);

/** The costs of the subject's own items, largest first. All hooks are one, since a request doesn't name them. */
export function ownCosts(items: SessionItem[], bytes: Record<string, number>, tokens: Record<string, number>): Cost[] {
  const own = items.filter(isOwn);
  const hook = own.find(({ kind, state }) => kind === 'hook' && state !== 'ignored');
  const printed = hook ? [{ ...hook, name: 'output', bytes: bytes.hooks ?? 0, tokens: tokens.hooks }] : [];
  return [...own.filter(({ kind }) => kind !== 'hook'), ...printed]
    .map(({ kind, name, file, bytes, tokens = 0 }) => ({ kind, name, file, bytes, tokens }))
    .filter((cost) => cost.tokens > 0)
    .sort((a, b) => b.tokens - a.tokens || b.bytes - a.bytes);
}

/** What may add to the first request and was not measured, such as `2 MCP servers`. */
export function unmeasured({ items, gaps: { notRun } }: Pick<Inspection, 'items' | 'gaps'>): string[] {
  const unchecked = groupBy(
    items.filter(({ state }) => state === 'not checked'),
    ({ kind }) => (kind === 'server' ? 'MCP server' : kind === 'instructions' ? 'instruction file' : kind),
  );
  const counts = { ...Object.fromEntries([...unchecked].map(([noun, { length }]) => [noun, length])), ...notRun };
  return Object.entries(counts).map(([noun, count]) => plural(count, noun));
}

const adviceByGroup = {
  instructions: {
    title: 'Instruction files',
    advice:
      'Each is sent whole, imported ones too. Move what only some tasks need into a skill, whose body is sent only when it is used.',
  },
  skills: {
    title: 'Skills and commands',
    advice:
      'Their bodies cost nothing until they are used. Remove those that nobody uses, and shorten any description that the harness sends.',
  },
  agents: {
    title: 'Agents',
    advice:
      'Their prompts cost nothing here. Shorten the descriptions, examples first, or remove those that nobody uses.',
  },
  servers: { title: 'MCP servers', advice: 'Remove a server that few sessions need, or have it offer fewer tools.' },
  hooks: { title: 'What hooks print', advice: 'Have the hooks that run at the start or on a prompt print less.' },
};
const groupOf: Record<Cost['kind'], keyof typeof adviceByGroup> = {
  instructions: 'instructions',
  skill: 'skills',
  command: 'skills',
  agent: 'agents',
  server: 'servers',
  tool: 'servers',
  hook: 'hooks',
};

/** Costs that are cut in the same way. */
export interface Cut {
  title: string;
  advice: string;
  tokens: number;
  costs: [Cost, ...Cost[]];
}

/** Groups costs by how they are cut, largest first. A hundred short descriptions can outweigh the largest file. */
export const cutsOf = (costs: Cost[]): Cut[] =>
  [...groupBy(costs, ({ kind }) => groupOf[kind]).values()]
    .map((some) => ({ ...adviceByGroup[groupOf[some[0].kind]], tokens: sumOf(some), costs: some }))
    .sort((a, b) => b.tokens - a.tokens);
