import Ajv from 'ajv';
import test from 'ava';
import { parse } from 'yaml';
import { findMatrices } from '#src/matrix/find.js';
import { editorSchema } from '#src/matrix/schema/keys.js';
import { read, repo } from '../../../helpers/files.js';

const accepts = new Ajv({ strict: false }).compile(JSON.parse(editorSchema()));

test('matrix.schema.json is what the validator generates (npm run docs)', (t) => {
  t.is(read(repo, 'matrix.schema.json'), editorSchema());
});

test('the schema accepts every shipped matrix', (t) => {
  for (const { file } of findMatrices([`${repo}/probes`, `${repo}/matrix.yaml`]).map(([first]) => first))
    t.true(accepts(parse(read(file), { merge: true })), file);
});

test('the schema rejects an unknown key, fact or matcher', (t) => {
  t.false(accepts({ rows: { a: { setings: {} } } }));
  t.false(accepts({ rows: { a: { expect: { 'skills.ofered': [] } } } }));
  t.false(accepts({ rows: { a: { expect: { agents: { include: 'x' } } } } }));
});

test('the schema requires both keys of an extract', (t) => {
  t.true(accepts({ rows: { a: { extract: { x: { from: 'log', match: 'a' } } } } }));
  t.false(accepts({ rows: { a: { extract: { x: { from: 'log' } } } } }));
});
