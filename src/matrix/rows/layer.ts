import type { ExpectLayer, Matchers } from '../../core/row.js';
import { isMap, type JsonObject, mapValues } from '../../support/json.js';
import type { GivenKeys, GivenRow } from '../schema/keys.js';
import { describeNumberVersion } from '../schema/values.js';
import type { MatrixDocument, Path } from '../yaml/document.js';
import { type KeyChanges, mergeDeeply } from './resolve.js';

/** The row keys of one place in the file. */
export interface RowLayer {
  path: Path;
  parent?: string;
  /** Set on the layers of a row's ancestors, whose expectations the row doesn't get. */
  isInherited?: true;
  changes: KeyChanges;
  expectations: ExpectLayer;
  /** The keys that `for` gives this harness. `false` skips the row there. */
  overlay?: RowLayer | false;
}

export function toLayer(
  given: GivenRow | null | undefined,
  path: Path,
  document: MatrixDocument,
  harness: string,
): RowLayer {
  const { for: own, ...keys }: GivenRow = given ?? {};
  const layer = keysToLayer(keys, path, document);
  if (own === undefined || own === false) return { ...layer, overlay: own };
  // `null` gives no keys, and turns a skipped row back on.
  const overlay = keysToLayer(own ?? {}, [...path, 'for', harness], document);
  return { ...layer, overlay: refuseExtends(overlay, document) };
}

export function refuseExtends(layer: RowLayer, document: MatrixDocument): RowLayer {
  if (layer.parent !== undefined)
    document.fail([...layer.path, 'extends'], 'only a row under rows can extend another.');
  return layer;
}

/** Sorts a layer's keys into changes and expectations, and folds `skillOverrides` into `settings`. */
function keysToLayer(given: GivenKeys, path: Path, document: MatrixDocument): RowLayer {
  const { settings, skillOverrides, expect = {}, expectOn = {}, expectLive = {}, ...changes } = given;
  const allSettings = skillOverrides === undefined ? settings : withOverrides(settings ?? {}, skillOverrides);
  return {
    path,
    parent: changes.extends?.(),
    changes: { ...changes, settings: allSettings && mergeDeeply(allSettings) },
    expectations: {
      expect: expect && orderConditions(expect, [...path, 'expect'], document),
      expectOn: expectOn && listRanges(expectOn, [...path, 'expectOn'], document),
      expectLive: expectLive && orderConditions(expectLive, [...path, 'expectLive'], document),
    },
  };
}

function withOverrides(settings: JsonObject, overrides: JsonObject | null): JsonObject {
  const own = settings.skillOverrides;
  return { ...settings, skillOverrides: isMap(own) && overrides ? { ...own, ...overrides } : overrides };
}

function listRanges(
  ranges: Record<string, Matchers | null>,
  path: Path,
  document: MatrixDocument,
): [string, Matchers][] {
  return document.inFileOrder(path, ranges).map(([range, matchers]) => {
    const at = [...path, range];
    if (Number.isFinite(Number(range)) && document.hasNumberKey(at))
      document.fail(at, describeNumberVersion(range), 'key');
    return [range, orderConditions(matchers ?? {}, at, document)];
  });
}

/** Puts a matcher's conditions back in the file's order, which reports show. Zod gives them in the schema's. */
const orderConditions = (matchers: Matchers, path: Path, document: MatrixDocument): Matchers =>
  mapValues(matchers, (matcher, fact) =>
    isMap(matcher)
      ? Object.assign(Object.fromEntries(document.inFileOrder([...path, fact], matcher)), matcher)
      : matcher,
  );
