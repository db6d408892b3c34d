import test from 'ava';
import MarkdownIt from 'markdown-it';
import stringWidth from 'string-width';
import { changeBlocks } from '#src/report/changes/list.js';
import { renderHtml } from '#src/report/render/html.js';
import { renderJunit } from '#src/report/render/junit.js';
import { renderMarkdown, renderMarkdownWithin } from '#src/report/render/markdown.js';
import { renderTerminal } from '#src/report/render/terminal.js';
import { buildGrid } from '#src/report/results/grid.js';
import { reportBlocks, runBlocks } from '#src/report/results/report.js';
import { cellOf, matrixOf } from '../../../helpers/cells.js';

function gridOf(source, cells) {
  const matrix = matrixOf(source);
  return buildGrid(matrix, { mode: 'scripted', complete: true, cells: cells.map((cell) => cellOf(cell, matrix)) });
}
const terminal = (blocks, width = 200) => renderTerminal(blocks, { width, colour: false });
const markdown = (grid) => renderMarkdown(reportBlocks([grid]));

const variable = 'CLAUDE_CODE_DISABLE_BUNDLED_SKILLS';
const facts = {
  'skills.offered': ['plug:日本語のスキル', 'fewer-permission-prompts'],
  'skills.registered': ['doctor'],
  'log.bundled': 5,
};
const sample = gridOf(
  {
    watch: ['skills.offered'],
    defaults: { tools: ['Skill'], flags: { restricted: true }, expect: { 'log.bundled': { min: 1 } } },
    rows: { a: { env: { [variable]: 1 } }, b: { extends: 'a' }, c: { flags: { restricted: false } } },
  },
  [
    ...['a', 'b', 'c'].map((row) => ({ row, facts })),
    ...['a', 'b'].map((row) => ({ row, version: '2.1.304', facts: { ...facts, 'log.bundled': 4 } })),
    { row: 'c', version: '2.1.304', facts },
  ],
);

for (const width of [44, 60, 80, 100, 140]) {
  test(`the table fits ${width} columns and cuts no word`, (t) => {
    const text = terminal(runBlocks([sample]), width);
    t.deepEqual(
      text.split('\n').filter((line) => stringWidth(line) > width),
      [],
    );
    for (const word of [`${variable}=1`, '日本語のスキル', 'fewer-permission-prompts'])
      t.true(text.includes(word), word);
  });
}

test('a long table is one table', (t) => {
  const rows = Array.from({ length: 60 }, (_, index) => [[{ text: `row-${index}` }]]);
  const text = terminal([{ kind: 'table', head: ['Run'], rows }]);
  t.regex(text, /^┌─+┐\n(│.*│\n├─+┤\n){60}│ row-59 │\n└─+┘\n$/);
});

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

test('changes: lists by name, prose as a diff, and the model called out', (t) => {
  const change = (fact, before, after) => ({ row: 'a', from: '1', to: '2', fact, before, after });
  const text = terminal(
    changeBlocks(
      [
        change('agents', ['x', 'y'], ['y', 'z']),
        change('request.system', 'one\ntwo', 'one\nthree'),
        change('model', 'old', 'new'),
      ],
      { matrix: matrixOf('rows: {a: }'), rowCount: 1 },
    ),
  );
  t.regex(text, /agents +│ \+z, -x /);
  t.regex(text, / one\n +-two\n +\+three/);
  t.regex(text, /The model changed on 2: old → new/);
});

const hostile = '<img src=x onerror=alert(1)>|`a`**b**[c](http://d)\n# e\n```\n]]>&amp;\x1b[2J\x00"@f';
const trap = gridOf(
  {
    title: hostile,
    watch: ['skills.offered'],
    about: '**Bold** <script>x</script> `<b>` ![i](http://d/i.png)',
    rows: { [hostile]: { note: hostile, env: { A: hostile } } },
  },
  [
    {
      row: hostile,
      status: 'failed',
      facts: { 'skills.offered': [hostile] },
      failures: [{ fact: `markers.${hostile}`, expected: hostile, actual: hostile }],
      warnings: [{ code: 'harness-warning', message: hostile }],
      logLines: [hostile, '```'],
      command: [hostile],
    },
  ],
);
const controls = /(?![\n\t])\p{Cc}/u;

test('text stays text in the terminal', (t) => {
  t.notRegex(terminal(runBlocks([trap])), controls);
});

test('text stays text in Markdown, and about stays Markdown', (t) => {
  const html = new MarkdownIt({ html: true }).render(markdown(trap));
  t.notRegex(html, /<img src=x|<script|<a |<strong>b|<code>a|<h1>e|&quot;@f.*<table/);
  t.is(html.match(/<td>/g).length, 4);
  t.is(html.match(/<pre>/g).length, 2);
  t.regex(html, /<strong>Bold<\/strong> &lt;script&gt;.*<code>&lt;b&gt;<\/code>/);
});

