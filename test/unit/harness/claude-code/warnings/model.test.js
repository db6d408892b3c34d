import test from 'ava';
import { carries, gives, none, project, settings, user } from './helpers.js';

const opus = { [user]: { model: 'opus' } };
test("a file's model is overridden", gives, { files: opus }, [
  'model-overridden',
  settings,
  'model',
  /opus.*model: false/,
]);

test('the variable comes before a file', gives, { files: opus, row: { env: { ANTHROPIC_MODEL: 'sonnet' } } }, [
  'model-overridden',
  none,
  'ANTHROPIC_MODEL',
]);

test('a stronger source names the same model', gives, { files: { ...opus, [project]: { model: 'haiku' } } });
for (const row of [
  { model: false },
  { model: 'sonnet' },
  { flags: { restricted: true } },
  { args: ['--setting-sources=project'] },
]) {
  test(`no model is overridden with ${JSON.stringify(row)}`, gives, { files: opus, row });
}

test(
  "probe's own conclusion carries no words",
  carries,
  { files: opus },
  { code: 'model-overridden', said: undefined },
);
