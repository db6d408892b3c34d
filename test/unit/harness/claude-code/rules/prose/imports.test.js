import test from 'ava';
import { imports } from '#src/harness/claude-code/rules/prose/imports.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

const rules = [imports];

test('an import that never arrives is found, in the home too, and a mention is none', async (t) => {
  const { brief, findings, notChecked, states } = await inspectSaved(t, 'imports', {
    rules,
    files: {
      'CLAUDE.md': '@docs/style.md\n@docs/stile.md\n@package.json\nAsk @someone about @types/node.\n@../outside.md\n',
      'docs/style.md': 'Use tabs.',
      'package.json': { name: 'shop' },
    },
    home: { '.claude/CLAUDE.md': '@~/notes/mine.md\n@gone.md\n', 'notes/mine.md': 'Be brief.' },
  });
  t.deepEqual(brief, ['import-broken ~/.claude/CLAUDE.md:2 gone.md', 'import-broken CLAUDE.md:2 docs/stile.md']);
  t.is(findings[1].fix, 'Did you mean @docs/style.md?');
  t.like(findings[1].edits[0], { line: 2, from: '@docs/stile.md', to: '@docs/style.md' });
  t.like(states, { 'package.json': 'offered', '~/notes/mine.md': 'offered' });
  t.deepEqual(notChecked, ['The import of ../outside.md at CLAUDE.md:5: it leads out of the folder.']);
});

test('a path after @import never arrives, and the keyword is taken out', async (t) => {
  const files = { 'CLAUDE.md': '@import docs/a.md\n\n@import "theme.css";\n', 'docs/a.md': 'Be brief.' };
  const { brief, findings } = await inspectSaved(t, 'import-keyword', { rules: [imports], files });
  t.deepEqual(brief, ['import-broken CLAUDE.md:1 docs/a.md']);
  t.like(findings[0].edits, [{ from: '@import docs/a.md', to: '@docs/a.md' }]);
});

test('an import with a wildcard loads nothing, and an alias for a folder of code is no import', async (t) => {
  const files = {
    'CLAUDE.md': 'Read @.claude/docs/\\* first.\n\n@guides/*.md\n\nImport from @lib/* and @types/*.\n',
    '.claude/docs/a.md': 'A.',
    'guides/b.md': 'B.',
    'lib/README.md': 'About.',
    'lib/index.js': '',
  };
  const { findings } = await inspectSaved(t, 'import-wildcard', { rules, files });
  t.deepEqual(
    findings.map(({ line, fix }) => [line, fix.split('such as ')[1]]),
    [
      [1, '@.claude/docs/a.md.'],
      [3, '@guides/b.md.'],
    ],
  );
});

test("a wildcard over a lone README, or over a harness's own folder, is no import", async (t) => {
  const files = {
    'CLAUDE.md': 'Install @types/* packages.\n\nThe agents are in @.claude/agents/*.md\n',
    'types/README.md': 'About.',
    '.claude/agents/a.md': 'A.',
  };
  const { brief } = await inspectSaved(t, 'import-wildcard', { rules, files, edit: (recording) => recording });
  t.deepEqual(brief, []);
});
