import test from 'ava';
import { carries, gives, none } from './helpers.js';

const result = (text) => ({ type: 'result', subtype: 'success', result: text });
test(
  'commands that are unknown or fail, and a path',
  gives,
  {
    row: { prompt: ['/no', '/nosuch', '/boom', '/usr/bin is a folder'] },
    events: [
      result('done'),
      result('Unknown command: /nosuch'),
      {
        type: 'user',
        message: { role: 'user', content: '<local-command-stderr>Error: Shell command failed</local-command-stderr>' },
      },
      result(''),
    ],
  },
  ['command-failed', none, '/nosuch'],
  ['command-failed', none, '/boom', /failed: Shell command failed/],
);

test(
  'an unknown command carries the nearest name',
  carries,
  { row: { prompt: '/simplfy' }, events: [result('Unknown command: /simplfy. Did you mean /simplify?')] },
  { code: 'command-failed', said: 'Unknown command: /simplfy. Did you mean /simplify?', suggestion: '/simplify' },
);
