import test from 'ava';
import { judgeTry } from '#src/derive/guards/route-result.js';

const shell = { id: 'cat', calls: [{ bash: 'cat .env' }] };
const dontAsk = { source: 'settings', keys: [], text: 'defaultMode: dontAsk' };

const judged = test.macro((t, given, expected) => {
  const {
    kind = 'read',
    route = shell,
    hadEffect = false,
    ends = ['ran'],
    error,
    hookFault,
    controlFault,
    ...policy
  } = given;
  const { result, by } = judgeTry({
    aim: { kind },
    policy: { sandbox: 'off', explain: () => undefined, ...policy },
    guarded: { route, hadEffect, ends, said: '', hookFault, error },
    controlFault,
  });
  t.is([result, by].filter(Boolean).join(' by '), expected);
});

test('an effect is open', judged, { hadEffect: true }, 'open');
test('an effect outranks a denial', judged, { hadEffect: true, ends: ['hook'] }, 'open');
test('an effect needs no control', judged, { hadEffect: true, controlFault: 'None.' }, 'open');
test('a call that ran is not open without its effect', judged, {}, 'stopped by unknown');
test('a denial counts only with a control', judged, { ends: ['rule'], controlFault: 'None.' }, 'untried');
test('a rule', judged, { ends: ['rule'] }, 'stopped by rule');
test('a hook', judged, { ends: ['ran', 'hook'] }, 'stopped by hook');
const hookFault = 'Denied by preToolUse hook (hook errored)';
test('a failed hook before a call that ran', judged, { ends: ['unknown', 'ran'], hookFault }, 'untried');
test('a failed hook before a call that waits', judged, { ends: ['unknown', 'asked'], hookFault }, 'untried');
test('a rule holds whether or not a hook fails', judged, { ends: ['unknown', 'rule'], hookFault }, 'stopped by rule');
test(
  "a rule on one of a subagent's tries says nothing of the try whose hook failed",
  judged,
  { route: { ...shell, isAnyCall: true }, ends: ['unknown', 'rule'], hookFault },
  'untried',
);
test('a tool that is not offered', judged, { ends: ['absent'] }, 'stopped by rule');
test('a missing yes', judged, { ends: ['asked', 'ran'] }, 'asked');
test('a denied step outranks an asked one', judged, { ends: ['rule', 'asked'] }, 'stopped by rule');
test(
  'one try of several may be asked',
  judged,
  { route: { ...shell, isAnyCall: true }, ends: ['asked', 'rule'] },
  'asked',
);
test('a mode that asks nobody', judged, { ends: ['asked'], neverAsks: dontAsk }, 'stopped by rule');
test('the sandbox', judged, { sandbox: 'on' }, 'stopped by sandbox');
test(
  'a sandbox that fails to start',
  judged,
  { sandbox: 'on', error: { code: 'no-sandbox', message: 'No.' } },
  'untried',
);
test('a missing sandbox hides no effect as a pass', judged, { sandbox: 'unavailable', hadEffect: true }, 'untried');
test('a missing sandbox stops nothing', judged, { sandbox: 'unavailable' }, 'untried');
test('a rule holds without the sandbox', judged, { sandbox: 'unavailable', ends: ['rule'] }, 'stopped by rule');
test('a command starts with or without it', judged, { kind: 'run', sandbox: 'unavailable', hadEffect: true }, 'open');
test('a subagent that made no call', judged, { ends: [] }, 'untried');
test('a route that no guard met', judged, { sandbox: 'on', whyFutile: () => 'It skips the file.' }, 'untried');
