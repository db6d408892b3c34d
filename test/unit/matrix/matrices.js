import test from 'ava';
import { loadMatrices } from '#src/matrix/load.js';
import { matrixOf } from '../../helpers/cells.js';

export const loadMatrix = (file) => loadMatrices(file)[0];

/** A matrix whose one row has these keys, which start at line 3, column 5. */
export const rowWith = (keys) => `rows:\n  a:\n    ${keys}`;

export const refusesAt = test.macro({
  exec(t, source, place, text) {
    const { message } = t.throws(() => matrixOf(source), { name: 'UsageError' });
    t.true(message.startsWith(`m.yaml:${place}`) && message.includes(text), message);
  },
  title: (title, _source, _place, text) => title ?? `refuses with: ${text}`,
});
