import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { marketplaceEntries } from '#src/harness/claude-code/rules/marketplace.js';
import { agents } from '#src/harness/claude-code/rules/prose/agents.js';
import { listingBudget } from '#src/harness/claude-code/rules/prose/listing-budget.js';
import { skills } from '#src/harness/claude-code/rules/prose/skills.js';
import { findHarness } from '#src/harness/registry.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { makeCopy } from '#src/inspect/copy.js';
import { folderWith } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspections.js';
import { entry, hooksRunning, marketplace, marketplaceFile, plugin, skill } from '../../../../../helpers/plugins.js';

const rules = [marketplaceEntries, skills, agents, listingBudget];
const agent = (what) => `---\nname: helper\ndescription: Helps with ${what}.\n---\nHelp.\n`;
const longSkills = (name, count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      `${name}/skills/long-${index}/SKILL.md`,
      skill(`${name} ${index} ${'notes '.repeat(160)}`.trim()),
    ]),
  );

const names = ['over', 'fits', 'short', 'linked', 'hooked'];
const files = {
  '.claude/settings.json': { env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: '11000' } },
  ...Object.assign({}, ...names.map((name) => ({ ...plugin(name), [`${name}/agents/helper.md`]: agent(name) }))),
  ...longSkills('over', 8),
  ...longSkills('fits', 3),
  ...longSkills('short', 2),
  'short/hooks/hooks.json': { hooks: hooksRunning('true') },
  'hooked/hooks/hooks.json': { hooks: { ...hooksRunning('true'), Stpo: [] } },
};
const prepare = (folder) => fs.symlinkSync('../../fits/skills/long-0', path.join(folder, 'linked/skills/long-0'));

/** The answer for a marketplace of these plugins, without what depends on which others it lists. */
async function answerFor(t, name, listed) {
  const all = { ...files, [marketplaceFile]: marketplace(listed.map((own) => entry(own))) };
  const { findings, items } = await inspectSaved(t, `sharing-${name}`, { rules, files: all, prepare });
  const byFile = (a, b) => `${a.file} ${a.name}`.localeCompare(`${b.file} ${b.name}`);
  return { findings: findings.toSorted(byFile), items: items.filter(({ file }) => file).toSorted(byFile) };
}

test.serial('a shared session gives the findings and items of separate ones', async (t) => {
  const shared = await answerFor(t, 'all', names);
  const separate = [];
  for (const name of names.toSorted()) separate.push(await answerFor(t, name, [name]));
  t.deepEqual(shared, {
    findings: separate.flatMap(({ findings }) => findings),
    items: separate.flatMap(({ items }) => items),
  });
  t.deepEqual(
    shared.findings.map(({ code, file }) => `${code} ${file.split('/')[0]}`),
    ['harness-warning hooked', 'listing-over-budget over'],
  );
});

test.serial('a session is spent on a listing until one fits, and on a skill that two plugins have', async (t) => {
  const sessions = new Set();
  await inspectSaved(t, 'sharing-all', {
    rules,
    files: { ...files, [marketplaceFile]: marketplace(names.map((name) => entry(name))) },
    prepare,
    edit: (recording, id) => sessions.add(id) && recording,
  });
  const own = ['plugin linked', 'plugin over', 'plugin fits'];
  t.deepEqual([...sessions], ['session, without programs', 'plugins, without programs', ...own]);
});

test.serial("a plugin's own session that fails leaves its listing not checked", async (t) => {
  const { brief, notChecked } = await inspectSaved(t, 'sharing-all', {
    rules,
    files: { ...files, [marketplaceFile]: marketplace(names.map((name) => entry(name))) },
    prepare,
    edit: (recording, id) => (id === 'plugin over' ? { ...recording, exchanges: [] } : recording),
  });
  t.notRegex(brief.join(), /listing-over-budget/);
  t.regex(notChecked.join(), /listing of the plugin over by itself/);
});

/** Session -> the Markdown in its copy. */
function copiesOf(t, more, consent, link) {
  const listed = ['a', 'b', 'c', 'd'];
  const folder = folderWith(t, {
    [marketplaceFile]: marketplace(listed.map((name) => entry(name))),
    ...Object.assign({}, ...listed.map((name) => plugin(name))),
    'a/hooks/hooks.json': { hooks: hooksRunning('true') },
    ...more,
  });
  if (link) fs.symlinkSync('../../b/skills/notes', path.join(folder, link));
  const { inspector } = findHarness();
  const checkout = openCheckout(folder, {});
  const survey = inspector.survey(checkout.subject);
  const { row } = makeCopy(checkout, inspector, survey, consent);
  const foldersIn = (plan) =>
    plan.row(row, consent).repo.files.paths.flatMap((file) => (file.endsWith('SKILL.md') ? file[0] : []));
  return Object.fromEntries(inspector.sessions(survey, consent).map((plan) => [plan.id, foldersIn(plan).join('')]));
}

const copies = test.macro((t, more, consent, link, expected) =>
  t.deepEqual(copiesOf(t, more, consent, link), expected),
);
const ownHook = { '.claude/settings.json': { hooks: hooksRunning('true') } };
const imported = { 'CLAUDE.md': '@c/skills/notes/SKILL.md\n' };

test('without consent, a plugin with hooks shares', copies, {}, false, '', { session: '', plugins: 'abcd' });
test('with consent it is alone', copies, {}, true, '', { session: '', plugins: 'bcd', 'plugin a': 'a' });
test('a copy has what a link or an import leads to', copies, imported, true, 'a/skills/more', {
  session: 'bc',
  plugins: 'bcd',
  'plugin a': 'abc',
});
test("the project's own programs get the whole copy", copies, ownHook, true, '', {
  session: 'abcd',
  plugins: 'abcd',
  'plugin a': 'abcd',
});
