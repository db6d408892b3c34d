import type { UnrunHarness } from '../../core/reach.js';
import type { Subject } from '../../harness/subject.js';
import type { TargetResult } from '../../inspect/targets.js';
import { inspectionBlocks, inspectionJson } from '../../report/inspection/answer.js';
import { inspectionSarif } from '../../report/inspection/sarif.js';
import type { Forms } from '../folder-command.js';

export const inspectionForms = ({ name }: Subject, results: TargetResult[], unrun: UnrunHarness[] = []) =>
  ({
    blocks: () => inspectionBlocks(name, results, unrun),
    json: () => inspectionJson(results, unrun),
    sarif: (origin) => inspectionSarif(results, origin, unrun),
  }) satisfies Forms;
