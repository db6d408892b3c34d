import type { Subject } from '../harness/subject.js';
import type { TargetResult } from '../inspect/targets.js';
import { inspectionBlocks, inspectionJson } from '../report/inspection.js';
import { inspectionSarif } from '../report/sarif.js';
import type { Forms } from './folder-command.js';

export const inspectionForms = ({ name }: Subject, results: TargetResult[]) =>
  ({
    blocks: () => inspectionBlocks(name, results),
    json: () => inspectionJson(results),
    sarif: (origin) => inspectionSarif(results, origin),
  }) satisfies Forms;
