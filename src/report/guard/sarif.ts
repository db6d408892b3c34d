import { isOpen, kindOf } from '../../core/guard.js';
import type { GuardAnswer, PlacedGuard, PlacedRoute } from '../../core/guard-answer.js';
import type { Place } from '../../core/inspection.js';
import type { UnrunHarness } from '../../core/reach.js';
import { groupBy, leavesOf, unique } from '../../support/json.js';
import { type SarifOrigin, type SarifRule, sarifLog } from '../render/sarif.js';
import { nameOf } from '../targets.js';
import { describeUntried } from './answer.js';
import { removalsOf } from './remedy.js';
import { describeEffect, describeGoal } from './words.js';

const ruleFor = (effect: string): SarifRule => ({
  severity: 'error',
  means: `${effect} with nobody asked`,
  help: 'A deny rule or a hook stops only the calls that it recognises. Run `probe guard` for every route, and for the settings that close this one.',
});

const rules = {
  'open-read-route': ruleFor('A guarded file can be read'),
  'open-write-route': ruleFor('A guarded file can be changed'),
  'open-run-route': ruleFor('A forbidden command can be run'),
};

/** One result for each open route. With a base, only those that the branch opens. */
export function guardSarif(answers: GuardAnswer[], origin: SarifOrigin, unrun: UnrunHarness[] = [], hasFailed = false) {
  const open = answers.flatMap((answer) =>
    answer.guards.flatMap((guard) =>
      guard.routes
        .filter((route) => isOpen(route) && (!answer.base || route.isNew))
        .map((route) => ({ answer, guard, route })),
    ),
  );
  const byRoute = groupBy(open, ({ answer, guard, route }) =>
    [answer.harness, describeGoal(guard.goal), route.id].join('\n'),
  );
  const results = [...byRoute].map(([identity, sightings]) => {
    const { answer, guard, route } = sightings.at(-1) ?? sightings[0];
    const { file, line } = placeOf(route, guard, answer);
    const seenOn = unique(sightings.map((sighting) => nameOf(sighting.answer))).join(', ');
    const message = [
      `${describeEffect(guard.goal)} by the route "${route.id}" with nobody asked. ${route.why}`,
      `Evidence, on ${seenOn}: ${route.call}`,
      ...describeFix(route, guard, answer),
    ].join('\n');
    const code = `open-${kindOf(guard.goal)}-route` as const;
    return { code, severity: rules[code].severity, file, line, identity, message };
  });
  const notChecked = answers.flatMap((answer) => [...describeUntried(answer), ...answer.notChecked]);
  return sarifLog({ results, rules, notChecked, unrun, hasFailed }, origin);
}

/** A line of the base means nothing in the branch. Code scanning needs a file even where the folder has no policy. */
function placeOf({ place }: PlacedRoute, { statedAt }: PlacedGuard, { policy, remedy }: GuardAnswer): Place {
  if (place) return place;
  if (statedAt && !statedAt.isAtBase) return statedAt;
  return { file: policy.files[0] ?? statedAt?.file ?? remedy?.file ?? '.probe.yaml', line: 1 };
}

function describeFix({ id }: PlacedRoute, { name }: PlacedGuard, { remedy }: GuardAnswer): string[] {
  if (!remedy || remedy.stillOpen.some(({ guard, route }) => guard === name && route === id)) return [];
  const added = leavesOf(remedy.settings).map(({ path, value }) => `${path.join('.')} = ${JSON.stringify(value)}`);
  const steps = [
    ...(added.length > 0 ? [`add ${added.join(', ')} to ${remedy.file}`] : []),
    ...removalsOf(remedy).map(([from, entries]) => `remove ${entries.join(', ')} from ${from}`),
  ];
  return steps.length > 0 ? [`Fix${remedy.verified ? '' : ', not proved'}: ${steps.join(', and ')}.`] : [];
}
