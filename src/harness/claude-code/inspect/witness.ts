import type { Finding } from '../../../core/inspection.js';
import type { Reach } from '../../../core/reach.js';
import { covering, expandBraces } from '../../../support/path-pattern.js';
import { fitsWildcard } from '../../../support/text.js';
import type { FinishedTrials, Trials } from '../../inspector.js';
import { hookName } from '../../shared/config/survey.js';
import { withoutSecrets } from '../../shared/policy/entries.js';
import { hookSightings, type Witness } from '../../witness.js';
import type { PermissionRule } from '../config/declared.js';
import { writingTools } from '../config/sample-calls.js';
import type { ClaudeSurvey } from '../config/survey.js';
import { callRows, outcomesOf, type TriedRule, triableRules } from '../rules/settings/rule-calls.js';
import { codeOfHook, makeSessionLookup, runsOf } from './hook-runs.js';
import { makeSkipReason } from './in-force.js';

export const witness: Witness<ClaudeSurvey> = {
  experiments: (survey, done) =>
    rounds(survey).flatMap((round) =>
      callRows(round.survey, inRound(round.id, done))
        .slice(0, 1)
        .map((row) => ({ ...row, id: round.id })),
    ),
  sightings: (survey, trials, findings) => [...hookReach(survey, trials, findings), ...denyRuleReach(survey, trials)],
};

function hookReach(survey: ClaudeSurvey, trials: FinishedTrials, findings: Finding[]): Reach[] {
  const sessionsWith = makeSessionLookup(survey, trials);
  const watched = survey.hooks.map((hook) => {
    // A run that names no command could be that of another hook of the event.
    const hasRivals = survey.hooks.some((other) => other.event === hook.event && other.action !== hook.action);
    const runs = sessionsWith(hook)
      .flatMap((trial) => runsOf(hook, survey, trial))
      .filter(({ command }) => command !== undefined || !hasRivals);
    return {
      name: hookName(hook),
      ...hook.commandAt,
      command: hook.action,
      scripts: codeOfHook(hook, survey)
        .flatMap(({ file }) => file ?? [])
        .filter((file) => file !== hook.source.file),
      runs: runs.map(({ outcome }) => outcome !== 'failed'),
    };
  });
  return hookSightings(watched, findings);
}

function denyRuleReach(survey: ClaudeSurvey, trials: FinishedTrials): Reach[] {
  const whySkipped = makeSkipReason(survey, trials);
  const overlapped = overlappedRules(survey).map(({ rule }) => rule);
  const stopped = new Set([
    ...stoppingRules(survey, trials).filter((rule) => !overlapped.includes(rule)),
    ...rounds(survey).flatMap((round) => stoppingRules(round.survey, inRound(round.id, trials))),
  ]);
  return survey.permissionRules
    .filter(({ behaviour }) => behaviour === 'deny')
    .map((rule): Reach => {
      const seen = { kind: 'deny', name: withoutSecrets(rule.text), file: rule.file } as const;
      const reason = whySkipped(rule.file, rule.text);
      if (reason) return { ...seen, state: 'fails', reason };
      return { ...seen, state: stopped.has(rule) ? 'works' : 'not checked' };
    });
}

const stoppingRules = (survey: ClaudeSurvey, trials: Trials): PermissionRule[] =>
  [...outcomesOf(survey, trials)].flatMap(([rule, { outcome }]) => (outcome === 'denied-by-rule' ? rule : []));

/** The deny rules whose call another rule might stop too. A refusal doesn't say which rule caused it. */
function overlappedRules(survey: ClaudeSurvey): TriedRule[] {
  const rivals = survey.permissionRules.filter(({ behaviour }) => behaviour !== 'allow');
  return triableRules(survey).filter(
    (tried) => tried.rule.behaviour === 'deny' && rivals.some((rival) => mightStop(rival, tried)),
  );
}

/** Whether a rule might stop another rule's call. It errs towards yes, which costs only another session. */
function mightStop({ text }: PermissionRule, { rule, call }: TriedRule): boolean {
  if (text === rule.text) return false;
  const [, tool = text, pattern = '*'] = /^(\w+)\((.+)\)$/s.exec(text) ?? [];
  const isFileRule = tool === 'Read' || writingTools.includes(tool);
  if ('bash' in call) {
    if (isFileRule) return call.bash.split(/\s+/).slice(1).some(namesFile(pattern));
    return tool === 'Bash' && fitsWildcard(`*${pattern.replace(/[: ]\*/g, '*')}*`, call.bash);
  }
  if ('read' in call) return tool === 'Read' && namesFile(pattern)(call.read);
  return 'write' in call && isFileRule && namesFile(pattern)(call.write);
}

const namesFile = (pattern: string) => (file: string) =>
  expandBraces(pattern).some((one) => covering(`**/${one.replace(/^~\//, '')}`)(file));

const mostRounds = 4;

/** The overlapped rules are tried again, in sets within which none overlaps another. */
function rounds(survey: ClaudeSurvey): { id: string; survey: ClaudeSurvey }[] {
  const sets: TriedRule[][] = [];
  for (const tried of overlappedRules(survey)) {
    const free = sets.find((set) => set.every((one) => !mightStop(one.rule, tried) && !mightStop(tried.rule, one)));
    if (free) free.push(tried);
    else sets.push([tried]);
  }
  return sets.slice(0, mostRounds).map((set, index) => ({
    id: `rules apart ${index + 1}`,
    survey: { ...survey, permissionRules: set.map(({ rule }) => rule) },
  }));
}

/** The trials with a round's session in place of the one that has every rule. */
const inRound = (id: string, trials: Trials): Trials => ({
  ...trials,
  get: (wanted) => (wanted === 'rules' ? trials.get(id) : undefined),
});
