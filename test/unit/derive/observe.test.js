import test from 'ava';
import { codesOf, observed, recordingOf, reworded } from '../../helpers/recordings.js';

// This session calls the skills `mine` and `nosuch`, and starts the child KID, which calls `mine`.
const claude = (fields) => recordingOf('claude-code-calls', fields);
// This one reads a.txt, and then a file that is not there.
const pi = (fields) => recordingOf('pi-calls', fields);

test("Claude Code's requests, calls, events and log", (t) => {
  const { facts, error, warnings } = observed(claude(), { markers: ['MINE-BODY', 'KID', '$PROBE_ROOT/home'] });
  t.deepEqual([error, warnings], [null, []]);
  t.like(facts, {
    exit: 0,
    model: 'claude-haiku-5-5',
    reply: 'done',
    'request.system': 'Scrubbed.',
    'skills.description.mine': 'A skill of mine.',
    'markers.MINE-BODY': 1,
    'markers.KID': 0,
    'markers.$PROBE_ROOT/home': 1,
    'calls.code.nosuch': 2,
    'log.sent': 2,
    'log.bundled': 2,
    'instructions.bytes': null,
    'skills.callable': null,
  });
  const lists = {
    'tools.offered': ['Agent', 'Bash', 'Skill'],
    'skills.offered': ['mine', 'plugin-authoring'],
    'skills.described': ['mine'],
    'skills.registered': ['doctor', 'mine', 'plugin-authoring'],
    'calls.ok': ['Agent', 'mine'],
    'calls.refused': ['nosuch'],
    'calls.denied': [],
    'calls.codes': [2],
  };
  for (const [fact, list] of Object.entries(lists)) t.deepEqual(facts[fact], list, fact);
});

test("pi's requests and calls, and what it has no source for", (t) => {
  const { facts, warnings, unsupported } = observed(pi(), {
    markers: ['A-TEXT'],
    extract: { x: { from: 'log', match: 'x' } },
  });
  t.deepEqual(warnings, []);
  t.like(facts, {
    reply: 'done',
    'markers.A-TEXT': 1,
    'calls.result.read': "ENOENT: no such file or directory, access '$PROBE_ROOT/workspace/none.txt'",
  });
  t.deepEqual(
    ['skills.offered', 'calls.ok', 'calls.failed'].map((fact) => facts[fact]),
    [['mine'], ['read'], ['read']],
  );
  for (const fact of ['calls.denied', 'calls.codes', 'log.sent', 'extract.x'])
    t.deepEqual([facts[fact], unsupported.includes(fact)], [null, true], fact);
});

test("no fact depends on the cell's root", (t) => {
  for (const recording of [claude(), pi()])
    t.deepEqual(observed(reworded(recording, '/cell', '/another/root')).facts, observed(recording).facts);
});

test('instructions are delivered only if the requests hold them', (t) => {
  t.like(observed(pi({ instructions: 'Scrubbed.\n' })).facts, {
    'instructions.bytes': 10,
    'instructions.delivered': true,
  });
  t.like(observed(pi({ instructions: 'Lost é' })).facts, { 'instructions.bytes': 7, 'instructions.delivered': false });
});

test('the workspace before and after gives changed files and commits', (t) => {
  const before = { files: { same: '1', edited: '1', gone: '1' }, commits: ['a'] };
  const after = { files: { same: '1', edited: '2', added: '1' }, commits: ['a', 'b'] };
  const { facts } = observed(pi({ workspace: { before, after } }));
  t.deepEqual([facts['files.changed'], facts['git.commits']], [['added', 'edited', 'gone'], 1]);
});

test("a push that can't write the cell's origin is warned of, and one that the origin rejects is not", (t) => {
  const warnsOf = (result) => {
    const recording = pi();
    const { content } = recording.exchanges.at(-1).body.messages.at(-1);
    Object.assign(content[0], { content: result });
    return codesOf(observed(recording));
  };
  const unwritten = 'error: remote unpack failed: unable to create temporary object directory';
  t.deepEqual(warnsOf(`${unwritten}\nTo /cell/origin.git\n ! [remote rejected] main -> side (unpacker error)`), [
    'origin-read-only',
  ]);
  t.deepEqual(warnsOf('To /cell/origin.git\n ! [remote rejected] main -> main (pre-receive hook declined)'), []);
});

test('an extract of a file that was not recorded is not collected, and of one that was missing is empty', (t) => {
  const from = (file) => ({ from: `workspace/${file}`, match: 'n=(\\d)' });
  const files = { '/cell/workspace/there': 'n=2\r\nn=1\r\n', '/cell/workspace/missing': null };
  const { facts } = observed(pi({ files }), { extract: { a: from('there'), b: from('missing'), c: from('unasked') } });
  t.deepEqual([facts['extract.a'], facts['extract.b'], 'extract.c' in facts], [['1', '2'], [], false]);
});

test('a child has its own facts, and one that never started has none', (t) => {
  const script = [{ skill: 'mine' }];
  const cell = observed(claude(), { children: { KID: script, NOBODY: script }, markers: ['KID', 'nosuch'] });
  t.deepEqual(cell.facts['child.KID.calls.ok'], ['mine']);
  t.deepEqual(cell.facts['child.KID.calls.refused'], []);
  t.like(cell.facts, {
    'child.KID.markers.KID': 1,
    'child.KID.markers.nosuch': 0,
    'markers.nosuch': 1,
    'child.NOBODY.calls.ok': null,
    'child.NOBODY.markers.KID': null,
  });
  t.deepEqual(codesOf(cell), ['child-not-started']);
});

