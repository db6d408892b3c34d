import { type FindingCode, findingCodes } from '../../core/finding-codes.js';
import type { Inspection, RatedFinding, TokenEstimate } from '../../core/inspection.js';
import { formatCount, listSome } from '../../support/text.js';
import { cutsOf, ownCosts, unmeasured } from '../tokens.js';

const code = 'context-over-budget';

type Measured = Pick<Inspection, 'items' | 'context' | 'gaps'> & { tokens: TokenEstimate };

/** Compares what the subject's own items cost with a budget. It reads the items, so it runs after the other rules. */
export const budgetRule = {
  codes: [code] as FindingCode[],
  check(measured: Measured, maxTokens: number): { findings: RatedFinding[]; notChecked: string[] } {
    const { items, context, tokens } = measured;
    const costs = ownCosts(items, context, tokens.context);
    const [cut] = cutsOf(costs);
    const missing = unmeasured(measured).join(' and ');
    const [sum, budget] = [formatCount(tokens.own), formatCount(maxTokens)];
    if (!cut || tokens.own <= maxTokens) {
      const gap = `Whether the budget of ${budget} tokens holds with what ${missing} may add: the rest costs about ${sum}.`;
      return { findings: [], notChecked: missing ? [gap] : [] };
    }
    const largest = costs.map(
      (cost) => `${cost.kind === 'hook' ? 'hook ' : ''}${cost.name} (${formatCount(cost.tokens)})`,
    );
    const finding: RatedFinding = {
      code,
      severity: findingCodes[code].severity,
      file: cut.costs[0].file,
      line: 1,
      subject: '',
      message: `Your own items cost about ${sum} tokens in the first request, and the budget is ${budget}.${missing && ` What ${missing} may add is not counted.`}`,
      evidence: `The largest, in tokens, are ${listSome(largest, 3)}. That is an estimate: ${tokens.method}.`,
      fix: `Cut about ${formatCount(tokens.own - maxTokens)} tokens. ${cut.title}: about ${formatCount(cut.tokens)}. ${cut.advice}`,
      amount: tokens.own,
    };
    return { findings: [finding], notChecked: [] };
  },
};
