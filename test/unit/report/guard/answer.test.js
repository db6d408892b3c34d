import test from 'ava';
import { guardJson } from '#src/report/guard/answer.js';
import { answer, guard, markdown, placesIn, remedy, route, routes, sarif, shown } from './answers.js';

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
