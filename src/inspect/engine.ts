import type { Inspection } from '../core/inspection.js';
import { blankRow, type Row } from '../core/row.js';
import type { Target } from '../core/target.js';
import { contextParts } from '../derive/context.js';
import { readRecording } from '../derive/read.js';
import type { Harness } from '../harness/harness.js';
import type { FailedTrial, Survey, Trial } from '../harness/inspector.js';
import { inspectorOf } from '../harness/inspectors.js';
import { largestText, statIn } from '../harness/subject.js';
import type { Matrix } from '../matrix/matrix.js';
import { type CellRun, throwIfMachineFailed } from '../run/cell.js';
import type { JudgedRun, Runner } from '../run/runner.js';
import { RunError } from '../support/errors.js';
import { formatSize } from '../support/size.js';
import { listSome } from '../support/text.js';
import type { Checkout } from './checkout/checkout.js';
import { type CheckoutCopy, makeCopy } from './copy.js';
import { inOrder, judgeSubject, withGaps } from './judge.js';
import { judgeReach, type LocatedReach } from './reach.js';
import { deadLinkFindings } from './rules/dead-links.js';
import { type RecordedSubject, runTrials } from './trials.js';
import { type Weighed, type WeighOptions, weigh } from './weigh.js';

export interface Inspected extends Weighed {
  harness: string;
  version: string;
  /** Whether each item works. It is set where harnesses are compared. */
  reach?: LocatedReach[];
}

/** A checkout with one harness's survey of it. The user's consent covers the programs of this very survey. */
export interface SurveyedCheckout<C extends Checkout = Checkout> {
  checkout: C;
  survey: Survey;
}

export const surveyCheckout = <C extends Checkout>(harness: Harness, checkout: C): SurveyedCheckout<C> => ({
  checkout,
  survey: inspectorOf(harness).survey(checkout.subject),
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
  surveyed: SurveyedCheckout,
  target: Target,
  options: InspectOptions,
): Promise<Inspected> {
  const { harness } = runner.matrix;
  const { found, recorded } = await recordAndJudge(runner, surveyed, target, options);
  const reach = options.isCompared && { reach: judgeReach(found, recorded) };
  return { harness: harness.name, version: target.version, ...weigh(found, harness, recorded, options), ...reach };
}

async function recordAndJudge(
  runner: Runner,
  surveyed: SurveyedCheckout,
  target: Target,
  options: InspectOptions,
): Promise<{ found: Inspection; recorded: RecordedSubject }> {
  const { consent, isCompared, onProgress } = options;
  const { checkout, survey } = surveyed;
  const { harness } = runner.matrix;
  const inspector = inspectorOf(harness);
  const copies = new Map<boolean, CheckoutCopy>();
  const copy = (withPrograms: boolean) => {
    const made = copies.get(withPrograms) ?? makeCopy(checkout, inspector, survey, withPrograms);
    copies.set(withPrograms, made);
    return made.row;
  };
  let [done, total] = [0, 0];
  const run = async (row: Row) => {
    total += 1;
    return toTrial(harness, row, await runOnce(runner, row, target).finally(() => onProgress?.(++done, total)));
  };
  const { trials, fallbackReasons } = await runTrials(inspector, survey, {
    version: target.version,
    consent,
    isCompared,
    copy,
    run,
  });
  const notChecked = [
    ...fallbackReasons.map((reason) => `The folder's programs: with them no session ran to its end. ${reason}`),
    ...checkout.notChecked,
    ...[...copies.values()].flatMap((made) => made.notChecked),
    ...unreadForSize(surveyed),
  ];
  const findings = deadLinkFindings(checkout, inspector.places);
  const found = judgeSubject(inspector, survey, trials, { findings, notChecked });
  const recorded = { inspector, subject: checkout.subject, survey, trials };
  const mended = inspector.mended?.(checkout.subject, survey, trials);
  if (!mended) return { found, recorded };
  try {
    const later = await recordAndJudge(runner, { checkout, survey: mended }, target, { consent, onProgress });
    return { found: withFindingsAfterMend(found, later.found), recorded };
  } catch (error) {
    if (!(error instanceof RunError)) throw error;
    return { found: withGaps(found, [`What the dropped settings hide: ${error.message}`]), recorded };
  }
}

/**
 * A dropped settings file hides the faults in it, and causes others that its mend would end. So the answer has the
 * faults that drop a file now, and the findings that remain once it is mended. Items and sizes stay as they are now.
 */
function withFindingsAfterMend(found: Inspection, { findings, notChecked, gaps, trustedOnly }: Inspection): Inspection {
  const drops = found.findings.filter(({ code }) => code === 'settings-dropped');
  return { ...found, findings: inOrder([...drops, ...findings]), notChecked, gaps, trustedOnly };
}

export function unreadForSize({ checkout: { subject }, survey }: SurveyedCheckout): string[] {
  const files = [...survey.texts].flatMap(([file, text]) =>
    text === '' && (statIn(subject, file)?.size ?? 0) > largestText ? file : [],
  );
  return files.length > 0
    ? [`The text of ${listSome(files)}: probe reads no file over ${formatSize(largestText)}.`]
    : [];
}

/** Runs one row, and keeps its recording. It throws if the machine is at fault. */
export async function runOnce(runner: Runner, row: Row, target: Target): Promise<CellRun> {
  const finished: JudgedRun[] = [];
  const keep = async (run: JudgedRun) => {
    finished.push(run);
    return run.cell;
  };
  await runner.run([{ row, target }], { keep });
  const [run] = finished as [JudgedRun];
  throwIfMachineFailed([run.cell]);
  if (run.cell.fault === 'install') throw new RunError(run.cell.error ?? '');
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
