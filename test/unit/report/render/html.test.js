import test from 'ava';
import { renderHtml } from '#src/report/render/html.js';
import { controls, trap } from '../grids.js';

test('text stays text in HTML, which loads nothing', (t) => {
  const html = renderHtml([trap]);
  t.notRegex(html, /<img|<script|<link/);
  t.notRegex(html, controls);
  t.true(html.includes('<strong>Bold</strong>') && html.includes('&lt;img src=x'));
});
