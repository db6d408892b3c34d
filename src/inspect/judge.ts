import { type FindingCode, findingCodes } from '../core/finding-codes.js';
import {
  type Finding,
  type Gap,
  type Inspection,
  type RatedFinding,
  type SessionItem,
  severityRank,
} from '../core/inspection.js';
import { contextSources } from '../facts/context.js';
import type { FinishedTrials, Inspector, RuleResult, Survey } from '../harness/inspector.js';
import { sumBytes } from '../harness/shared/prose/items.js';
import { firstOfEach, groupBy, mapValues, unique } from '../support/json.js';
import { listSome } from '../support/text.js';
import { warningRule } from './rules/warnings.js';

/** Applies every rule to the recordings. `ofCheckout` has the findings and gaps that were known before any rule ran. */
export function judgeSubject(
  inspector: Inspector,
  survey: Survey,
  trials: FinishedTrials,
  ofCheckout: RuleResult = {},
): Inspection {
  const results = [...inspector.rules, warningRule(inspector)].map((rule) => rule.check(survey, trials));
  const findings = withoutExplained([...results, ofCheckout].flatMap((result) => result.findings ?? []));
  const items = inspector.items(survey, trials, findings).map((item) => withReason(item, findings));
  const gaps = [
    ...results.flatMap((result) => result.notChecked ?? []),
    ...undecidedNamesakes(items, survey),
    ...(ofCheckout.notChecked ?? []),
  ];
  const { parts, observation } = trials.sessions[0].trial;
  const { model } = observation.facts;
  return {
    findings: inOrder(findings.map(withSeverity)),
    items,
    context: mapValues(contextSources, (_doc, source) => sumBytes(parts.filter((part) => part.source === source))),
    model: typeof model === 'string' ? model : null,
    ...summariseGaps(gaps),
    trustedOnly: unique(results.flatMap((result) => result.trustedOnly ?? [])),
  };
}

/** A general finding's code -> the codes that explain it better when they are on the same file. */
const explainedBy: Partial<Record<FindingCode, FindingCode[]>> = {
  'harness-warning': ['not-loaded', 'settings-dropped', 'plugin-failed'],
  'not-loaded': ['front-matter-invalid'],
  'skill-unlisted': ['front-matter-invalid'],
};

/** Keeps the first finding on each subject, and a general one only if nothing else explains its file. */
function withoutExplained(findings: Finding[]): Finding[] {
  const isExplained = ({ code, file, line, subject }: Finding) =>
    findings.some(
      (other) =>
        other.file === file &&
        (explainedBy[code]?.includes(other.code) ||
          (code === 'harness-warning' && other.code !== code && other.line === line && other.subject === subject)),
    );
  return distinctFindings(findings).filter((finding) => !isExplained(finding));
}

function distinctFindings<F extends Finding>(findings: F[]): F[] {
  // One text can be a rule in several lists of a file.
  const keyOf = ({ code, file, line, subject }: F) =>
    JSON.stringify([code, file, subject, code === 'rule-ineffective' || code === 'setting-skipped' ? line : 0]);
  return firstOfEach(findings, keyOf);
}

const withSeverity = (finding: Finding): RatedFinding => ({
  ...finding,
  severity: finding.severity ?? findingCodes[finding.code].severity,
});

/** A dropped settings file comes before all else, since it takes every guard in it along. */
const worstFirst = (a: RatedFinding, b: RatedFinding): number =>
  Number(b.code === 'settings-dropped') - Number(a.code === 'settings-dropped') ||
  severityRank(a) - severityRank(b) ||
  a.file.localeCompare(b.file) ||
  a.line - b.line;

/** Sorts findings worst first. Of two findings on one subject, the earlier stays. */
export const inOrder = (findings: RatedFinding[]): RatedFinding[] => distinctFindings(findings).sort(worstFirst);

/** A lost item that has no reason of its own gets the message of the finding on its file. */
function withReason(item: SessionItem, findings: Finding[]): SessionItem {
  if (item.reason || (item.state !== 'ignored' && item.state !== 'not offered')) return item;
  const reason = findings.find(({ file }) => file === item.file)?.message;
  return { ...item, reason: reason ?? 'The session does not list it, and the harness gave no cause.' };
}

/** Names the files that are offered under one name, where the request doesn't show which of them is used. */
function undecidedNamesakes(items: SessionItem[], { texts }: Survey): string[] {
  const offered = items.filter(
    ({ kind, state }) => state === 'offered' && ['skill', 'command', 'agent'].includes(kind),
  );
  const namesakes = [...groupBy(offered, ({ kind, name }) => `${kind === 'agent'} ${name}`).values()]
    .map((group) => group.flatMap(({ file }) => file ?? []))
    .filter((files) => unique(files.map((file) => texts.get(file))).length > 1)
    .map((files) => files.join(' or '));
  return namesakes.length > 0 ? [`Which of several files with one name is used: ${listSome(namesakes)}.`] : [];
}

/** Lists each gap's sentence once, and counts the gaps. */
export function summariseGaps(found: (string | Gap)[]): Pick<Inspection, 'notChecked' | 'gaps'> {
  const gaps = found.map((gap): Gap => (typeof gap === 'string' ? { sentence: gap } : gap));
  const notRun: Record<string, number> = {};
  let others = 0;
  for (const [gap] of groupBy(gaps, ({ sentence }) => sentence).values()) {
    if (gap.notRun) notRun[gap.notRun.noun] = (notRun[gap.notRun.noun] ?? 0) + gap.notRun.count;
    else others += 1;
  }
  return { notChecked: unique(gaps.map(({ sentence }) => sentence)), gaps: { notRun, others } };
}

export const withGaps = <I extends Inspection>(found: I, sentences: string[]): I => ({
  ...found,
  notChecked: [...found.notChecked, ...sentences],
  gaps: { ...found.gaps, others: found.gaps.others + sentences.length },
});
