import type { ModelCost } from '../../../core/recording.js';
import { isMap, mapAt, parseLines } from '../../../support/json.js';

/** Reads the cost by model. Each result event has the totals so far, and marks a price that is only a guess. */
export function readCosts(stdout: string): ModelCost[] {
  const last = parseLines(stdout).findLast(({ type }) => type === 'result');
  return Object.entries(mapAt(last?.modelUsage)).flatMap(([name, usage]) => {
    if (!isMap(usage) || usage.costBasis === 'unknown') return [];
    const { costUSD: dollars, outputTokens } = usage;
    if (typeof dollars !== 'number' || dollars <= 0 || typeof outputTokens !== 'number') return [];
    return { model: name.replace(/\[\w+\]$/, ''), dollars, outputTokens };
  });
}
