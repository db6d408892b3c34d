import { judge } from '../../derive/judge.js';
import { findMatrix, selectRow } from '../../matrix/find.js';
import { cellBlocks } from '../../report/results/cell.js';
import { cellJson } from '../../report/results/json.js';
import { openSet } from '../../store/open.js';
import { openGuards } from '../../store/open-cell.js';
import { type Action, exitAfter } from '../execute.js';
import { printAnswer, tell } from '../output.js';

const action: Action = async ([name, id], options) => {
  const set = findMatrix(name);
  const mode = options.live ? 'live' : 'scripted';
  const [first, ...others] = set.map((matrix) => ({ ...matrix, rows: [selectRow(matrix, id)] })) as typeof set;
  const opened = openSet([first, ...others], { results: options.results, mode, on: options.on, withProse: true });
  // The warnings about a check depend on the other rows too, such as a control.
  const newest = opened.flatMap(({ matrix: { harness }, results }) => {
    const matrix = set.find((whole) => whole.harness === harness) ?? set[0];
    const row = selectRow(matrix, id);
    return results.cells.slice(-1).map((cell) => ({ matrix, row, cell: judge(matrix, row, cell, mode) }));
  });
  const documents = newest.map(({ cell }) => cellJson(cell));
  printAnswer(options, opened.length > 1 ? documents : documents[0], () =>
    newest.flatMap(({ matrix, row, cell }) => cellBlocks(matrix, mode, cell, openGuards(matrix, row, cell))),
  );
  for (const { matrix, results } of opened)
    if (results.cells.length === 0) tell(`No result of this row is stored for ${matrix.harness.title}.`);
  const most = Math.max(...opened.map(({ results }) => results.cells.length));
  if (most > 1) tell(`This is the newest of ${most} stored versions. --on picks another.`);
  return exitAfter(opened.flatMap((part) => part.problems));
};

export default action;
