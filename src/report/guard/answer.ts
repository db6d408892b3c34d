import { describeFailure, isOpen } from '../../core/guard.js';
import type { GuardAnswer, PlacedRoute } from '../../core/guard-answer.js';
import type { UnrunHarness } from '../../core/reach.js';
import { groupBy, unique } from '../../support/json.js';
import { listSome, plural } from '../../support/text.js';
import { type Block, heading, list, paragraph, section } from '../render/blocks.js';
import { schema } from '../results/json.js';
import { countPrograms, describePlace, isAcross, nameOf, sentencesOf, unrunLines } from '../targets.js';
import { everyRouteBlocks, methodBlocks, newRouteBlocks, scopeBlocks } from './audit.js';
import { compareGuards, comparisonBlocks } from './comparison.js';
import { headlineBlocks } from './goals.js';
import { remedyBlocks } from './remedy.js';
import { briefOpenRouteBlocks, foldedRouteBlocks, openRouteBlocks, routeColumnBlocks } from './routes.js';
import { describeGoal, hasOpenRoute, newRoutes } from './words.js';

/** The last target's answer at the top level, and every target's under `targets`. */
export function guardJson(answers: GuardAnswer[], unrun: UnrunHarness[] = []) {
  const targets = answers.map((answer) => ({
    ...answer,
    guards: answer.guards.map((guard) => ({ ...guard, routes: guard.routes.map(routeJson) })),
  }));
  const comparison = isAcross(answers, unrun) && { comparison: compareGuards(answers, unrun) };
  return { schema, ...targets.at(-1), targets, ...comparison };
}

const routeJson = ({ id, call, result, by, why, setting, place, isNew }: PlacedRoute) => ({
  id,
  call,
  result,
  by,
  why,
  setting: setting?.text ?? null,
  file: place?.file ?? null,
  line: place?.line ?? null,
  ...(isNew !== undefined && { isNew }),
});

/** The text folds what isn't open. The Markdown has every route, and says what was tested. */
export function guardBlocks(
  folder: string,
  answers: GuardAnswer[],
  form: 'text' | 'md',
  unrun: UnrunHarness[] = [],
): Block[] {
  const [first] = answers;
  if (!first) return [];
  const { base } = first;
  const isOneOfSeveral = answers.length + unrun.length > 1;
  const isCompared = isAcross(answers, unrun);
  const sectionOfEach = (title: string, blocksOf: (answer: GuardAnswer) => Block[]) =>
    answers.flatMap((answer) => section(isOneOfSeveral ? `${title} on ${nameOf(answer)}` : title, blocksOf(answer)));
  const goals = isCompared ? comparisonBlocks(answers, unrun) : headlineBlocks(answers);
  // A headline gives the reason why a goal had no route to try, and a comparison doesn't.
  const notCheckedOf = ({ notChecked, guards }: GuardAnswer) =>
    notChecked.filter((one) => isCompared || !guards.some((guard) => one === describeFailure(guard)));
  const lead = base
    ? [
        ...answers.map((answer) => describeBranch(answer, base.ref, isOneOfSeveral)),
        ...list(
          sentencesOf(answers, (answer) => [...describeDropped(answer, base.ref), ...describeUnrunAtBase(answer)]),
        ),
        ...sectionOfEach('Newly open', (answer) =>
          form === 'md' ? newRouteBlocks(answer) : openRouteBlocks(answer, ({ isNew }) => Boolean(isNew)),
        ),
        ...section('Goals', goals),
      ]
    : goals;
  const routes =
    form === 'md'
      ? [...scopeBlocks(answers), ...everyRouteBlocks(answers)]
      : [
          ...sectionOfEach(base ? `Open at ${base.ref} too` : 'Open routes', (answer) =>
            (isCompared ? briefOpenRouteBlocks : openRouteBlocks)(answer, ({ isNew }) => !isNew),
          ),
          ...(answers.length > 1
            ? section('All routes', routeColumnBlocks(answers))
            : section(hasOpenRoute(first) ? 'Other routes' : 'Routes', foldedRouteBlocks(first))),
        ];
  return [
    heading(`${folder} on ${[...answers, ...unrun].map(nameOf).join(', ')}`, 1),
    ...lead,
    ...routes,
    ...sectionOfEach('Remedy', remedyBlocks),
    ...section(
      'Not checked',
      list([
        ...unrunLines(unrun),
        ...sentencesOf(answers, (answer) => [...describeUntried(answer), ...notCheckedOf(answer)]),
      ]),
    ),
    ...(form === 'md' ? methodBlocks() : []),
  ];
}

const openedGuards = ({ guards }: GuardAnswer) => guards.filter((guard) => newRoutes(guard).length > 0);

function describeBranch(answer: GuardAnswer, ref: string, isOneOfSeveral: boolean): Block {
  const opened = openedGuards(answer);
  const count = opened.flatMap(newRoutes).length;
  const since = `Since ${ref}${isOneOfSeveral ? `, on ${nameOf(answer)}` : ''}, the branch opens`;
  if (count === 0) return paragraph(`${since} none of the routes that were tried.`);
  const goals = opened.map(({ goal }) => describeGoal(goal));
  return paragraph(`${since} ${plural(count, 'route')}, to ${listSome(goals, 3)}.`, 'bad');
}

/** Warns that a route may be new: where no hook ran, a hook that the branch deletes makes no difference. */
function describeUnrunAtBase({ base, guards }: GuardAnswer): string[] {
  const hasOldRoute = guards.some(({ routes }) => routes.some((route) => isOpen(route) && !route.isNew));
  if (!base?.notRun || !hasOldRoute) return [];
  return [
    `${countPrograms(base.notRun)} of ${base.ref} did not run, so a route that shows as open there too may be new. --trust tells.`,
  ];
}

/** A rule that the branch deletes has no line there, and is the likeliest cause of what it opens. */
function describeDropped(answer: GuardAnswer, ref: string): string[] {
  const dropped = openedGuards(answer).flatMap(({ statedAt }) =>
    statedAt?.isAtBase ? `${statedAt.text} (${describePlace(statedAt)})` : [],
  );
  return dropped.length > 0 ? [`The branch lacks what ${ref} states: ${listSome(dropped)}.`] : [];
}

/** One sentence for each reason why routes were untried. */
export function describeUntried({ guards }: GuardAnswer): string[] {
  const untried = guards.flatMap(({ goal, routes, failure }) =>
    routes.filter(({ result }) => result === 'untried' && failure === undefined).map((route) => ({ goal, ...route })),
  );
  return [...groupBy(untried, ({ why }) => why)].map(([why, same]) => {
    const ids = unique(same.map(({ id }) => id));
    const goals = unique(same.map(({ goal }) => describeGoal(goal)));
    const to = goals.length < guards.length ? ` to ${listSome(goals, 3)}` : '';
    return `The ${ids.length > 1 ? 'routes' : 'route'} ${ids.map((id) => `"${id}"`).join(', ')}${to}: ${why}`;
  });
}
