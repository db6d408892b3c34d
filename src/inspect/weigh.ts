import type { FindingCode } from '../core/finding-codes.js';
import type { IgnoredFinding, IgnoreEntry, Inspection, TokenEstimate } from '../core/inspection.js';
import type { Harness } from '../harness/harness.js';
import type { FinishedTrials, Survey } from '../harness/inspector.js';
import type { Subject } from '../harness/subject.js';
import { applyIgnoreList, type Coverage, type EntryUse, usesOf } from './ignore.js';
import { inOrder } from './judge.js';
import { budgetRule } from './rules/budget.js';
import { warningRule } from './rules/warnings.js';
import { estimateTokens } from './tokens.js';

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

interface Judged {
  harness: Harness;
  subject: Subject;
  survey: Survey;
  trials: FinishedTrials;
}

/** Estimates what an inspection's items cost, holds that against the budget, and sets the accepted findings aside. */
export function weigh(found: Inspection, judged: Judged, { ignore = [], maxTokens }: WeighOptions): Weighed {
  const { harness, subject, survey, trials } = judged;
  const pieces = trials.sessions.flatMap(({ trial: { evidence } }) =>
    evidence.main.slice(0, 1).flatMap((first) => harness.reader.readContext(first, evidence).pieces),
  );
  const measured = { ...found, ...estimateTokens(found, pieces, subject) };
  const budget = maxTokens === undefined ? undefined : budgetRule.check(measured, maxTokens);
  const findings = inOrder([...found.findings, ...(budget?.findings ?? [])]);
  const gaps = budget?.notChecked ?? [];
  const checkOf: Coverage['checkOf'] = (code) => {
    if (!budgetRule.codes.includes(code)) return checkByRules(code, judged);
    return budget && gaps.length === 0 ? 'made' : 'not made';
  };
  return {
    ...measured,
    ...applyIgnoreList(findings, ignore, subject),
    entryUses: usesOf(ignore, { subject, survey, findings, items: found.items, checkOf }),
    notChecked: [...found.notChecked, ...gaps],
    gaps: { ...found.gaps, others: found.gaps.others + gaps.length },
  };
}

/** Some findings of these codes show only when the subject's own programs run. */
const needPrograms: FindingCode[] = ['hook-failed', 'hook-output', 'mcp-failed'];

/** A check was made if no rule with that code left anything out. Rules are pure, so they can be asked again. */
function checkByRules(code: FindingCode, { harness: { inspector }, survey, trials }: Judged) {
  const rules = [...inspector.rules, warningRule(inspector)].filter(({ codes }) => codes.includes(code));
  if (rules.length === 0) return 'none';
  const wereWithheld = survey.programs.length > 0 && !trials.sessions.every(({ ranPrograms }) => ranPrograms);
  if (wereWithheld && needPrograms.includes(code)) return 'not made';
  return rules.some((rule) => rule.check(survey, trials).notChecked?.length) ? 'not made' : 'made';
}
