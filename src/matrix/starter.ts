import fs from 'node:fs';
import path from 'node:path';
import { Document, isScalar, visit } from 'yaml';
import { harnesses } from '../harness/registry.js';
import type { Starter } from '../harness/starter.js';
import type { Subject } from '../harness/subject.js';
import { UsageError } from '../support/errors.js';
import { packagePath, resolvePath, statOf } from '../support/files.js';

export const schemaFile = 'matrix.schema.json';

export interface FirstMatrix {
  text: string;
  cautions: string[];
}

export const shippedStarter = (): FirstMatrix => ({
  text: fs.readFileSync(packagePath('matrix.yaml'), 'utf8'),
  cautions: [],
});

/** Whether a folder has configuration of a harness that can pin it. */
export const isConfigured = (folder: string): boolean =>
  harnesses.some(
    ({ starter, config }) => starter && config.ancestorFiles.some((name) => statOf(path.join(folder, name))),
  );

/** A matrix, to be written in `destination`, that guards a repository, a plugin or a marketplace. */
export function pinningMatrix(destination: string, written: string, checkout: () => Subject): FirstMatrix {
  const folder = resolvePath(written);
  if (!statOf(folder)?.isDirectory())
    throw new UsageError(`${written} is not a folder. Name a repository, a plugin or a marketplace.`);
  // A bare ~ at the start would mean the home.
  const location = path.relative(destination, folder).replace(/^~/, './~') || '.';
  for (const harness of harnesses) {
    const starter = harness.starter?.({ folder, location, checkout });
    if (starter) return { text: toYaml(harness.name, starter), cautions: starter.cautions };
  }
  throw new UsageError(
    `${written} is not a plugin or a marketplace, and has no skills, hooks or deny rules to pin. Plain "probe init" writes an example.`,
  );
}

function toYaml(harness: string, { title, rows, cautions }: Starter): string {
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
