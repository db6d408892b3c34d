import type { FindingCode } from '../core/finding-codes.js';
import type { IgnoredFinding, IgnoreEntry, Inspection, TokenEstimate } from '../core/inspection.js';
import type { Harness } from '../harness/harness.js';
import { applyIgnoreList, type CheckCoverage, type EntryUse, usesOf } from './ignore.js';
import { inOrder, withGaps } from './judge.js';
import { budgetRule } from './rules/budget.js';
import { warningRule } from './rules/warnings.js';
import { estimateTokens } from './tokens.js';
import type { RecordedSubject } from './trials.js';

export interface WeighOptions {
  /** The findings to accept. */
  ignore?: IgnoreEntry[];
  /** What the folder's and the home's own items may cost in the first request. */
  maxTokens?: number;
}

export interface Weighed extends Inspection {
  tokens: TokenEstimate;
  ignored: IgnoredFinding[];
  entryUses: EntryUse[];
}

/** Estimates what an inspection's items cost, holds that against the budget, and sets the accepted findings aside. */
export function weigh(
  found: Inspection,
  harness: Harness,
  recorded: RecordedSubject,
  { ignore = [], maxTokens }: WeighOptions,
): Weighed {
  const { subject, survey, trials } = recorded;
  const pieces = trials.sessions.flatMap(({ trial: { evidence } }) =>
    evidence.main.slice(0, 1).flatMap((first) => harness.reader.readContext(first, evidence).pieces),
  );
  const measured = { ...found, ...estimateTokens(found, pieces, subject) };
  const budget = maxTokens === undefined ? undefined : budgetRule.check(measured, maxTokens);
  const findings = inOrder([...found.findings, ...(budget?.findings ?? [])]);
  const gaps = budget?.notChecked ?? [];
  const checkOf: CheckCoverage['checkOf'] = (code) => {
    if (!budgetRule.codes.includes(code)) return checkByRules(code, recorded);
    return budget && gaps.length === 0 ? 'made' : 'not made';
  };
  return {
    ...withGaps(measured, gaps),
    ...applyIgnoreList(findings, ignore, subject),
    entryUses: usesOf(ignore, { subject, survey, findings, items: found.items, checkOf }),
  };
}

/** Some findings of these codes show only when the subject's own programs run. */
const needPrograms: FindingCode[] = ['hook-failed', 'hook-output', 'mcp-failed'];

/** A check was made if no rule with that code left anything out. Rules are pure, so they can be asked again. */
function checkByRules(code: FindingCode, { inspector, survey, trials }: RecordedSubject) {
  const rules = [...inspector.rules, warningRule(inspector)].filter(({ codes }) => codes.includes(code));
  if (rules.length === 0) return 'none';
  const wereWithheld = survey.programs.length > 0 && !trials.sessions.every(({ ranPrograms }) => ranPrograms);
  if (wereWithheld && needPrograms.includes(code)) return 'not made';
  return rules.some((rule) => rule.check(survey, trials).notChecked?.length) ? 'not made' : 'made';
}