test('text stays text in HTML, which loads nothing', (t) => {
  const html = renderHtml([trap]);
  t.notRegex(html, /<img|<script|<link/);
  t.notRegex(html, controls);
  t.true(html.includes('<strong>Bold</strong>') && html.includes('&lt;img src=x'));
});

test('text stays text in JUnit', (t) => {
  const xml = renderJunit([trap]);
  t.notRegex(xml, controls);
  t.deepEqual(xml.match(/<\w[\w-]*/g), ['<testsuites', '<testsuite', '<testcase', '<failure', '<system-out']);
  t.notRegex(xml, /&(?!(amp|lt|gt|quot|#39);)|\]\]>/);
});

test('JUnit counts errors, and a cell with no result is no pass', (t) => {
  const xml = renderJunit([gridOf('rows: {a: , b: , c: }', [{}, { row: 'b', status: 'error', error: 'No.' }])]);
  t.regex(xml, /<testsuites name="m" tests="3" failures="0" errors="1" skipped="1">/);
});

test('JUnit gives a suite its time, and a classname one dot', (t) => {
  const xml = renderJunit([gridOf('rows: {a: , b: }', [{ durationMs: 100 }, { row: 'b', durationMs: 200 }])]);
  t.regex(xml, /<testsuite name="m on claude-code 2\.1\.303 \(scripted\)" [^>]* time="0\.3">/);
  t.regex(xml, /classname="m\.claude-code 2_1_303 \(scripted\)" time="0\.1"/);
});

test('what GitHub would rewrite is code, and copies exactly', (t) => {
  const words = ['#64', 'owner/repo#1', 'GH-64', ':memo:', ':+1:', '@anthropic-ai/claude-code@2.1.303', '@a_b'];
  for (const word of [...words, 'https://github.com/a/b/issues/1']) {
    for (const [before, after] of [
      ['', ''],
      ['see (', ').'],
      ['`', '`'],
      ['\\', '|x'],
      ['*', '.'],
    ]) {
      const text = before + word + after;
      const blocks = [
        { kind: 'heading', level: 1, text },
        { kind: 'text', text },
        { kind: 'list', items: [{ text }] },
        { kind: 'table', head: [text], rows: [[[{ text, tone: 'bad' }]]] },
      ];
      const html = new MarkdownIt({ html: true }).render(renderMarkdown(blocks));
      t.is(html.split(`>${before}<code>${word}</code>${after}<`).length - 1, 5, html);
    }
  }
  const ordinary = 'mosaic-skills:probe-alpha: PreToolUse:Bash at 12:30:45, plug@market, me@example.com, C# HIGH-1';
  t.is(renderMarkdown([{ kind: 'text', text: ordinary }]), `${ordinary}\n`);
  t.is(renderMarkdown([{ kind: 'text', text: 'row #64: no' }]), 'row `#64`: no\n');
});

test('a title or note of several lines reads as prose', (t) => {
  const grid = gridOf({ title: 'Two\nlines\n', rows: { a: { note: 'First.\r\n\r\n  Second.\n' } } }, [{}]);
  for (const text of [terminal(runBlocks([grid])), markdown(grid), renderHtml([grid])]) {
    t.regex(text, /Two lines[\n<]/);
    t.regex(text, /a: First\. Second\.[\n<]/);
  }
});

test('Markdown within a limit ends on a whole row and says so', (t) => {
  const texts = ['日本語', 'second', 'third'];
  const blocks = [
    { kind: 'table', head: ['Run'], rows: texts.map((text) => [[{ text }]]) },
    { kind: 'code', lines: texts },
    { kind: 'list', items: texts.map((text) => ({ text })) },
  ];
  const whole = renderMarkdown(blocks);
  const within = (bytes) => renderMarkdownWithin(blocks, bytes, { kind: 'text', text: 'Cut.' });
  t.deepEqual(within(Buffer.byteLength(whole)), { text: whole, isCut: false });
  t.deepEqual(within(4), { text: '', isCut: true });
  t.is(within(40).text, '| Run |\n| --- |\n| 日本語 |\n\nCut.\n');
  for (let bytes = 5; bytes < Buffer.byteLength(whole); bytes++) {
    const { text } = within(bytes);
    t.true(Buffer.byteLength(text) <= bytes);
    t.regex(new MarkdownIt().render(text), /<p>Cut\.<\/p>\n$/);
    t.deepEqual(
      text.split('\n').filter((line) => !whole.split('\n').includes(line)),
      ['Cut.'],
    );
  }
});
