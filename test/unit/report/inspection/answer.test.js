import test from 'ava';
import stringWidth from 'string-width';
import { compareInspections } from '#src/inspect/compare.js';
import { inspectionBlocks } from '#src/report/inspection/answer.js';
import { renderMarkdown } from '#src/report/render/markdown.js';
import { finding, item, result, shown } from '../../../helpers/inspect/inspection-results.js';
import { at } from './accepted.js';

test('300 skills and 25 tools fit a screen of 80 columns, findings first', (t) => {
  const items = [
    ...Array.from({ length: 300 }, (_, n) => item(`${n === 299 ? '日本語'.repeat(9) : 's'}${n}`, { bytes: n + 1 })),
    ...Array.from({ length: 25 }, (_, n) => item(`T${n}`, { kind: 'tool', file: null, bytes: 5000 })),
  ];
  const text = shown(result({ items, findings: [finding()], trustedOnly: ['A rule.'], notChecked: ['Hooks.'] }));
  const lines = text.split('\n');
  t.true(lines.length < 60 && lines.every((line) => stringWidth(line) <= 80), text);
  t.regex(
    text,
    /error: a\.md:3 \(not-loaded\)\n {2}It is lost\.\n {2}Evidence: Not listed\.\n {2}Fix: Move it\.\n {2}Subject: a\n.*What the session gets/s,
  );
  t.regex(text, /300 skills offered: s0, .*\+292\n {2}Built in: 25 tools offered/);
  t.regex(text, /bytes ~tokens\n +tools +400 +100 █{16}\n +system +100 +25 █{4}\n/);
  t.regex(text, /290 more +42,195 +10,658\n.*trusted checkout\n {2}A rule\.\n\nNot checked\n {2}Hooks\./s);
});

test('the headline says what was not looked at', (t) => {
  const headline = (notRun, others) => shown(result({ gaps: { notRun, others } })).split('\n')[1];
  t.is(headline({}, 0), 'No findings.');
  t.is(headline({ hook: 6 }, 0), 'No findings; 6 hooks not run.');
  t.is(headline({}, 1), 'No findings; 1 thing not checked.');
  t.is(
    headline({ hook: 1, 'MCP server': 2 }, 2),
    'No findings; 1 hook and 2 MCP servers not run; 2 other things not checked.',
  );
});

test("a user's text stays text", (t) => {
  const text = '<img src=x> [a](b) \x1b[2J';
  const results = [result({ findings: [finding({ message: text, file: text })], notChecked: [text] })];
  t.false(shown(result({ ...results[0], items: [item(text)] })).includes('\x1b'));
  t.notRegex(renderMarkdown(inspectionBlocks(text, results)), /<img|\[a\]/);
});

test('the headline counts what a branch loosens', (t) => {
  const change = (effect) => ({ ...at, kind: 'rule', name: 'Read', from: 'deny', to: null, effect });
  const policy = ['loosens', 'loosens', 'unknown', 'tightens'].map(change);
  const base = { ...compareInspections(result(), result()), ref: 'main', knownFindings: 0, policy };
  t.regex(shown(result({ base })), /\nNo new findings; 2 loosenings and 1 change to review since main\.\n/);
});
