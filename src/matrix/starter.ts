import fs from 'node:fs';
import path from 'node:path';
import { Document, isScalar, visit } from 'yaml';
import { inspectorOf } from '../harness/inspectors.js';
import { harnesses } from '../harness/registry.js';
import type { Starter } from '../harness/starter.js';
import type { Subject } from '../harness/subject.js';
import { UsageError } from '../support/errors.js';
import { packagePath, resolvePath, statOf } from '../support/files.js';
import { filterMap, type JsonObject, unique } from '../support/json.js';

export const schemaFile = 'matrix.schema.json';

interface StarterFile {
  text: string;
  cautions: string[];
}

export const shippedStarter = (): StarterFile => ({
  text: fs.readFileSync(packagePath('matrix.yaml'), 'utf8'),
  cautions: [],
});

/** Whether a folder has the configuration of any harness. */
export const isConfigured = (folder: string): boolean =>
  harnesses.some(({ config }) => config.ancestorFiles.some((name) => statOf(path.join(folder, name))));

/** Writes the text of a matrix that pins a repository, a plugin or a marketplace. Its paths start at `destination`. */
export function pinningMatrix(destination: string, written: string, checkout: () => Subject): StarterFile {
  const folder = resolvePath(written);
  if (!statOf(folder)?.isDirectory())
    throw new UsageError(`${written} is not a folder. Name a repository, a plugin or a marketplace.`);
  // A bare ~ at the start would mean the home.
  const location = path.relative(destination, folder).replace(/^~/, './~') || '.';
  let subject: Subject | undefined;
  const job = { folder, location, checkout: () => (subject ??= checkout()) };
  const pinned = harnesses.filter((harness) => inspectorOf(harness).starter(job));
  const starters = harnesses.flatMap((harness) => {
    const starter = inspectorOf(harness).starter({ ...job, isAmongOthers: pinned.some((other) => other !== harness) });
    return starter ? { harness: harness.name, ...starter } : [];
  });
  const [first, second] = starters;
  if (!first)
    throw new UsageError(
      `${written} is not a plugin or a marketplace, and has no skills, hooks or deny rules to pin. Plain "probe init" writes an example.`,
    );
  const matrix = second ? combine(starters, `The configuration of ${path.basename(folder)}`) : first;
  return { text: toYaml(matrix), cautions: matrix.cautions };
}

/** Joins the rows that share an id, with each harness's keys under `for`. A harness that has no such row skips it. */
function combine(starters: (Starter & { harness: string })[], title: string): Starter & { harness: string[] } {
  const ids = unique(starters.flatMap(({ rows }) => Object.keys(rows)));
  const rowOf = (id: string): JsonObject => {
    const own = starters.map(({ rows }) => rows[id]).filter((row) => row !== undefined);
    const isCommon = (key: string) => ['note', 'repo'].includes(key) && own.every((row) => row[key] === own[0]?.[key]);
    const keys = starters.map(({ harness, rows: { [id]: row } }) => [
      harness,
      row ? filterMap(row, (key) => !isCommon(key)) : false,
    ]);
    return { ...filterMap(own[0] ?? {}, isCommon), for: Object.fromEntries(keys) };
  };
  return {
    title,
    harness: starters.map(({ harness }) => harness),
    rows: Object.fromEntries(ids.map((id) => [id, rowOf(id)])),
    cautions: unique(starters.flatMap(({ cautions }) => cautions)),
  };
}

function toYaml({ title, harness, rows, cautions }: Starter & { harness: string | string[] }): string {
  const document = new Document({ title, harness, versions: ['latest'], rows }, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_key, node) {
      node.flow = node.items.every(isScalar) && JSON.stringify(node).length < 80;
    },
  });
  const comments = [
    `yaml-language-server: $schema=${schemaFile}`,
    '`probe run` checks this on the real harness, with no key. `probe nightly` checks each new release.',
    ...cautions,
  ];
  const body = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return `${comments.map((comment) => `# ${comment}\n`).join('')}${body}`;
}
