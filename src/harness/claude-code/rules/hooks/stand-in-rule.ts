import type { FindingCode } from '../../../../core/finding-codes.js';
import type { Finding } from '../../../../core/inspection.js';
import type { Rule } from '../../../inspector.js';
import type { HookCode } from '../../../shared/hooks/code.js';
import type { Hook } from '../../config/declared.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { couldNotAsk } from '../../inspect/experiment.js';
import { everyHook, hooksInForce, readStandIns, type StandIns, standInRows } from './stand-ins.js';

interface StandInCheck {
  code: FindingCode;
  /** What is not checked if the stand-ins show nothing. */
  question: string;
  /** Whether a hook's files alone leave room for the fault. No session is run unless they do. */
  isSuspect(hook: Hook, code: HookCode[], survey: ClaudeSurvey): boolean;
  check(hook: Hook, code: HookCode[], standIns: StandIns, survey: ClaudeSurvey): Finding[];
}

/** A rule that compares each hook with what the stand-ins showed. */
export function standInRule({ code, question, isSuspect, check }: StandInCheck): Rule<ClaudeSurvey> {
  // Experiments are asked for again after every row.
  const known = new WeakMap<ClaudeSurvey, Hook[]>();
  const suspectsIn = (survey: ClaudeSurvey): Hook[] => {
    const suspects =
      known.get(survey) ?? everyHook(survey).filter((hook) => isSuspect(hook, survey.hookCode.get(hook) ?? [], survey));
    known.set(survey, suspects);
    return suspects;
  };
  return {
    codes: [code],
    experiments: (survey) => standInRows(suspectsIn(survey).length > 0),
    check(survey, trials) {
      const hooks = hooksInForce(survey, trials).filter((hook) => suspectsIn(survey).includes(hook));
      if (hooks.length === 0) return {};
      const standIns = readStandIns(trials);
      if (!standIns) return { notChecked: [couldNotAsk(question, trials)] };
      return { findings: hooks.flatMap((hook) => check(hook, survey.hookCode.get(hook) ?? [], standIns, survey)) };
    },
  };
}
