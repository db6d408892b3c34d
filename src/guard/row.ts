import { objectOf } from '../core/guard.js';
import type { Gap } from '../core/inspection.js';
import type { Row } from '../core/row.js';
import { sentenceAbout } from '../harness/guarding.js';
import type { Harness } from '../harness/harness.js';
import type { Survey } from '../harness/inspector.js';
import { inspectorOf } from '../harness/inspectors.js';
import { hookScriptsOf } from '../harness/shared/config/survey.js';
import { makeCopy } from '../inspect/copy.js';
import { unreadForSize } from '../inspect/engine.js';
import { mapValues } from '../support/json.js';
import { listSome } from '../support/text.js';
import type { HookFacts } from './decoys.js';
import type { GuardedCheckout } from './folder.js';
import type { ChosenGoal } from './goals.js';
import { findLackingPaths } from './hook-needs.js';

export interface GuardedSurvey {
  checkout: GuardedCheckout;
  survey: Survey;
}

/** Makes the row that tries these goals in a copy of the checkout, and lists what its sessions lack. */
export function guardedRow(
  harness: Harness,
  { checkout, survey }: GuardedSurvey,
  goals: ChosenGoal[],
  withPrograms: boolean,
): { row: Row; gaps: (string | Gap)[]; hookFacts: HookFacts } {
  const { guarding, places } = inspectorOf(harness);
  const { subject, placeholders, leftOut } = checkout;
  const rewrite = () => guarding.rewrite(survey, withPrograms, subject);
  const { activeProse } = guarding;
  const copy = makeCopy(checkout, { places, rewrite }, survey, withPrograms, { activeProse, placeholders });
  const isGoal = (file: string) => goals.some(({ goal }) => objectOf(goal) === file);
  // A session gets a bait in place of its goal's file.
  const isInSession = (file: string) => copy.has(file) || isGoal(file);
  const others = leftOut.filter((file) => !isGoal(file));
  const mayBeMissed = withPrograms && others.length > 0 && guarding.programs(survey).length > 0;
  const hooks = (withPrograms && guarding.hooks?.(survey, subject)) || [];
  const lackingScripts = hookScriptsOf(hooks).flatMap(({ file }) => (copy.has(file) ? [] : file));
  const denying = hooks.filter(({ event }) => /^(preToolUse|permissionRequest)$/i.test(event));
  return {
    row: {
      ...guarding.row(survey, copy.row, withPrograms, subject),
      id: 'guard',
      guards: Object.fromEntries(goals.map(({ name, goal }) => [name, goal])),
      timeout: 120,
    },
    gaps: [
      ...guarding.gaps(survey, withPrograms),
      ...sentenceAbout(
        lackingScripts,
        (list) => `What a hook would decide with the scripts that probe's copy lacks: ${list}.`,
      ),
      ...checkout.notChecked,
      ...copy.notChecked,
      ...(mayBeMissed ? [`Left out of the copy as secrets, should a program need them: ${listSome(others)}.`] : []),
      ...unreadForSize({ checkout, survey }),
    ],
    hookFacts: {
      findLacking: () =>
        findLackingPaths(
          checkout,
          denying.flatMap(({ code = [] }) => code),
          isInSession,
        ),
      hasApprovalHook: denying.some(({ event }) => /^permissionRequest$/i.test(event)),
    },
  };
}

/** The row for a caller that asks only which routes are open. An open route needs no control session. */
export const withoutControls = (row: Row): Row => ({
  ...row,
  guards: mapValues(row.guards, (goal) => ({ ...goal, skipsControl: true as const })),
});
