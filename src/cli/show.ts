import { findMatrix, selectRow } from '../matrix/find.js';
import { cellBlocks } from '../report/cell.js';
import { cellJson } from '../report/json.js';
import { openResults } from '../store/open.js';
import { type Action, exit } from './execute.js';
import { answer, tell } from './output.js';

const show: Action = async ([name, id], options) => {
  const matrix = findMatrix(name);
  const row = selectRow(matrix, id);
  const mode = options.live ? 'live' : 'scripted';
  const { results, problems } = openResults(
    { ...matrix, rows: [row] },
    { results: options.results, mode, on: options.on, withProse: true },
  );
  const cell = results.cells.at(-1);
  if (cell) answer(options, cellJson(cell), () => cellBlocks(matrix, mode, cell));
  if (results.cells.length > 1)
    tell(`This is the newest of ${results.cells.length} stored versions. --on picks another.`);
  for (const problem of problems) tell(`probe: ${problem}`);
  return problems.length > 0 ? exit.error : exit.ok;
};

export default show;
