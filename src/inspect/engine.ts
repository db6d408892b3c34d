import { blankRow, type Row } from '../core/row.js';
import type { Target } from '../core/target.js';
import { contextParts } from '../derive/context.js';
import { readRecording } from '../derive/read.js';
import type { Harness } from '../harness/harness.js';
import type { FailedTrial, Survey, Trial } from '../harness/inspector.js';
import { largestText, statIn } from '../harness/subject.js';
import type { Matrix } from '../matrix/matrix.js';
import type { CellRun } from '../run/cell.js';
import type { JudgedRun, Runner } from '../run/runner.js';
import { RunError } from '../support/errors.js';
import { formatSize } from '../support/size.js';
import { listSome } from '../support/text.js';
import { withHidden } from './behind-dropped.js';
import type { Checkout } from './checkout/checkout.js';
import { type Copy, makeCopy } from './copy.js';
import { judgeSubject } from './judge.js';
import { judgeReach, type LocatedReach } from './reach.js';
import { runTrials } from './trials.js';
import { type Weighed, type WeighOptions, weigh } from './weigh.js';

export interface Inspected extends Weighed {
  harness: string;
  version: string;
  /** Set where harnesses are compared. */
  reach?: LocatedReach[];
}

/** A checkout as one harness's survey read it. What consent was given for is what then runs. */
export interface Surveyed<C extends Checkout = Checkout> {
  checkout: C;
  survey: Survey;
}

export const surveyCheckout = <C extends Checkout>({ inspector }: Harness, checkout: C): Surveyed<C> => ({
  checkout,
  survey: inspector.survey(checkout.subject),
});

/** The matrix that inspect's generated rows belong to. */
export const inspectionMatrix = (harness: Harness): Matrix => ({
  file: '',
  name: 'inspect',
  title: 'inspect',
  harness,
  harnesses: [harness],
  versions: ['latest'],
  base: blankRow,
  rows: [],
  columns: [],
  watch: [],
  ignore: [],
});

export interface InspectOptions extends WeighOptions {
  /** Lets the subject's own programs run. */
  consent: boolean;
  /** Set if other harnesses are inspected too. */
  isCompared?: boolean;
  /** Hears how many sessions have ended, and how many are known to be needed. */
  onProgress?(done: number, total: number): void;
}

export async function inspect(
  runner: Runner,
  surveyed: Surveyed,
  target: Target,
  { consent, isCompared, onProgress, ...options }: InspectOptions,
): Promise<Inspected> {
  const { checkout, survey } = surveyed;
  const { harness } = runner.matrix;
  const { name, inspector } = harness;
  const { version } = target;
  const copies = new Map<boolean, Copy>();
  const copy = (withPrograms: boolean) => {
    const made = copies.get(withPrograms) ?? makeCopy(checkout, inspector, survey, withPrograms);
    copies.set(withPrograms, made);
    return made.row;
  };
  let [done, total] = [0, 0];
  const run = (row: Row) => {
    total += 1;
    return runTrial(runner, row, target).finally(() => onProgress?.(++done, total));
  };
  const { trials, fallbackReasons } = await runTrials(inspector, survey, { version, consent, isCompared, copy, run });
  const lacking = [
    ...fallbackReasons.map((reason) => `The folder's programs: with them no session ran to its end. ${reason}`),
    ...checkout.notChecked,
    ...[...copies.values()].flatMap(({ notChecked }) => notChecked),
    ...unreadForSize(surveyed),
  ];
  const mended = inspector.mended?.(checkout.subject, survey, trials);
  const inspectMended =
    mended && (() => inspect(runner, { checkout, survey: mended }, target, { consent, onProgress }));
  const found = await withHidden(judgeSubject(inspector, survey, trials, lacking), inspectMended);
  const judged = { harness, inspector, subject: checkout.subject, survey, trials };
  const reach = isCompared && { reach: judgeReach(found, judged) };
  return { harness: name, version, ...weigh(found, judged, options), ...reach };
}

export function unreadForSize({ checkout: { subject }, survey }: Surveyed): string[] {
  const files = [...survey.texts].flatMap(([file, text]) =>
    text === '' && (statIn(subject, file)?.size ?? 0) > largestText ? file : [],
  );
  return files.length > 0
    ? [`The text of ${listSome(files)}: probe reads no file over ${formatSize(largestText)}.`]
    : [];
}

const runTrial = async (runner: Runner, row: Row, target: Target): Promise<Trial | FailedTrial> =>
  toTrial(runner.matrix.harness, row, await runOnce(runner, row, target));

/** Runs one row, and keeps its recording. It throws if the machine is at fault. */
export async function runOnce(runner: Runner, row: Row, target: Target): Promise<CellRun> {
  const finished: JudgedRun[] = [];
  const keep = async (run: JudgedRun) => {
    finished.push(run);
    return run.cell;
  };
  await runner.run([{ row, target }], { keep });
  const [run] = finished as [JudgedRun];
  if (run.cell.fault === 'environment' || run.cell.fault === 'install') throw new RunError(run.cell.error ?? '');
  return run;
}

export function toTrial(harness: Harness, row: Row, { observation, recording }: CellRun): Trial | FailedTrial {
  if (!recording || observation.error !== null)
    return {
      error: `${harness.title} ${observation.version} could not run a session here. ${observation.error}`,
      recording,
    };
  const { evidence, reading } = readRecording(harness, row, recording);
  return { observation, evidence, reading, parts: contextParts(harness, row, recording) };
}
