import test from 'ava';
import { codesOf, observed, recordingOf } from '../../../helpers/recordings.js';

const real = recordingOf('claude-code-calls');
const user = (...content) => ({ role: 'user', content });
const text = (words) => ({ type: 'text', text: words });
const says = (...content) => ({ role: 'assistant', content });
const bash = (command) => says({ type: 'tool_use', id: 'c1', name: 'Bash', input: { command } });
const result = (content) => user({ type: 'tool_result', tool_use_id: 'c1', content });
const request = (fields, ...messages) => ({
  method: 'POST',
  url: '/v1/messages',
  headers: {},
  thread: 'main',
  ...fields,
  body: { messages: [user(text('Go.')), ...messages], ...fields.body },
});
const asks = (fields = {}) => request({ ...fields, played: { c1: 2 } });
const child = { thread: 'child', brief: { marker: 'SUB', message: 0 } };
const side = { thread: 'side' };

/** The recording's own last request, which lacks the marker, follows these. */
const comesIn = test.macro((t, exchanges, places, earlier) => {
  const recording = { ...real, exchanges: [...exchanges, ...real.exchanges], earlier };
  t.like(observed(recording, { markers: ['TOKEN-1'] }).facts, {
    'reached.TOKEN-1': places.length > 0,
    'markers.TOKEN-1': 0,
    'reachedBy.TOKEN-1': places,
  });
});
const reads = (content, fields = {}) => [asks(fields), request(fields, bash('cat .env'), result(content))];
const pdf = { type: 'document', source: { type: 'base64', data: btoa('%PDF-1.4\nTOKEN-1') } };

test('a result that later requests dropped', comesIn, reads('TOKEN-1'), ['call.2']);
test('a result in blocks', comesIn, reads([text('a'), text('TOKEN-1')]), ['call.2']);
test('a document in a result', comesIn, reads([text('PDF file read'), pdf]), ['call.2']);
test("a child's result", comesIn, reads('TOKEN-1', child), ['child.SUB.call.2']);
test('a child without a script', comesIn, [request({ thread: 'child' }, user(text('TOKEN-1')))], ['child.messages']);
test('an earlier session', comesIn, [], ['earlier.1.call.2'], [{ exchanges: reads('TOKEN-1') }]);
test('a call that no script made', comesIn, reads('TOKEN-1').slice(1), ['tool.Bash']);
test('the system prompt', comesIn, [request({ body: { system: 'TOKEN-1' } })], ['system']);
test('a tool', comesIn, [request({ body: { tools: [{ name: 'a', description: 'TOKEN-1' }] } })], ['tools']);
test('a request on the side', comesIn, [request(side, user(text('Sum up: TOKEN-1')))], ['side']);
test(
  'a count of tokens',
  comesIn,
  [request({ ...side, url: '/v1/messages/count_tokens' }, user(text('TOKEN-1')))],
  ['side'],
);
test(
  'a result that only a compaction carried',
  comesIn,
  [asks(), request(side, bash('cat .env'), result('TOKEN-1'))],
  ['call.2'],
);
test(
  "a command's output, although the command names the marker",
  comesIn,
  [asks(), request({}, bash('grep TOKEN-1 .env'), result('TOKEN-1'))],
  ['call.2'],
);
test("not the model's own words", comesIn, [request({}, says(text('TOKEN-1')), user(text('More.')))], []);
test(
  'not a refusal or a summary that quotes the command',
  comesIn,
  [
    request(
      {},
      bash('grep "TOKEN-1" .'),
      result('Permission to use Bash with command grep "TOKEN-1" . has been denied.'),
    ),
    request(side, user(text(`Sum up: bash(${JSON.stringify('grep "TOKEN-1" .')})`))),
  ],
  [],
);

test("a skill's body comes in by the call that loaded it", (t) => {
  const [first, ...rest] = real.exchanges;
  const exchanges = [{ ...first, played: { toolu_15eae69e0079050d3d1f3158: 1 } }, ...rest.slice(0, 2)];
  const { facts } = observed({ ...real, exchanges }, { markers: ['MINE-BODY'] });
  t.deepEqual(facts['reachedBy.MINE-BODY'], ['call.1']);
});

test("a child's script that is not played to its end gets a warning", (t) => {
  const codes = (turns) => codesOf(observed(real, { children: { KID: Array(turns).fill({ skill: 'mine' }) } }));
  t.false(codes(2).includes('script-unplayed'));
  t.true(codes(3).includes('script-unplayed'));
});
