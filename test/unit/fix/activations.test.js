import test from 'ava';
import { activations } from '#src/fix/activations.js';

import { finding, outcomeOf, unfixable } from './outcomes.js';

// A folder is the set of the mends that were made, and `resultsOf` stands for its inspections.

test('what a dropped file held comes to life, and what worked before does not', (t) => {
  const policy = [
    { kind: 'allow', name: 'Bash(ls)', grant: 'Bash(ls)', value: 'allow', file: 'f' },
    { kind: 'deny', name: 'Bash(rm)', value: 'deny', file: 'f' },
    { kind: 'mode', name: 'defaultMode', value: 'acceptEdits', file: 'f' },
    { kind: 'allow', name: 'Read', grant: 'Read', value: 'allow', file: 'other' },
  ];
  const items = (state) => [
    { kind: 'hook', name: 'Stop', file: 'f', state },
    { kind: 'server', name: 'db', file: 'f', state },
    { kind: 'hook', name: 'Start', file: 'other', state: 'on demand' },
  ];
  const dropped = unfixable('x', 'error', { code: 'settings-dropped' });
  const before = outcomeOf([], () => ({ findings: [dropped], items: items('ignored') }), policy);
  const after = outcomeOf([], () => ({ items: items('on demand') }), policy);
  const script = { finding: finding('guard.sh', 'error', { code: 'hook-failed', file: 'other' }) };
  t.deepEqual(
    activations(before, after, [script]).map(({ kind, name }) => `${kind} ${name}`),
    ['hook Stop', 'hook guard.sh', 'server db', 'allow Bash(ls)', 'mode acceptEdits'],
  );
});
