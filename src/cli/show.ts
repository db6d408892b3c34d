import { findMatrix, selectRow } from '../matrix/find.js';
import { cellBlocks } from '../report/cell.js';
import { cellJson } from '../report/json.js';
import { openSet } from '../store/open.js';
import { type Action, exit } from './execute.js';
import { answer, oneOrAll, tell } from './output.js';

const show: Action = async ([name, id], options) => {
  const set = findMatrix(name);
  const mode = options.live ? 'live' : 'scripted';
  const [first, ...others] = set.map((matrix) => ({ ...matrix, rows: [selectRow(matrix, id)] })) as typeof set;
  const opened = openSet([first, ...others], { results: options.results, mode, on: options.on, withProse: true });
  const newest = opened.flatMap(({ matrix, results }) => results.cells.slice(-1).map((cell) => ({ matrix, cell })));
  answer(options, oneOrAll(newest.map(({ cell }) => cellJson(cell))), () =>
    newest.flatMap(({ matrix, cell }) => cellBlocks(matrix, mode, cell)),
  );
  const most = Math.max(...opened.map(({ results }) => results.cells.length));
  if (most > 1) tell(`This is the newest of ${most} stored versions. --on picks another.`);
  const problems = opened.flatMap((part) => part.problems);
  for (const problem of problems) tell(`probe: ${problem}`);
  return problems.length > 0 ? exit.error : exit.ok;
};

export default show;
