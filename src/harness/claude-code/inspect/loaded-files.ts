import { listOf } from '../../../core/fact.js';
import type { FinishedTrials } from '../../inspector.js';
import { fromCell, type Start } from '../../subject.js';

/** The instruction files in the first request. `undefined` if the request couldn't be read for them. */
export const loadedFiles = (where: Start, { sessions: [{ trial }] }: FinishedTrials): string[] | undefined =>
  listOf(trial.observation.facts, 'memory.loaded')?.flatMap((file) => fromCell(where, file) ?? []);
