import fs from 'node:fs';
import { type Subject, spell } from '../../harness/subject.js';
import type { Checkout } from '../../inspect/checkout/checkout.js';
import { openCheckout } from '../../inspect/checkout/open.js';
import { isConfigured, pinningMatrix, schemaFile, shippedStarter } from '../../matrix/starter.js';
import { paragraph } from '../../report/render/blocks.js';
import { codeOf, UsageError } from '../../support/errors.js';
import { packagePath } from '../../support/files.js';
import { type Action, exit } from '../execute.js';
import { printAnswer } from '../output.js';

const action: Action = async ([dir], options) => {
  const here = process.cwd();
  const { text, cautions } =
    dir === undefined ? shippedStarter() : pinningMatrix(here, dir, () => asRepo(openCheckout(dir, {})));
  if (!createFile('matrix.yaml', text)) {
    throw new UsageError('matrix.yaml exists already, and init overwrites nothing. Move it, or use another folder.');
  }
  const written = [
    'matrix.yaml',
    ...(createFile(schemaFile, fs.readFileSync(packagePath(schemaFile), 'utf8')) ? [schemaFile] : []),
  ];
  const hint = 'It is an example. To guard the configuration in this folder instead, remove it and run: probe init .';
  printAnswer(options, { written, ...(cautions.length > 0 && { cautions }) }, () => [
    ...cautions.map((caution) => paragraph(caution, 'warn')),
    paragraph(`Wrote ${written.join(' and, for your editor, ')}. Next: probe run`),
    ...(dir === undefined && isConfigured(here) ? [paragraph(hint)] : []),
  ]);
  return exit.ok;
};

/** Narrows a checkout to what the row key `repo` gives a session: the folder alone, without what git ignores. */
function asRepo({ subject, entries }: Checkout): Subject {
  const ignored = new Set(entries.flatMap(({ path, isIgnored }) => (isIgnored ? spell(subject, path) : [])));
  const files = subject.files.filter(
    (file) => !file.startsWith('../') && (!ignored.has(file) || /\.local\.\w+$/.test(file)),
  );
  return { ...subject, start: '', files };
}

/** Returns false if the file exists. */
function createFile(file: string, text: string): boolean {
  try {
    fs.writeFileSync(file, text, { flag: 'wx' });
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}

export default action;
