import test from 'ava';
import { findBrief } from '#src/model/threads.js';

test("a brief is the latest user text with a marker, and never the row's own prompt", (t) => {
  const request = (...texts) => ({
    messages: texts.map((text, index) => ({ role: index % 2 ? 'assistant' : 'user', parts: [{ kind: 'text', text }] })),
  });
  const prompts = ['Fork with the brief ONE.'];
  t.is(findBrief(request(prompts[0], 'ONE'), { markers: ['ONE'], prompts }), undefined);
  t.deepEqual(findBrief(request(prompts[0], '', 'ONE go', '', 'ONE-B go'), { markers: ['ONE', 'ONE-B'], prompts }), {
    marker: 'ONE-B',
    message: 4,
  });
});
