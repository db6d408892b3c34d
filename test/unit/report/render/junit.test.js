import test from 'ava';
import { renderJunit } from '#src/report/render/junit.js';
import { controls, gridOf, trap } from '../grids.js';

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
