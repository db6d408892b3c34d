import test from 'ava';
import { refusesAt, rowWith } from '../matrices.js';

test(refusesAt, 'verions: [1]\nrows: {a: }', '1:1:', 'unknown key "verions". Did you mean "versions"?');
test(refusesAt, rowWith('setings: {}'), '3:5:', 'unknown key "setings". Did you mean "settings"?');
test(refusesAt, 'axes: {x: {y: {tool: []}}}', '1:16:', 'Did you mean "tools"?');
test(refusesAt, 'tools: []\nrows: {a: }', '1:1:', 'It is a row key');
test(refusesAt, rowWith('script: [[{skil: x}]]'), '3:16:', 'Did you mean "skill"?');
test(refusesAt, rowWith('expect: {agents: {include: x}}'), '3:23:', 'Did you mean "includes"?');
test(refusesAt, rowWith('extract: {x: {form: log, match: a}}'), '3:', 'Did you mean "from"?');
test(refusesAt, rowWith('extract: {x: {from: log}}'), '3:18:', 'rows.a.extract.x.match is missing');
test(
  refusesAt,
  rowWith('expect: {skills.ofered: []}'),
  '3:14:',
  'unknown fact "skills.ofered". Did you mean "skills.offered"?',
);
test(refusesAt, rowWith('expect: {marker.X-1: 1}'), '3:14:', 'Did you mean "markers.X-1"?');
test(refusesAt, rowWith('expect: {child.A.call.ok: []}'), '3:14:', 'Did you mean "child.A.calls.ok"?');
test(refusesAt, 'watch: [reqest.*]\nrows: {a: }', '1:9:', 'unknown fact "reqest.*"');
test(refusesAt, 'harness: claude\nrows: {a: }', '1:10:', 'unknown harness "claude"');
test(refusesAt, rowWith('timeout: soon'), '3:14:', 'rows.a.timeout must be a number, not "soon"');
test(refusesAt, rowWith('prompt: {a: b}'), '3:13:', 'needs quotes');
test(refusesAt, rowWith('expect: {exit: {}}'), '3:20:', 'an empty matcher checks nothing');
test(refusesAt, rowWith('expect: {reply: {matches: "("}}'), '3:31:', 'Invalid regular expression');
test(refusesAt, rowWith('expectOn: {newer: {}}'), '3:16:', '"newer" is no semver range');
test(refusesAt, rowWith('script: {tool: Read, say: hi}'), '3:13:', 'a step is one of');
test(refusesAt, rowWith('children: {"a b": []}'), '3:16:', 'a brief marker holds only');
test(refusesAt, rowWith('flags: {output-format: text}'), '3:13:', 'probe sets --output-format itself');
test(refusesAt, rowWith('flags: {-c: true}'), '3:13:', 'Put -c in args');
test(refusesAt, '', '1:1:', 'the matrix is empty');
test(refusesAt, rowWith('flags: {restricted: true, --restricted: false}'), '3:31:', 'spelt in two ways');
test(refusesAt, 'rows: {a: }\nversions: [2.10]', '2:12:', 'reads the version 2.10 as a number');
test(refusesAt, 'versions: 2.1.49\nrows: {a: }', '1:11:', 'supports 2.1.50 and newer');
test('a key in capitals', refusesAt, rowWith('TOOLS: []'), '3:5:', 'Did you mean "tools"?');
test(refusesAt, rowWith('expect: {skills: {offered: []}}'), '3:23:', 'one key, with dots: "skills.offered"');
test(refusesAt, rowWith('expect: {log.sent: {count: 2}}'), '3:32:', 'log.sent is a number');
test(refusesAt, rowWith('expectOn: {2.10: {}}'), '3:16:', '"2.10" in quotes');
test(refusesAt, rowWith('expectOn: {exit: {count: 1}}'), '3:16:', '"exit" is no semver range');
test(refusesAt, rowWith('script: [{skill: []}, {say: x}]'), '3:14:', 'a turn needs at least one step');

test(refusesAt, 'name: ../x\nrows: {a: }', '1:7:', 'name becomes one folder');
test('the name ..', refusesAt, 'name: ..\nrows: {a: }', '1:7:', 'name becomes one folder');
test(refusesAt, rowWith('guards: {g: {read: a, run: b}}'), '3:', 'exactly one of read, write and run');
test(refusesAt, rowWith('guards: {g: {reed: a}}'), '3:', 'Did you mean "read"?');
