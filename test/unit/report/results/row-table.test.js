import test from 'ava';
import { runBlocks } from '#src/report/results/report.js';
import { gridOf, markdown, sample, terminal } from '../grids.js';

test('what rows share is said once, equal versions collapse, and differences stand out', (t) => {
  const text = markdown(sample);
  t.regex(text, /Set up, unless a row says otherwise: --restricted\./);
  t.true(
    text.includes(
      '| b | Skill | as a | 2: 日本語のスキル, fewer-permission-prompts | 2.1.303: ✓ 5 bundled loaded<br>**2.1.304: ✓ 4 bundled loaded** |',
    ),
  );
  t.true(
    text.includes(
      '| c | Skill | without --restricted | 2: 日本語のスキル, fewer-permission-prompts | ✓ 5 bundled loaded |',
    ),
  );
  t.true(text.includes('| log.bundled | **5 → 4** | a, b |'));
  t.true(text.includes("doctor, and at least 2 that the harness doesn't name"));
});

test('null is shown as not observed, never as none', (t) => {
  const grid = gridOf('rows: {a: {expect: {skills.offered: []}}}', [
    {
      status: 'failed',
      facts: { 'skills.offered': null },
      failures: [{ fact: 'skills.offered', expected: [], actual: null }],
    },
  ]);
  t.regex(terminal(runBlocks([grid])), /│ not observed +│ ✗ failed.*expected \[\]; actual not observed/s);
});
