import test from 'ava';
import { answer, remedy, shown } from './answers.js';

test('each list that loses entries is named once', (t) => {
  const text = shown([answer({ remedy: remedy({ removeFrom: { excluded: ['git'] } }) })]);
  t.deepEqual(text.match(/Remove from .*/g), ['Remove from the allow rules:', 'Remove from excluded:']);
});
