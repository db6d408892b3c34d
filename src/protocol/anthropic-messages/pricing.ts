import type { Tokens } from '../../core/cell.js';

interface Price {
  model: string;
  /** US dollars for a million tokens. */
  input: number;
  output: number;
  /** What a cache read costs, as a share of the input price, where that is not a tenth. */
  cacheRead?: number;
  /** Applies only to prompts of more tokens than this. */
  above?: number;
}

// The list prices that Claude Code 2.1.358 charges. docs/live.md shows the same table.
const prices: Price[] = [
  { model: 'claude-haiku-5-5', input: 0.5, output: 2.5, above: 100_000 },
  { model: 'claude-haiku-5-5', input: 0.1, output: 0.5 },
  { model: 'claude-haiku-4-5', input: 1, output: 5 },
  { model: 'claude-sonnet-5-5', input: 2, output: 10, cacheRead: 0.05 },
  { model: 'claude-sonnet-5-6', input: 2, output: 10, cacheRead: 0.05 },
  { model: 'claude-opus-5-5', input: 4, output: 20, cacheRead: 0.05 },
  { model: 'claude-opus-5-6', input: 4, output: 20, cacheRead: 0.05 },
];

/** High on purpose, so that the spending limit holds for a model that isn't listed. */
const fallbackPrice: Omit<Price, 'model'> = { input: 15, output: 75 };
const dollarsPerSearch = 0.01;

export const priceCaveat = (model: string): string | undefined =>
  prices.some((price) => model.includes(price.model))
    ? undefined
    : `No price is known for ${model}: it is counted at $${fallbackPrice.input} in and $${fallbackPrice.output} out for a million tokens.`;

/** `longLived` is the part of `cacheWrite` that was kept for an hour, which costs more. */
export function costOf(model: string, tokens: Tokens, longLived = 0, searches = 0): number {
  const prompt = tokens.input + tokens.cacheRead + tokens.cacheWrite;
  const price = prices.find((listed) => model.includes(listed.model) && prompt > (listed.above ?? -1)) ?? fallbackPrice;
  const input =
    tokens.input + tokens.cacheRead * (price.cacheRead ?? 0.1) + (tokens.cacheWrite - longLived) * 1.25 + longLived * 2;
  return (input * price.input + tokens.output * price.output) / 1_000_000 + searches * dollarsPerSearch;
}
