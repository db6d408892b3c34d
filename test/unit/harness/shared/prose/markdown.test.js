import test from 'ava';
import { importsIn } from '#src/harness/shared/prose/markdown.js';

const imports = test.macro((t, text, expected) => {
  for (const saved of [text, text.replaceAll('\n', '\r\n')])
    t.deepEqual(
      importsIn(saved).map(({ line, written }) => `${line} ${written}`),
      expected,
    );
});

test('an import in a quoted fence', imports, '> ```\n> @a.md\n> ```\n@b.md\n', ['4 b.md']);
test('an import in a nested fence', imports, '````\n```\n@a.md\n```\n````\n@b.md\n', ['6 b.md']);
test("an import in a list's fence", imports, '- ```\n  @a.md\n  ```\n- See\n    @b.md\n', ['5 b.md']);
test('an import in a code span or a comment', imports, '`` x ` @a.md `` <!--\n@b.md\n--> @c.md\n', ['3 c.md']);
test('an import in front matter', imports, '---\nowner: @a.md\n---\n@b.md\n', ['4 b.md']);
