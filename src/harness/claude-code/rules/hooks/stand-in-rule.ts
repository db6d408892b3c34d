import type { FindingCode } from '../../../../core/finding-codes.js';
import type { Finding } from '../../../../core/inspection.js';
import { toList } from '../../../../support/json.js';
import { memoize } from '../../../../support/memoize.js';
import type { HookCode } from '../../../shared/hooks/code.js';
import type { Hook } from '../../config/declared.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { couldNotAsk } from '../../inspect/experiment.js';
import { hooksInForce } from '../../inspect/in-force.js';
import type { ClaudeRule } from '../rule.js';
import { type HookStandIns, readStandIns, standInRow } from './stand-ins.js';

/** A finding about a hook. By default it stands at the hook's command, and has that command as its subject. */
export type HookFinding = Pick<Finding, 'message' | 'evidence' | 'fix'> & Partial<Finding>;

interface StandInCheck<Suspicion> {
  code: FindingCode;
  /** What is reported as not checked if the stand-ins show nothing. */
  question: string;
  /** Finds what may be the fault in a hook's files. No session runs unless some hook gives a truthy value. */
  suspect(hook: Hook, code: HookCode[], survey: ClaudeSurvey): Suspicion | undefined | false;
  /** Compares that with what the stand-ins showed. */
  check(
    hook: Hook,
    suspicion: Suspicion,
    standIns: HookStandIns,
    survey: ClaudeSurvey,
  ): HookFinding | HookFinding[] | undefined;
}

export function standInRule<Suspicion>({ code, question, suspect, check }: StandInCheck<Suspicion>): ClaudeRule {
  // The engine asks for experiments again after every row, so the suspects are found once.
  const suspectsIn = memoize((survey: ClaudeSurvey) =>
    [...survey.hookCode].flatMap(([hook, pieces]) => {
      const suspicion = suspect(hook, pieces, survey);
      return suspicion ? { hook, suspicion } : [];
    }),
  );
  return {
    codes: [code],
    experiments: (survey) => (suspectsIn(survey).length > 0 ? [standInRow()] : []),
    check(survey, trials) {
      const inForce = hooksInForce(survey, trials);
      const suspects = suspectsIn(survey).filter(({ hook }) => inForce.includes(hook));
      if (suspects.length === 0) return {};
      const standIns = readStandIns(trials);
      if (!standIns) return { notChecked: [couldNotAsk(question, trials)] };
      const findings = suspects.flatMap(({ hook, suspicion }) =>
        toList(check(hook, suspicion, standIns, survey) ?? []).map((finding) => ({
          code,
          ...hook.commandAt,
          subject: hook.action,
          ...finding,
        })),
      );
      return { findings };
    },
  };
}

/** Gives a list back only if it has entries, for a rule's `suspect`. */
export const ifAny = <T>(list: T[]) => (list.length > 0 ? (list as [T, ...T[]]) : undefined);
