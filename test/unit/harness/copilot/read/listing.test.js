import test from 'ava';
import { skillsIn } from '#src/harness/copilot/read/listing.js';
import { emptyRequest } from '#src/protocol/request.js';

const skillsOf = (system) => skillsIn({ ...emptyRequest, system: [system] });
const entry = '<skill>\n  <name>a</name>\n  <description>Keeps &lt;b&gt; &amp; c.</description>\n</skill>\n';

test('the skills over the budget are offered without a description', (t) => {
  const named = 'Additional skills available (invoke by name): b, c\n';
  t.deepEqual(skillsOf(`<available_skills>\n${entry}${named}</available_skills>\n</tools>`), [
    { name: 'a', description: 'Keeps <b> & c.' },
    { name: 'b' },
    { name: 'c' },
  ]);
});

test('a listing in an unknown form is null, and one in an instruction file is none', (t) => {
  t.is(skillsOf('<available_skills>\n- a: b\n</available_skills>\n</tools>'), null);
  t.deepEqual(skillsOf(`</tools>\n<custom_instruction>\n<available_skills>\n${entry}</available_skills>\n`), []);
});
