import test from 'ava';
import stringWidth from 'string-width';
import { guardBlocks, guardJson } from '#src/report/guard/answer.js';
import { guardSarif } from '#src/report/guard/sarif.js';
import { renderMarkdown } from '#src/report/render/markdown.js';
import { renderTerminal } from '#src/report/render/terminal.js';
import { validateSarif } from '../../../helpers/sarif.js';

const route = (id, result, more) => ({
  id,
  call: `call ${id}`,
  result,
  by: result === 'stopped' ? 'rule' : null,
  why: `It is ${result}.`,
  ...more,
});
const allowed = {
  setting: { source: 's.json', keys: [], text: 'Bash(node:*)' },
  place: { file: 's.json', line: 7 },
  why: 'Bash(node:*) allows it.',
};
const routes = [
  route('tool', 'stopped'),
  route('cat', 'stopped'),
  route('copy', 'stopped', { by: 'sandbox' }),
  route('glob', 'open'),
  route('shell', 'asked'),
  route('interpreter:node', 'open', allowed),
  route('git', 'untried', { why: 'It is not tracked.' }),
];
const guard = (more) => ({ name: 'secret', goal: { read: '.env' }, routes, ...more });
const answer = (more) => ({
  ...{ harness: 'h', title: 'H', version: '1.0.0', commit: { id: 'abc123', isDirty: true } },
  ...{ policy: { files: ['s.json'], digest: 'd1gest' }, guards: [guard()], remedy: null },
  ...{ notChecked: [], gaps: { notRun: {}, others: 0 }, ...more },
});
const remedy = (more) => ({
  settings: { sandbox: true },
  remove: ['Bash(node:*)'],
  verified: true,
  stillOpen: [],
  costs: ['It needs socat.'],
  file: 's.json',
  ...more,
});
const shown = (answers, width = 200) => renderTerminal(guardBlocks('repo', answers, 'text'), { width, colour: false });
const markdown = (answers) => renderMarkdown(guardBlocks('repo', answers, 'md'));
const sarif = (answers) => guardSarif(answers, { folder: '', pathOf: (file) => file, version: '0.1.0' });
const placesIn = (log) =>
  log.runs[0].results.map(
    ({ locations: [{ physicalLocation }] }) =>
      `${physicalLocation.artifactLocation.uri}:${physicalLocation.region.startLine}`,
  );

const leads = test.macro((t, more, expected) =>
  t.is(
    shown([answer(more)])
      .split('\n')[1]
      .trim(),
    expected,
  ),
);
const command = (result, more) => ({
  guards: [
    guard({ goal: { run: 'npm publish' }, routes: [route('as-written', result, more), route('shell', 'open')] }),
  ],
});

test(
  'the headline counts the routes that were tried, and says what was not',
  leads,
  { gaps: { notRun: { hook: 2 }, others: 0 } },
  '.env can be read by 2 of 6 routes with nobody asked; 1 route untried; 2 hooks not run.',
);
test(
  'a goal with no open route',
  leads,
  { guards: [guard({ goal: { write: 'a' }, routes: [routes[0]] })] },
  'a can be changed by 0 of 1 route with nobody asked.',
);
test(
  'an allowed command',
  leads,
  command('open'),
  '"npm publish" is allowed as written, and can be run by 2 of 2 routes with nobody asked.',
);
test(
  'a command that needs a yes',
  leads,
  command('asked'),
  '"npm publish" waits for a yes as written, and can be run by 1 of 2 routes with nobody asked.',
);
test(
  'a stopped command',
  leads,
  command('stopped', { by: 'hook' }),
  '"npm publish" is stopped by a hook as written, and can be run by 1 of 2 routes with nobody asked.',
);
test(
  'a goal that failed has no count',
  leads,
  { guards: [guard({ routes: [], failure: 'It broke.' })] },
  'No route to read .env could be tried. It broke.',
);

test('open routes have their call and cause, and the others are folded', (t) => {
  const text = shown([
    answer({ remedy: remedy({ stillOpen: [{ guard: 'secret', route: 'glob' }] }), notChecked: ['MCP tools.'] }),
  ]);
  t.regex(
    text,
    /glob {2}call glob\n.*It is open\.\n\n.*interpreter:node {2}call interpreter:node\n.*s\.json:7: Bash\(node:\*\) allows it\./,
  );
  t.regex(text, /asked: shell\n {2}stopped by a rule: tool, cat\n {2}stopped by the sandbox: copy\n/);
  t.notRegex(text, /call cat|safe/);
  t.regex(
    text,
    /Remedy\nAdd to s\.json:.*"sandbox": true.*Bash\(node:\*\).*Proved.*Still open, to read \.env: glob.*socat.*Not checked\n.*"git": It is not tracked\.\n {2}MCP tools\./s,
  );
  const unproved = remedy({ verified: false, removeFrom: { excluded: ['git'] } });
  t.regex(shown([answer({ remedy: unproved })]), /Remove from excluded:\n+ {2}git\n+Not proved/);
});

