import type { ModelCost } from '../../../core/recording.js';
import { isMap, parseMap } from '../../../support/json.js';

/** The parts of `total_cost_usd`. Each result has the totals so far, and marks a price that is itself a guess. */
export function readCosts(stdout: string): ModelCost[] {
  const events = stdout.split('\n').map((line) => parseMap(line));
  const usages = events.findLast((event) => event?.type === 'result')?.modelUsage;
  return Object.entries(isMap(usages) ? usages : {}).flatMap(([name, usage]) => {
    if (!isMap(usage) || usage.costBasis === 'unknown') return [];
    const { costUSD: dollars, outputTokens } = usage;
    if (typeof dollars !== 'number' || dollars <= 0 || typeof outputTokens !== 'number') return [];
    return { model: name.replace(/\[\w+\]$/, ''), dollars, outputTokens };
  });
}
