import test from 'ava';
import MarkdownIt from 'markdown-it';
import { renderMarkdown, renderMarkdownWithin } from '#src/report/render/markdown.js';
import { markdown, trap } from '../grids.js';

test('text stays text in Markdown, and about stays Markdown', (t) => {
  const html = new MarkdownIt({ html: true }).render(markdown(trap));
  t.notRegex(html, /<img src=x|<script|<a |<strong>b|<code>a|<h1>e|&quot;@f.*<table/);
  t.is(html.match(/<td>/g).length, 4);
  t.is(html.match(/<pre>/g).length, 2);
  t.regex(html, /<strong>Bold<\/strong> &lt;script&gt;.*<code>&lt;b&gt;<\/code>/);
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
