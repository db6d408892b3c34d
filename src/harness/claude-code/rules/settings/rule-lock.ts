import { factOf } from '../../../../core/fact.js';
import type { Finding } from '../../../../core/inspection.js';
import type { Row } from '../../../../core/row.js';
import { plural } from '../../../../support/text.js';
import type { FinishedTrials } from '../../../inspector.js';
import { asJson } from '../../../shared/config/saved-json.js';
import { inCell } from '../../../subject.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { atStart, couldNotAsk, experiment } from '../../inspect/experiment.js';
import { takenRules } from '../../inspect/in-force.js';

// A policy can turn off every permission rule but its own.

const key = 'allowManagedPermissionRulesOnly';
const id = 'rules under the policy';

function lockIn({ settings, permissionRules }: ClaudeSurvey) {
  const policy = settings.find(({ scope, value }) => scope === 'policySettings' && value?.[key] === true);
  const others = settings.filter(
    (source) => source !== policy && permissionRules.some(({ file }) => file === source.file),
  );
  return policy && others.length > 0 ? { policy, others } : undefined;
}

/** Each file with rules has one stand-in, which denies a harmless command of its own. */
export function lockRows(survey: ClaudeSurvey): Row[] {
  const others = lockIn(survey)?.others;
  if (!others) return [];
  const files = others.map(({ file }, index) => [
    inCell(survey, file),
    asJson({ permissions: { deny: [`Bash(echo ${index})`] } }),
  ]);
  return [
    experiment(id, {
      ...atStart(survey),
      trusted: true,
      managedSettings: { [key]: true },
      files: Object.fromEntries(files),
      script: [others.map((_source, index) => ({ bash: `echo ${index}` }))],
    }),
  ];
}

/** A finding for each file whose rules the policy turns off. */
export function checkLock(survey: ClaudeSurvey, trials: FinishedTrials): (Finding | string)[] {
  const lock = lockIn(survey);
  const facts = trials.get(id)?.observation.facts;
  if (!lock) return [];
  if (!facts) return [couldNotAsk('Whether the policy turns rules off', trials)];
  const taken = takenRules(survey, trials);
  return lock.others.flatMap(({ file }, index): Finding | [] => {
    const rules = taken.filter((rule) => rule.file === file);
    const outcome = factOf(facts, `step.${index + 1}`);
    if (!rules[0] || !outcome || outcome === 'denied-by-rule') return [];
    return {
      code: 'setting-ignored',
      file,
      line: rules[0].line,
      subject: 'permissions',
      message: `${key} in ${lock.policy.file} turns off this file's ${plural(rules.length, 'permission rule')}.`,
      evidence: 'Under that setting, a stand-in deny rule in the same place did not stop its command.',
      fix: 'Have the rules added to the managed settings, or the policy changed.',
    };
  });
}
