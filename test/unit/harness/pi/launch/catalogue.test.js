import test from 'ava';
import { catalogueOf, entryFor, resolveModel } from '#src/harness/pi/launch/catalogue.js';

const catalogue = {
  defaultId: 'big',
  models: {
    big: { id: 'big', name: 'Big', reasoning: true, baseUrl: 'https://api.example' },
    small: { id: 'small', reasoning: false, compat: { supportsStrictTools: true, supportsMidConvoEffort: true } },
  },
};

test("a model gets its own entry, or else the default model's, and never its address", (t) => {
  t.deepEqual(entryFor('small', catalogue), { id: 'small', reasoning: false, compat: { supportsStrictTools: true } });
  t.deepEqual(entryFor('new', catalogue), { id: 'new', name: 'new', reasoning: true });
});

test("a local executable's model can think and see", (t) => {
  t.like(entryFor('any', catalogueOf(undefined)), { id: 'any', reasoning: true, input: ['text', 'image'] });
});

test('a short name is the latest model that has no date, and any other id stays', (t) => {
  const ids = ['claude-sonnet-4-6', 'claude-sonnet-5', 'claude-sonnet-5-20270101', 'claude-opus-5'];
  const models = Object.fromEntries(ids.map((id) => [id, { id }]));
  t.deepEqual(
    ['sonnet', 'Opus:high', 'claude-sonnet-4-6', 'my-model'].map((name) => resolveModel(name, { models })),
    ['claude-sonnet-5', 'claude-opus-5', 'claude-sonnet-4-6', 'my-model'],
  );
});
