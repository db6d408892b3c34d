import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { inspectorOf } from '#src/harness/inspectors.js';
import { findHarness } from '#src/harness/registry.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { makeCopy } from '#src/inspect/copy.js';
import { folderWith } from '../../../../../helpers/files.js';
import { entry, hooksRunning, marketplace, marketplaceFile, plugin } from '../../../../../helpers/inspect/plugins.js';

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
  const inspector = inspectorOf(findHarness());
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
