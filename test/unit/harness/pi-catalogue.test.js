import test from 'ava';
import { catalogueOf, entryFor } from '#src/harness/pi/catalogue.js';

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
