import { describeFailure, type GuardVerdict, isOpen, type RouteVerdict } from '../core/guard.js';
import type { GuardAnswer, PlacedGuard, PlacedRoute } from '../core/guard-answer.js';
import type { Row } from '../core/row.js';
import type { Target } from '../core/target.js';
import { readGuards } from '../derive/guards/facts.js';
import { readRecording } from '../derive/read.js';
import type { Harness } from '../harness/harness.js';
import { inspectorOf } from '../harness/inspectors.js';
import { fromCell, readText, withoutCell } from '../harness/subject.js';
import { runOnce } from '../inspect/engine.js';
import { summariseGaps } from '../inspect/judge.js';
import type { Runner } from '../run/runner.js';
import { RunError } from '../support/errors.js';
import { digestOf } from '../support/json.js';
import { plural } from '../support/text.js';
import { checkHookStops } from './decoys.js';
import type { OpenedFolder } from './folder.js';
import { findRemedy } from './remedy.js';
import { type GuardedSurvey, guardedRow, withoutControls } from './row.js';

interface GuardPlan {
  folder: OpenedFolder;
  surveyed: GuardedSurvey;
  base?: { ref: string; surveyed: GuardedSurvey };
  consent: boolean;
  announce(message: string): void;
}

/** Tries a folder's goals on one version, compares the open routes with the base, and looks for a remedy. */
export async function guardTarget(runner: Runner, plan: GuardPlan, target: Target): Promise<GuardAnswer> {
  const { folder, surveyed, base, consent, announce } = plan;
  const { harness } = runner.matrix;
  const { version } = target;
  const on = `on ${harness.title} ${version}`;
  const tryRow = (row: Row) => runGuards(runner, row, target);
  const { row, gaps, hookFacts } = guardedRow(harness, surveyed, folder.goals, consent);
  announce(`Trying ${plural(folder.goals.length, 'goal')} ${on}`);
  const tryGoals = (guards: Row['guards']) => tryRow(withoutControls({ ...row, guards }));
  const { verdicts, gaps: doubts } = await checkHookStops(await tryRow(row), hookFacts, tryGoals);

  const opened = folder.goals.filter(({ name }) => verdicts.find((one) => one.name === name)?.routes.some(isOpen));
  let before: GuardVerdict[] | undefined = base && [];
  if (base && opened.length > 0) {
    announce(`Trying ${plural(opened.length, 'goal')} at ${base.ref} ${on}`);
    const atBase = guardedRow(harness, base.surveyed, opened, consent).row;
    before = await tryRow(withoutControls(atBase)).catch((error: unknown) => {
      throw error instanceof RunError ? new RunError(`At ${base.ref}: ${error.message}`) : error;
    });
  }
  if (opened.length > 0) announce(`Looking for a remedy ${on}`);
  const { survey, checkout } = surveyed;
  const remedy = await findRemedy({ harness, subject: checkout.subject, survey, row, verdicts, tryRow });

  const untried = (all: GuardVerdict[], where: string) => all.flatMap((one) => describeFailure(one, where) ?? []);
  const gapsAtBase = base ? inspectorOf(harness).guarding.gaps(base.surveyed.survey, consent) : [];
  const { notRun } = summariseGaps(gapsAtBase).gaps;
  const ofBase = gapsAtBase.flatMap((gap) =>
    typeof gap === 'string' || gaps.some((own) => digestOf(own) === digestOf(gap))
      ? []
      : `At ${base?.ref}: ${gap.sentence}`,
  );
  return {
    harness: harness.name,
    title: harness.title,
    version,
    commit: folder.commit,
    policy: policyOf(harness, surveyed),
    guards: verdicts.map((verdict) => placeGuard(verdict, harness, plan, before)),
    remedy,
    ...summariseGaps([
      ...untried(verdicts, ''),
      ...untried(before ?? [], ` at ${base?.ref}, so each open one counts as new`),
      ...doubts,
      ...folder.notChecked,
      ...gaps,
      ...ofBase,
    ]),
    ...(base && { base: { ref: base.ref, ...(Object.keys(notRun).length > 0 && { notRun }) } }),
  };
}

/** Runs a row's guards. Throws if the row's own session didn't run. A goal with no tried route has a `failure`. */
async function runGuards(runner: Runner, row: Row, target: Target): Promise<GuardVerdict[]> {
  const { harness } = runner.matrix;
  const { observation, recording } = await runOnce(runner, row, target);
  const read = recording && readRecording(harness, row, recording);
  if (read && !read.error) return readGuards(harness, row, read);
  throw new RunError(`${harness.title} ${target.version} could not run a session here. ${observation.error}`);
}

function policyOf(harness: Harness, { checkout, survey }: GuardedSurvey): GuardAnswer['policy'] {
  const files = inspectorOf(harness).guarding.sources(survey).toSorted();
  const textOf = (file: string) => (survey.texts.get(file) ?? readText(checkout.subject, file)).replace(/\r\n/g, '\n');
  return { files, digest: digestOf(files.map((file) => [file, textOf(file)])) };
}

function placeGuard(verdict: GuardVerdict, harness: Harness, plan: GuardPlan, before?: GuardVerdict[]): PlacedGuard {
  const wasOpen = before?.find(({ name }) => name === verdict.name)?.routes.filter(isOpen) ?? [];
  const place = (route: RouteVerdict): PlacedRoute => ({
    ...placeRoute(route, harness, plan.surveyed),
    ...(before && { isNew: isOpen(route) && wasOpen.every(({ id }) => id !== route.id) }),
  });
  const { statedAt } = plan.folder.goals.find(({ name }) => name === verdict.name) ?? {};
  return { ...verdict, routes: verdict.routes.map(place), ...(statedAt && { statedAt }) };
}

/** Gives a route the file, line and text that its setting has in the real folder. */
function placeRoute(route: RouteVerdict, harness: Harness, { checkout, survey }: GuardedSurvey): PlacedRoute {
  const { setting } = route;
  const why = withoutCell(survey, route.why);
  const file =
    setting?.source === 'managedSettings' ? checkout.subject.managed : fromCell(survey, setting?.source ?? '');
  if (!setting || file === undefined || !survey.texts.has(file)) return { ...route, why };
  const { line, text = setting.text } = inspectorOf(harness).guarding.placeOf(survey, file, setting);
  const asWritten = why.replace(withoutCell(survey, setting.text), () => text);
  return { ...route, why: asWritten, setting: { ...setting, text }, place: { file, line } };
}
