import path from 'node:path';
import { findMatrix } from '../matrix/find.js';
import { resultsJson } from '../report/json.js';
import { renderJunit } from '../report/junit.js';
import { renderMarkdown } from '../report/markdown.js';
import { reportBlocks } from '../report/results.js';
import { buildGrid, type Grid } from '../report/table.js';
import { openResults } from '../store/open.js';
import { UsageError } from '../support/errors.js';
import { type Action, exit } from './execute.js';
import type { Options } from './options.js';
import { addStepSummary, printMarkdown, printText, tell, toJson, writeOut } from './output.js';

type Format = NonNullable<Options['format']>;

const renderers: Record<Format, (grid: Grid) => string | Promise<string>> = {
  md: (grid) => renderMarkdown(reportBlocks(grid)),
  html: async (grid) => (await import('../report/html.js')).renderHtml(grid),
  junit: renderJunit,
  json: ({ results }) => toJson(resultsJson(results)),
};

const endings: Record<string, Format> = { '.html': 'html', '.htm': 'html', '.xml': 'junit', '.json': 'json' };

const report: Action = async ([name], { format: named, json, out, results, live, on }) => {
  if (json && named !== undefined && named !== 'json')
    throw new UsageError(`--json and --format ${named} ask for two things. Give one.`);
  const format = named ?? (json ? 'json' : (endings[path.extname(out ?? '').toLowerCase()] ?? 'md'));
  const matrix = findMatrix(name);
  const opened = openResults(matrix, { results, mode: live ? 'live' : 'scripted', on, withProse: format === 'json' });
  const grid = buildGrid(matrix, opened.results, opened.versions);
  const text = await renderers[format](grid);
  if (out !== undefined) await writeOut(out, text);
  else (format === 'md' ? printMarkdown : printText)(text);
  addStepSummary(() => reportBlocks(grid, { logs: false }));
  for (const problem of opened.problems) tell(`probe: ${problem}`);
  return opened.problems.length > 0 ? exit.error : exit.ok;
};

export default report;
