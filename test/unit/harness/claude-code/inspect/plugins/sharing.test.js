import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { marketplaceEntries } from '#src/harness/claude-code/rules/marketplace.js';
import { agents } from '#src/harness/claude-code/rules/prose/agents.js';
import { listingBudget } from '#src/harness/claude-code/rules/prose/listing-budget.js';
import { skills } from '#src/harness/claude-code/rules/prose/skills.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';
import {
  entry,
  hooksRunning,
  marketplace,
  marketplaceFile,
  plugin,
  skill,
} from '../../../../../helpers/inspect/plugins.js';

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
