import test from 'ava';
import stringWidth from 'string-width';
import { answer, guard, remedy, routes, shown } from './answers.js';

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
