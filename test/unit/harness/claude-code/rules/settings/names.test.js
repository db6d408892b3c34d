import test from 'ava';
import { names } from '#src/harness/claude-code/rules/settings/names.js';
import { pretty, skill } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

const rules = [names];
const own = {
  '.claude/agents/reviewer.md': skill('Reviews.', 'name: reviewer\n'),
  '.claude/skills/notes/SKILL.md': skill('Takes notes.'),
  '.claude/output-styles/short.md': '---\nname: Terse\n---\nBe short.\n',
  '.mcp.json': pretty({ mcpServers: { github: { command: 'true' } } }),
};
const unknown = pretty({ outputStyle: 'Mine', agent: 'mine', enabledMcpjsonServers: ['mine'] });

test('a name that leads nowhere is found, with the one that was meant', async (t) => {
  const settings = {
    outputStyle: 'short',
    agent: 'reviwer',
    skillOverrides: { ntoes: 'off', simplify: 'off' },
    disabledMcpjsonServers: ['githb', 'slack'],
  };
  const files = { ...own, '.claude/settings.json': pretty(settings) };
  const { findings } = await inspectSaved(t, 'setting-names', { rules, files });
  t.deepEqual(
    findings.map(({ line, edits: [edit] = [] }) => [line, edit?.value ?? edit?.to.at(-1)]),
    [
      [2, 'Terse'],
      [3, 'reviewer'],
      [5, 'notes'],
      [9, 'github'],
      [10, undefined],
    ],
  );
});

test('names that the home, the release or the repository supplies are no finding', async (t) => {
  const settings = {
    outputStyle: 'Mine',
    agent: 'Plan',
    skillOverrides: { notes: 'off' },
    enabledMcpjsonServers: ['github'],
  };
  const files = { ...own, '.claude/settings.json': pretty(settings) };
  const home = { '.claude/output-styles/Mine.md': 'Be kind.\n' };
  t.like(await inspectSaved(t, 'setting-names-sound', { rules, files, home }), {
    brief: { length: 0 },
    notChecked: { length: 0 },
  });
});

test.serial('a name that an ignored file may supply is not checked', async (t) => {
  const files = { '.claude/settings.json': unknown, '.gitignore': '.mcp.json\n.claude/*\n!.claude/settings.json\n' };
  const { brief, notChecked } = await inspectSaved(t, 'setting-names-ignored', { rules, files });
  t.deepEqual(brief, []);
  t.regex(notChecked[0], /: outputStyle "Mine" .* agent "mine" .* enabledMcpjsonServers "mine"/);
});

test.serial('with nothing ignored, the same names are findings', async (t) => {
  const files = {
    '.claude/settings.json': unknown,
    '.gitignore': '.claude/*\n!.claude/agents/\n!.claude/output-styles/\n',
  };
  t.is(
    (await inspectSaved(t, 'setting-names-ignored', { rules, files, edit: (recording) => recording })).brief.length,
    3,
  );
});
