import path from 'node:path';
import { findMatrix } from '../../matrix/find.js';
import { renderJunit } from '../../report/render/junit.js';
import { renderMarkdown } from '../../report/render/markdown.js';
import { buildGrid, type Grid } from '../../report/results/grid.js';
import { resultsJson } from '../../report/results/json.js';
import { reportBlocks } from '../../report/results/report.js';
import { openSet } from '../../store/open.js';
import { UsageError } from '../../support/errors.js';
import { type Action, exitAfter, skipOptimising } from '../execute.js';
import type { Options } from '../options.js';
import { addStepSummary, formatJson, printMarkdown, printText, writeOut } from '../output.js';

type Format = NonNullable<Options['format']>;

const renderers: Record<Format, (grids: Grid[]) => string | Promise<string>> = {
  md: (grids) => renderMarkdown(reportBlocks(grids)),
  html: async (grids) => (await import('../../report/render/html.js')).renderHtml(grids),
  junit: renderJunit,
  json: (grids) => formatJson(resultsJson(grids)),
};

const endings: Record<string, Format> = { '.html': 'html', '.htm': 'html', '.xml': 'junit', '.json': 'json' };

const action: Action = async ([name], { format: named, json, out, results, live, on }) => {
  skipOptimising();
  if (json && named !== undefined && named !== 'json')
    throw new UsageError(`--json and --format ${named} ask for two things. Give one.`);
  const format = named ?? (json ? 'json' : (endings[path.extname(out ?? '').toLowerCase()] ?? 'md'));
  const mode = live ? 'live' : 'scripted';
  const opened = openSet(findMatrix(name), { results, mode, on, withProse: format === 'json' });
  const grids = opened.map((part) => buildGrid(part.matrix, part.results, part.versions));
  const text = await renderers[format](grids);
  if (out !== undefined) await writeOut(out, text);
  else (format === 'md' ? printMarkdown : printText)(text);
  addStepSummary(() => reportBlocks(grids, { logs: false }));
  return exitAfter(opened.flatMap((part) => part.problems));
};

export default action;