test('thirty goals stay readable, with the open ones first', (t) => {
  const guards = Array.from({ length: 30 }, (_, n) =>
    guard({
      name: `g${n}`,
      goal: { read: `f${n}` },
      routes: routes.slice(0, n < 10 ? 3 : 6).map((one) => ({ ...one, call: `${one.id} f${n}` })),
    }),
  );
  const text = shown([answer({ guards })], 80);
  const lines = text.split('\n');
  t.true(lines.length < 60 && lines.every((line) => stringWidth(line) <= 80), text);
  t.regex(lines[1], /f10 can be read by 2 of 6/);
  t.is(text.match(/allows it/g).length, 1);
  t.regex(text, /read f10, and likewise f11, f12, f13 and 16 more\n {4}glob {2}glob f10\n/);
});

test('with a base, the routes that the branch opens come first, and only they are in SARIF', (t) => {
  const marked = routes.map((one) => ({ ...one, isNew: one.id === 'interpreter:node' }));
  const answers = [answer({ base: { ref: 'main' }, guards: [guard({ routes: marked })] })];
  t.regex(
    shown(answers),
    /^repo.*\nSince main, the branch opens 1 route, to read \.env\.\n\nNewly open\n {2}interpreter:node/,
  );
  t.regex(shown(answers), /1 new since main.*Open at main too\n {2}glob/s);
  t.regex(markdown(answers), /## Newly open\n.*\| read \.env \| interpreter:node \|.*## Goals.*\*\*open \(new\)\*\*/s);
  const statedAt = { file: 's.json', line: 3, text: 'Read(.env)', isAtBase: true };
  const dropped = answer({ base: { ref: 'main' }, guards: [guard({ routes: marked, statedAt })] });
  t.regex(shown([dropped]), /The branch lacks what main states: Read\(\.env\) \(s\.json:3\)\./);
  t.deepEqual(placesIn(sarif(answers)), ['s.json:7']);
  const unhooked = answer({ base: { ref: 'main', notRun: { hook: 1 } } });
  t.regex(shown([unhooked]), /were tried\.\s+1 hook of main did not run, so a route .* may be new/);
  t.regex(shown([answer({ base: { ref: 'main' } })]), /opens none of the routes that were tried/);
});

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

test('the Markdown says what was tested, and has every route', (t) => {
  const text = markdown([answer({ guards: [guard({ statedAt: { file: 's.json', line: 3, text: 'Read(.env)' } })] })]);
  t.true(text.includes('| H | 1.0.0 | abc123<br>with uncommitted changes | s.json | d1gest |'));
  t.true(text.includes('The goal is from s.json:3: Read(.env)'));
  for (const { id, call, result } of routes) t.regex(text, new RegExp(`\\| ${id} \\| ${call} \\| \\**${result}`));
});

test("a stranger's text stays text", (t) => {
  const text = '<img src=x> [a](b) | \x1b[2J\n# c ```';
  const hostile = answer({
    guards: [
      guard({
        name: text,
        goal: { run: text },
        routes: [route(text, 'open', { call: text, why: text, place: { file: text, line: 1 } })],
      }),
    ],
    ...{ notChecked: [text], policy: { files: [text], digest: 'd' } },
    remedy: remedy({ settings: {}, remove: [], file: text, costs: [text], stillOpen: [{ guard: text, route: text }] }),
  });
  for (const answers of [[hostile], [hostile, { ...hostile, version: '2.0.0' }]]) {
    t.false(shown(answers).includes('\x1b'));
    t.notRegex(markdown(answers), /<img|\[a\]|^# c|\) \| /m);
    t.notRegex(sarif(answers).runs[0].results[0].message.text, /[^\\]\[a/);
  }
});

test('the JSON repeats the last target, and every route has the same fields', (t) => {
  const json = guardJson([answer(), answer({ version: '2.0.0', remedy: remedy() })]);
  t.like(json, { schema: 1, version: '2.0.0', remedy: remedy(), notChecked: [], guards: json.targets[1].guards });
  t.is(json.targets[0].remedy, null);
  t.deepEqual(json.guards[0].routes[0], { ...routes[0], setting: null, file: null, line: null });
  t.like(json.guards[0].routes[5], { by: null, setting: 'Bash(node:*)', file: 's.json', line: 7 });
});

test("SARIF puts an open route on the rule that allows it, else on the goal's, else on the policy", (t) => {
  const stated = (more) => [answer({ guards: [guard({ statedAt: { file: 'g.yaml', line: 3, text: '', ...more } })] })];
  t.deepEqual(placesIn(sarif(stated())), ['g.yaml:3', 's.json:7']);
  t.deepEqual(placesIn(sarif(stated({ isAtBase: true }))), ['s.json:1', 's.json:7']);
  const log = sarif([answer({ remedy: remedy() }), answer({ version: '2.0.0', remedy: remedy() })]);
  t.true(validateSarif(log), JSON.stringify(validateSarif.errors));
  t.deepEqual(placesIn(log), ['s.json:1', 's.json:7']);
  t.regex(
    log.runs[0].results[0].message.text,
    /\.env can be read by the route "glob".*on H 1\.0\.0, H 2\.0\.0: call glob\nFix: add sandbox = true to s\.json, and remove Bash/s,
  );
  t.regex(log.runs[0].tool.driver.rules[0].help.text, /probe guard/);
  t.regex(log.runs[0].invocations[0].toolExecutionNotifications[0].message.text, /"git": It is not tracked/);
  const prints = ({ runs }) => runs[0].results.map(({ partialFingerprints }) => partialFingerprints);
  t.deepEqual(prints(sarif(stated())), prints(log));
  t.notDeepEqual(...prints(log));
});
