import fs from 'node:fs';
import { schemaFile, starterMatrix } from '../matrix/starter.js';
import { paragraph } from '../report/blocks.js';
import { codeOf, UsageError } from '../support/errors.js';
import { packagePath } from '../support/files.js';
import { type Action, exit } from './execute.js';
import { answer } from './output.js';

const init: Action = async ([plugin], options) => {
  if (!create('matrix.yaml', starterMatrix(process.cwd(), plugin))) {
    throw new UsageError('matrix.yaml exists already, and init overwrites nothing. Move it, or use another folder.');
  }
  const written = [
    'matrix.yaml',
    ...(create(schemaFile, fs.readFileSync(packagePath(schemaFile), 'utf8')) ? [schemaFile] : []),
  ];
  answer(options, { written }, () => [paragraph(`Wrote ${written.join(' and, for your editor, ')}. Next: probe run`)]);
  return exit.ok;
};

function create(file: string, text: string): boolean {
  try {
    fs.writeFileSync(file, text, { flag: 'wx' });
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}

export default init;
