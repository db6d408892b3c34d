import test from 'ava';
import { protocol } from '#src/harness/codex/launch/code-mode.js';
import { skillsIn } from '#src/harness/codex/read/listing.js';

const wire = (body) => ({ method: 'POST', url: '/v1/responses', headers: {}, body: { input: [], ...body } });
const developer = (text) => protocol.decode(wire({ input: [{ type: 'message', role: 'developer', content: text }] }));
const listing = (lines) => developer(`<skills_instructions>\n## Skills\n${lines}\n</skills_instructions>`);

test('a listing is read with or without descriptions and roots, and an unknown one is null', (t) => {
  const old =
    '### Available skills\n- p:a: Use: when (asked). (file: /s/a/SKILL.md)\n### How to use skills\n- Discovery: x';
  t.like(skillsIn(listing(old)), [{ name: 'p:a', description: 'Use: when (asked).', file: '/s/a/SKILL.md' }]);
  const rooted = '### Skill roots\n- `r0` = `/my skills`\n### Available skills\n- a: (file: r0/a/SKILL.md)';
  t.like(skillsIn(listing(rooted)), [{ name: 'a', description: undefined, file: '/my skills/a/SKILL.md' }]);
  t.is(skillsIn(listing('### Available skills\n* a at /s/a/SKILL.md')), null);
  t.deepEqual(skillsIn(developer('Skills are under\n### Available skills\n- a: (file: /a/SKILL.md)')), []);
});
