import type { Row } from '../../core/row.js';
import type { Target } from '../../core/target.js';
import { contextParts } from '../../derive/context.js';
import { readRecording } from '../../derive/read.js';
import type { Harness } from '../../harness/harness.js';
import type { Inspection, Trial } from '../../harness/inspector.js';
import type { Matrix } from '../../matrix/matrix.js';
import type { JudgedRun, Runner } from '../../run/runner.js';
import { RunError } from '../../support/errors.js';
import type { Checkout } from './subject.js';

export interface Inspected extends Inspection {
  harness: string;
  version: string;
}

/** Thrown past an inspector's own fallbacks: when the machine is at fault, no check can be made. */
class ObstacleError extends Error {}

/** The matrix that inspect's generated rows belong to. */
export const inspectionMatrix = (harness: Harness, { base }: Checkout): Matrix => ({
  file: '',
  name: 'inspect',
  title: 'inspect',
  harness,
  harnesses: [harness],
  versions: ['latest'],
  base,
  rows: [],
  columns: [],
  watch: [],
  ignore: [],
});

/** Inspects a checkout on one target. `consent` lets its own programs run. */
export async function inspect(
  runner: Runner,
  checkout: Checkout,
  target: Target,
  consent: boolean,
): Promise<Inspected> {
  const { harness } = runner.matrix;
  const { subject, base, outsideLinks } = checkout;
  const { version } = target;
  try {
    const found = await harness.inspector.inspect({
      subject,
      base,
      version,
      consent,
      run: (row) => runTrial(runner, row, target),
    });
    const links =
      outsideLinks.length > 0 ? [`Links that lead out of the folder: ${outsideLinks.slice(0, 10).join(', ')}.`] : [];
    return { harness: harness.name, version, ...found, notChecked: [...found.notChecked, ...links] };
  } catch (error) {
    throw error instanceof ObstacleError ? new RunError(error.message) : error;
  }
}

async function runTrial(runner: Runner, row: Row, target: Target): Promise<Trial> {
  const { harness } = runner.matrix;
  let run: JudgedRun | undefined;
  const keep = async (finished: JudgedRun) => {
    run = finished;
    return finished.cell;
  };
  const [cell] = await runner.run([{ row, target }], { keep });
  if (cell?.fault === 'environment' || cell?.fault === 'install') throw new ObstacleError(cell.error ?? '');
  if (!run?.recording || cell?.error)
    throw new RunError(`${harness.title} ${target.version} could not run a session here. ${cell?.error}`);
  const { observation, recording } = run;
  return { observation, ...readRecording(harness, row, recording), parts: contextParts(harness, row, recording) };
}