test('a sweep tells what is callable, and changes no other fact', (t) => {
  const { facts, pluginIds } = observed(recordingOf('claude-code-sweep'), { sweep: true });
  t.deepEqual([facts['skills.callable'], facts['skills.denied'], facts['calls.ok']], [['mine'], [], []]);
  t.like(pluginIds, { 'cc-plugin-agents-md': 'cc-plugin-agents-md@builtin' });
});

test('a sweep that crashed, or left a call unanswered, is an error', (t) => {
  const { sweep } = recordingOf('claude-code-sweep');
  for (const fault of [{ names: [...sweep.names, 'more'] }, { recording: recordingOf('claude-code-flag') }]) {
    const recording = recordingOf('claude-code-sweep', { sweep: { ...sweep, ...fault } });
    t.is(observed(recording, { sweep: true }).errorCode, 'sweep-failed');
  }
});

const fails = test.macro({
  exec(t, recording, errorCode, fault = 'session') {
    const cell = observed(recording);
    t.like(cell, { errorCode, fault });
    t.deepEqual(cell.facts, { exit: recording.ended.exitCode });
  },
  title: (title, { target }, code) => `${target.harness}: ${title} is ${code}`,
});
const lastRequest = (recording, fields) => ({
  ...recording,
  exchanges: recording.exchanges.with(-1, { ...recording.exchanges.at(-1), ...fields }),
});

for (const [name, session] of [
  ['claude-code', claude],
  ['pi', pi],
]) {
  test('an unknown flag', fails, recordingOf(`${name}-flag`), 'flag-rejected');
  test(
    'a timeout',
    fails,
    session({ ended: { exitCode: null, cutShort: 'timed out after 5 s', timedOut: true } }),
    'cut-short',
  );
  test('an exit with 1', fails, session({ ended: { exitCode: 1 } }), 'crashed');
  test('no output', fails, session({ ended: { stdout: '' } }), 'crashed');
  test('no request', fails, session({ exchanges: [] }), 'no-main-request');
  test('a bad last request', fails, lastRequest(session(), { fault: '400' }), 'api-error');
  test('an outage', fails, lastRequest(session(), { fault: '529', isOutage: true }), 'api-error', 'environment');
}
test(
  'an error under the subtype success',
  fails,
  reworded(claude(), '"is_error":false', '"is_error":true'),
  'api-error',
);
test('an error with exit 0', fails, reworded(pi(), '"stopReason":"stop"', '"stopReason":"error"'), 'api-error');

const warns = test.macro({
  exec(t, code, recording, row) {
    const cell = observed(recording, row);
    t.deepEqual([codesOf(cell), cell.facts.warnings], [[code], [code]]);
  },
  title: (_title, code, { target }) => `${target.harness} warns with ${code}`,
});
const logging = (line) => claude({ log: `${claude().log}2026-12-25T12:00:40.000Z [DEBUG] ${line}\n` });
const withInit = (fields) => reworded(claude(), '"mcp_servers":[]', JSON.stringify(fields).slice(1, -1));

test(warns, 'settings-dropped', logging('Invalid setting skipped without dialog: hooks'));
test(warns, 'front-matter-invalid', logging('Failed to parse YAML frontmatter in /cell/SKILL.md: bad'));
test(warns, 'listing-over-budget', logging('Skill listing over budget: 2 skills'));
test(warns, 'threads-miscounted', logging('[API REQUEST] /v1/messages source=sdk'));
test(warns, 'listing-miscounted', reworded(claude(), 'Sending 2', 'Sending 3'));
test(warns, 'source-missing', reworded(claude(), 'getSkills returning', 'Skills found'));
test(warns, 'mcp-failed', withInit({ mcp_servers: [{ name: 'x', status: 'failed' }] }));
test(warns, 'plugin-failed', withInit({ plugin_errors: [{ plugin: 'px', type: 'path-not-found', message: 'No.' }] }));
test(warns, 'tool-not-offered', claude(), { tools: ['Skil'] });
test(warns, 'prompt-lost', claude(), { prompt: ['Reply with the word done.', 'Never heard.'] });
test(warns, 'script-unplayed', pi(), { script: Array.from({ length: 4 }, () => ({ tool: 'read', input: {} })) });
test(warns, 'harness-warning', pi({ ended: { stderr: 'Warning: something\n' } }));
test(warns, 'skill-unlisted', pi({ files: { '/cell/home/.pi/agent/skills/other/SKILL.md': 'No front matter.' } }));
test(warns, 'path-missing', pi({ files: { '/cell/nowhere': null } }), { flags: { skill: '$PROBE_ROOT/nowhere' } });
test(warns, 'source-missing', reworded(pi(), 'available_skills', 'abilities'));
test(warns, 'sweep-incomplete', pi(), { sweep: true });
test(warns, 'request-failed', pi({ exchanges: pi().exchanges.with(0, { ...pi().exchanges[0], fault: '529' }) }));
test(warns, 'extract-source', pi({ files: { '/cell/stdot': null } }), {
  extract: { x: { from: 'stdot', match: 'x' } },
});
