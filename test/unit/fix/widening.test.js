import test from 'ava';
import { stage } from '#src/fix/draft.js';
import { Folder } from '#src/fix/folder.js';
import { Inspections } from '#src/fix/inspections.js';
import { findHarness } from '#src/harness/registry.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { inspectionMatrix, surveyCheckout } from '#src/inspect/engine.js';
import { folderWith, hookOn, skill } from '../../helpers/files.js';

const settings = '.claude/settings.json';

/** What is said of an edit before any session. With no target, none starts. */
const isJudged = test.macro(
  async (t, [file, content], edit, expected, { consent = false, isTrusted = false, on } = {}) => {
    const checkout = openCheckout(folderWith(t, { [file]: content }), {});
    const [folder, harness] = [new Folder(checkout), findHarness(on)];
    const plan = {
      runner: { matrix: inspectionMatrix(harness) },
      surveyed: surveyCheckout(harness, checkout),
      targets: [],
      consent,
    };
    const { draft } = stage(folder, [], [{ edits: [edit].flat().map((own) => ({ file, ...own })) }]);
    t.is(draft.length, 1);
    t.is((await new Inspections(folder, { harnesses: [plan], isTrusted }).ofFixes(draft)).why, expected);
  },
);

const rules = (permissions, more) => [settings, { permissions, ...more }];
const swap = (from, to, line = 1) => ({ kind: 'replace', line, from, to });
const rename = (path, to) => ({ kind: 'move-key', path, to });

test('an allow rule is not reworded', isJudged, rules({ allow: ['Write(./a)'] }), swap('Write', 'Edit'), 'widens');
test('a deny rule is', isJudged, rules({ deny: ['Write(./a)'], allow: ['Read'] }), swap('Write', 'Edit'), undefined);
test(
  'an allow rule is not added',
  isJudged,
  rules({}),
  { kind: 'set', path: ['permissions', 'allow'], value: ['Bash'] },
  'widens',
);
test(
  "a matcher's text is no allow rule",
  isJudged,
  rules({ allow: ['bash'] }, { hooks: { PreToolUse: [hookOn('Bash')] } }),
  swap('"bash"', '"Bash"'),
  'widens',
);
test(
  'deny rules do not become allow rules',
  isJudged,
  rules({ deny: ['Bash'] }),
  rename(['permissions', 'deny'], ['permissions', 'allow']),
  'widens',
);
test(
  'an allow rule in a file that does not parse is not reworded',
  isJudged,
  [settings, '// c\n{"permissions": {"allow": ["bash",]}}'],
  swap('bash', 'Bash', 2),
  'widens',
);
test(
  'an allow rule may come to life under its right key',
  isJudged,
  rules({ alow: ['Bash(ls)'] }),
  rename(['permissions', 'alow'], ['permissions', 'allow']),
  undefined,
);
test(
  'an allow rule may come to life with its file',
  isJudged,
  [settings, '{"permissions": {"allow": ["Bash(ls \\u003e a --token=abcdefgh)",]}}'],
  swap(',]', ']'),
  undefined,
);
test(
  'an allow rule may be removed',
  isJudged,
  rules({ allow: ['Read', 'Bash'] }),
  { kind: 'remove', path: ['permissions', 'allow', 1] },
  undefined,
);

const notes = (matter) => ['.claude/skills/notes/SKILL.md', skill('Notes.', matter)];
test(
  "a skill's allowed tools are not reworded",
  isJudged,
  notes('allowed-tools: Read, Bash(ls)\n'),
  swap('Bash(ls)', 'Bash', 3),
  'widens',
);
test(
  "a skill's allowed tools may come to life",
  isJudged,
  notes('allowed_tools: Read, Bash(ls *)\n'),
  swap('_', '-', 3),
  undefined,
);

const codex = { on: 'codex' };
const prefixRule = (decision) => [
  '.codex/rules/a.rules',
  `prefix_rule(pattern = ["git", "log"], decision = "${decision}")\n`,
];
test("Codex's allow rule is not shortened", isJudged, prefixRule('allow'), swap(', "log"', ''), 'widens', codex);
test(
  "Codex's rule does not become an allow rule",
  isJudged,
  prefixRule('prompt'),
  swap('prompt', 'allow'),
  'widens',
  codex,
);

const broken = [settings, `${JSON.stringify({ hooks: { Stop: [hookOn('', 'echo hidden')] } })},`];
const mend = swap('}},', '}}');
test('a program that was not on the list is not started', isJudged, broken, mend, 'consent', { consent: true });
test(
  'a changed command is not started either',
  isJudged,
  [settings, { hooks: { Stop: [hookOn('', 'echo a')] } }],
  swap('echo a', 'echo b'),
  'consent',
  { consent: true },
);
test('--trust covers a program that a fix reveals', isJudged, broken, mend, undefined, {
  consent: true,
  isTrusted: true,
});
test('without consent no list is needed, since nothing runs', isJudged, broken, mend, undefined);
