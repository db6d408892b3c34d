import { type Cell, type Mode, warningsOf } from '../core/cell.js';
import type { Warning } from '../core/codes.js';
import type { Row } from '../core/row.js';
import { holds, isConditions } from '../facts/matchers.js';
import { expectationsOf } from '../matrix/rows/expectations.js';
import { toList } from '../support/json.js';

/** Lists a cell's warnings whose codes the row's expectation of `warnings` doesn't name. */
export function unexpectedWarnings(row: Row, cell: Cell, mode: Mode): Warning[] {
  const { warnings: matcher = [] } = expectationsOf(row, cell.version, mode);
  const { includes = [], only = [], matches } = isConditions(matcher) ? matcher : { includes: matcher };
  const isNamed = (code: string) =>
    holds({ only: [...toList(includes), ...toList(only)] }, [code]) ||
    (matches !== undefined && holds({ matches }, [code]));
  return warningsOf(cell).filter(({ code }) => !isNamed(code));
}
