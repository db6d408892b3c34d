import test from 'ava';
import stringWidth from 'string-width';
import { compareInspections } from '#src/inspect/compare.js';
import { inspectionBlocks, inspectionJson } from '#src/report/inspection/answer.js';
import { inspectionSarif } from '#src/report/inspection/sarif.js';
import { renderMarkdown } from '#src/report/render/markdown.js';
import { finding, item, result, shown } from '../../../helpers/inspection-results.js';
import { validateSarif } from '../../../helpers/sarif.js';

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

test('a difference pairs items, and knows a finding whose line moved', (t) => {
  const hook = (state) => item('h', { kind: 'hook', state, bytes: 0 });
  const before = result({
    items: [item('same'), item('gone'), item('grown'), item('off'), hook('ignored'), hook('offered')],
    findings: [finding(), finding({ subject: 'mended' })],
  });
  const after = result({
    version: '2.0.0',
    items: [
      item('same'),
      item('new'),
      item('grown', { bytes: 30 }),
      item('off', { state: 'ignored' }),
      hook('offered'),
    ],
    findings: [finding({ line: 9 }), finding({ subject: 'b' })],
    context: { system: 100, tools: 350 },
  });
  const difference = compareInspections(before, after);
  t.deepEqual(difference.newFindings, [finding({ subject: 'b' })]);
  const results = [before, { ...after, upgrade: { from: '1.0.0', ...difference } }];
  t.deepEqual(/Changes from 1\.0\.0 to 2\.0\.0\n {2}(.*?)\n\n/s.exec(shown(...results))[1].split('\n  '), [
    'Added skill new: offered, 10 bytes',
    'Removed skill gone: was offered, 10 bytes',
    'Removed hook h: was ignored',
    'Changed skill off: offered → ignored',
    'Resized skill grown: 10 → 30 bytes (+20)',
    'Context, tools: 400 → 350 bytes (-50)',
    'No longer found in a.md: not-loaded',
  ]);
  t.like(inspectionJson(results), {
    version: '2.0.0',
    findings: after.findings,
    targets: [{ version: '1.0.0' }, { upgrade: difference }],
  });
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

test('an ignored item is shown with its reason', (t) => {
  const items = [
    item('a', { state: 'ignored', reason: 'It is empty.' }),
    item('b', { state: 'ignored', reason: 'It is late.' }),
  ];
  t.regex(shown(result({ items })), /1 skill ignored: a\. It is empty\.\n +1 skill ignored: b\. It is late\./);
});

test("a user's text stays text", (t) => {
  const text = '<img src=x> [a](b) \x1b[2J';
  const results = [result({ findings: [finding({ message: text, file: text })], notChecked: [text] })];
  t.false(shown(result({ ...results[0], items: [item(text)] })).includes('\x1b'));
  t.notRegex(renderMarkdown(inspectionBlocks(text, results)), /<img|\[a\]/);
});

test('SARIF passes its schema, with one result for a finding and paths from the top of the repository', (t) => {
  const findings = [finding({ file: 'my é/#1.md', message: '[a](1) {0}' })];
  const targets = [result({ findings, notChecked: ['Hooks.'] }), result({ findings, version: '2.0.0' })];
  const log = inspectionSarif(targets, { folder: 'apps/web', pathOf: (file) => `apps/web/${file}`, version: '0.1.0' });
  t.true(validateSarif(log), JSON.stringify(validateSarif.errors));
  t.true(validateSarif(inspectionSarif([result()], { folder: '', version: '0.1.0' })));
  t.like(log.runs[0].tool.driver.rules[0], { id: 'not-loaded', defaultConfiguration: { level: 'error' } });
  for (const key of ['shortDescription', 'fullDescription', 'help'])
    t.regex(log.runs[0].tool.driver.rules[0][key].text, /not loaded/);
  t.false(validateSarif({ ...log, runs: [{}] }));
  const [only, ...others] = log.runs[0].results;
  t.deepEqual(others, []);
  t.is(only.locations[0].physicalLocation.artifactLocation.uri, 'apps/web/my%20%C3%A9/%231.md');
  t.is(only.message.text, '\\[a\\](1) {{0}}\nEvidence, on H 1.0.0, H 2.0.0: Not listed.\nFix: Move it.');
});
