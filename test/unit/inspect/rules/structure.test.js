import test from 'ava';
import { findingCodes } from '#src/core/finding-codes.js';
import { inspectors } from '#src/harness/inspectors.js';
import { budgetRule } from '#src/inspect/rules/budget.js';
import { warningRule } from '#src/inspect/rules/warnings.js';
import { filesIn, read, repo } from '../../../helpers/files.js';

const ruleFiles = filesIn(`${repo}/src`).filter((file) => file.includes('/rules/'));

test('every finding code belongs to a rule', (t) => {
  const rules = inspectors.flatMap((inspector) => [...inspector.rules, warningRule(inspector), budgetRule]);
  t.deepEqual([...new Set(rules.flatMap(({ codes }) => codes))].sort(), Object.keys(findingCodes).sort());
});

test('no rule reads the disk', (t) => {
  t.true(ruleFiles.length > 15);
  const readsDisk = /node:fs|\b(readText|readBytes|readJson|statIn|statOf|filesUnder|listFolder)\(/;
  // The source of a stand-in runs inside the harness, and is no code of the rule's.
  const ownCode = (file) => read(repo, 'src', file).replace(/String\.raw`[^`]*`/g, '');
  t.deepEqual(
    ruleFiles.filter((file) => readsDisk.test(ownCode(file))),
    [],
  );
});

test("each of a harness's rules is imported by a unit test", (t) => {
  const tests = filesIn(`${repo}/test/unit`).map((file) => read(repo, 'test/unit', file));
  const isRule = (file) => file.startsWith('harness/') && /\bcodes: \[/.test(read(repo, 'src', file));
  const isTested = (file) => tests.some((text) => text.includes(`#src/${file.replace(/\.ts$/, '.js')}`));
  t.deepEqual(
    ruleFiles.filter((file) => isRule(file) && !isTested(file)),
    [],
  );
});
