import { earlierRows } from '../core/row.js';
import type { CellFiles, SessionSetup } from '../harness/harness.js';
import { isMap, type JsonObject, mapValues, merge } from '../support/json.js';
import { type Played, type PreparedCell, playSession } from './play.js';

/** Runs a row's earlier sessions in turn. What each lays over the row's settings is taken back when it ends. */
export async function playEarlier(rowSetup: SessionSetup, cell: PreparedCell): Promise<Played[]> {
  const { launch, drivers } = cell.context.harness;
  // The cell is configured already, so only each session's variables are wanted of `configure`.
  const noFiles: CellFiles = { root: cell.sandbox.root, read: () => undefined, write() {}, replace() {} };
  const played: Played[] = [];
  for (const [index, row] of earlierRows(rowSetup.row).entries()) {
    const setup = { ...rowSetup, row };
    const env = { ...cell.sandbox.env, ...launch.configure({ ...setup, files: noFiles }), ...row.env };
    const own = rowSetup.row.earlier?.[index]?.settings ?? {};
    const changeSettings = Object.keys(own).length > 0 ? drivers.continuation?.changeSettings : undefined;
    let undo: JsonObject = {};
    changeSettings?.(setup, (settings) => {
      undo = undoOf(own, settings);
      return merge(settings, own);
    });
    played.push(await playSession(setup, env, cell, played));
    changeSettings?.(setup, (settings) => merge(settings, undo));
  }
  return played;
}

/** Returns what to merge in so that each key of `over` has its value in `base` again. */
const undoOf = (over: JsonObject, base: JsonObject): JsonObject =>
  mapValues(over, (value, key) => {
    const old = base[key] ?? null;
    return isMap(value) && isMap(old) ? undoOf(value, old) : old;
  });
