import type { UnrunHarness } from '../core/reach.js';
import { pathInRepository, type Subject } from '../harness/subject.js';
import type { TargetResult } from '../inspect/targets.js';
import { inspectionBlocks } from '../report/inspection/answer.js';
import { inspectionJson } from '../report/inspection/json.js';
import { inspectionSarif } from '../report/inspection/sarif.js';
import type { Block } from '../report/render/blocks.js';
import { renderMarkdown } from '../report/render/markdown.js';
import type { SarifOrigin } from '../report/render/sarif.js';
import { packagePath } from '../support/files.js';
import { readManifest } from '../support/manifest.js';
import type { Options } from './options.js';
import { addStepSummary, formatJson, printAnswer, printMarkdown, printText, writeOut } from './output.js';

/** The answer of inspect or guard, in each form that it can take. */
export interface Forms {
  blocks(form: 'text' | 'md'): Block[];
  json(): unknown;
  sarif(origin: SarifOrigin): unknown;
}

/** Prints the answer in the form that was asked for, and writes `--out` and the job's summary. */
export async function giveAnswer(subject: Subject, forms: Forms, options: Options): Promise<void> {
  const { format, json, out } = options;
  if (out === undefined && format !== undefined)
    (format === 'md' ? printMarkdown : printText)(render(format, subject, forms));
  else printAnswer(options, forms.json(), () => forms.blocks('text'));
  addStepSummary(() => forms.blocks('md'));
  if (out !== undefined) await writeOut(out, render(format ?? formatOf(out, json), subject, forms));
}

function formatOf(file: string, json?: boolean): string {
  if (/\.sarif(\.json)?$/i.test(file)) return 'sarif';
  return /\.json$/i.test(file) || (json && !/\.md$/i.test(file)) ? 'json' : 'md';
}

function render(format: string, subject: Subject, forms: Forms): string {
  if (format === 'md') return renderMarkdown(forms.blocks('md'));
  if (format === 'json') return formatJson(forms.json());
  const version = String(readManifest(packagePath('.'))?.version);
  return formatJson(forms.sarif({ folder: subject.start, pathOf: (file) => pathInRepository(subject, file), version }));
}

export const inspectionForms = ({ name }: Subject, results: TargetResult[], unrun: UnrunHarness[] = []) =>
  ({
    blocks: () => inspectionBlocks(name, results, unrun),
    json: () => inspectionJson(results, unrun),
    sarif: (origin) => inspectionSarif(results, origin, unrun),
  }) satisfies Forms;
