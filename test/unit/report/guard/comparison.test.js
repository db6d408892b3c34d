import test from 'ava';
import { guardBlocks, guardJson } from '#src/report/guard/answer.js';
import { guardSarif } from '#src/report/guard/sarif.js';
import { renderTerminal } from '#src/report/render/terminal.js';
import { answer, guard, markdown, route, shown } from './answers.js';

test('several harnesses are columns', (t) => {
  const other = answer({
    harness: 'p',
    title: 'P',
    guards: [guard({ routes: [route('tool', 'open', { call: 'other' })] })],
  });
  const text = shown([answer(), other]);
  t.regex(text, /Goal +│ H 1\.0\.0 +│ P 1\.0\.0.*read \.env +│ 2 of 6 routes open +│ 1 of 1 route open/s);
  t.regex(text, /│ stopped by a rule +│ open/);
  t.regex(
    markdown([answer(), other]),
    /\| tool \| differs \| stopped by a rule<br>Call: call tool<br>.* \| \*\*open\*\*<br>Call: other/,
  );
});

test('goals that fare alike share a row, and a harness that could not run has its column', (t) => {
  const open = ['a', 'b'].map((read) => guard({ goal: { read }, routes: [route('tool', 'open')] }));
  const answers = [answer({ guards: open })];
  const unrun = [{ harness: 'p', title: 'P', version: '2.0.0', error: 'It needs another Node.' }];
  const text = renderTerminal(guardBlocks('repo', answers, 'text', unrun), { width: 120, colour: false });
  t.true(text.includes('2 of 2 goals can be reached with nobody asked, on H; P could not run.'));
  t.regex(text, /read a, b +│ 1 of 1 route open +│ not run/);
  t.true(text.includes('Every route that was tried, to read a, read b.'));
  t.like(guardJson(answers, unrun).comparison.rows[1], {
    goal: { read: 'b' },
    cells: [{ state: 'open', open: 1 }, { state: 'not run' }],
  });
  const origin = { folder: '', pathOf: (file) => file, version: '1' };
  t.false(guardSarif(answers, origin, unrun).runs[0].invocations[0].executionSuccessful);
});
