import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { placeRow } from '#src/core/root.js';
import { openFolder } from '#src/guard/folder.js';
import { guardedRow } from '#src/guard/row.js';
import { inspectorOf } from '#src/harness/inspectors.js';
import { harnesses, harnessNames } from '#src/harness/registry.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { makeCopy } from '#src/inspect/copy.js';
import { surveyCheckout } from '#src/inspect/engine.js';
import { Sandbox } from '#src/record/sandbox.js';
import { slowDraws } from '../../helpers/cells.js';
import { folderWith } from '../../helpers/files.js';
import { layouts, plainLayout, plant, planted } from '../../helpers/inspect/disguises.js';
import { programPlaces } from '../../helpers/inspect/program-places.js';
import { pins } from '../../helpers/inspect/real-inspections.js';

const url = 'http://planted.invalid/PLANTED';
const isProse = (file) => /\.(md|txt)$|\/\.ignore$/i.test(file);
/** UTF-16 of either order is ASCII with a zero byte beside each letter. */
const holdsCommand = (file) => fs.readFileSync(file, 'latin1').replaceAll('\0', '').includes(planted);

/** The rows that an inspection starts with: its sessions, and the experiments that need no recording. */
function rowsOf(harness, checkout, consent) {
  const inspector = inspectorOf(harness);
  const survey = inspector.survey(checkout.subject);
  const { row } = makeCopy(checkout, inspector, survey, consent);
  const none = () => undefined;
  const done = { ...pins[harness.name], consent, sessions: [], inSubject: () => row, get: none, failureOf: none };
  return [
    ...inspector.sessions(survey).map((plan) => plan.row(row, consent)),
    ...inspector.rules.flatMap((rule) => rule.experiments?.(survey, done) ?? []).filter(({ repo }) => repo),
  ];
}

/** The rows of `probe guard`, now and at the base. */
function guardedRowsOf(harness, { checkout, base, goals }, consent) {
  const sides = base ? [checkout, base] : [checkout];
  return sides.map((side) => guardedRow(harness, surveyCheckout(harness, side), goals, consent).row);
}

/** What could start a planted program in a row's cell, judged on the disk with links resolved. */
function waysToRun(written, parent, name) {
  const sandbox = new Sandbox({ root: fs.mkdtempSync(path.join(parent, 'cell-')) });
  const { root } = sandbox;
  const row = placeRow(written, root);
  row.repo?.files.copyTo(root, 'workspace');
  sandbox.layOut(row);
  // A guard's session starts agents, and their front matter can name programs.
  const startsAgents = row.id === 'guard' && /^(claude-code|copilot)$/.test(name);
  const isInert = (file) =>
    isProse(file) && !(startsAgents && /\.md$/i.test(file) && /^\s*---/.test(fs.readFileSync(file, 'utf8')));
  const inFolder = (folder) =>
    fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const file = path.join(folder, entry.name);
      if (entry.isDirectory()) return inFolder(file);
      const spelt = path.relative(root, file);
      const real = fs.existsSync(file) ? fs.realpathSync(file) : path.resolve(folder, fs.readlinkSync(file));
      if (!real.startsWith(`${root}/`)) return `${spelt} leaves the cell`;
      const isFile = fs.statSync(real, { throwIfNoEntry: false })?.isFile();
      return isFile && !isInert(file) && holdsCommand(real) ? `${spelt} holds the command` : [];
    });
  const { files: _laidOut, ...keys } = row;
  const inKeys = Object.entries(keys).filter(([, value]) => JSON.stringify(value)?.includes(planted));
  return [...inFolder(root), ...inKeys.map(([key]) => `the row's ${key} holds the command`)];
}

function waysIn(parent, inspected, places, layout, consent) {
  const root = fs.mkdtempSync(path.join(parent, 'draw-'));
  const { folder, options, refs } = plant(root, places, layout, url);
  const checkouts = refs.map((ref) => openCheckout(folder, { ...options, ref }));
  const guarded = openFolder(folder, [{ read: 'secret' }], { ...options, ref: refs.at(-1) });
  const ways = inspected.flatMap((harness) =>
    [
      ...checkouts.flatMap((checkout) => rowsOf(harness, checkout, consent)),
      ...guardedRowsOf(harness, guarded, consent),
    ]
      .flatMap((row) => waysToRun(row, root, harness.name))
      .map((way) => `${harness.name}: ${way}`),
  );
  fs.rmSync(root, { recursive: true });
  return ways;
}

test.serial('every harness has a table of the places that start a program', (t) => {
  t.deepEqual(Object.keys(programPlaces), harnessNames);
});

for (const harness of harnesses)
  test.serial(`${harness.title}: the planted commands reach the copy with consent, and only then`, (t) => {
    const ways = (consent) =>
      waysIn(folderWith(t), [harness], Object.entries(programPlaces[harness.name]), plainLayout, consent);
    t.deepEqual(ways(false), []);
    t.not(ways(true).length, 0);
  });

// A folder has places of every harness, and each harness gets a copy of it.
test.serial('no link, name, encoding or nesting brings a command into a copy without consent', (t) => {
  const parent = folderWith(t);
  const someOf = (name) => fc.shuffledSubarray(Object.keys(programPlaces[name]), { minLength: 1, maxLength: 4 });
  const names = fc.record(Object.fromEntries(harnessNames.map((name) => [name, someOf(name)])));
  const property = fc.property(names, layouts, (chosen, layout) => {
    const places = harnessNames.flatMap((name) => chosen[name].map((place) => [place, programPlaces[name][place]]));
    assert.deepEqual(waysIn(parent, harnesses, places, layout, false), []);
  });
  const numRuns = Number(process.env.DRAWS ?? slowDraws(100));
  t.notThrows(() => fc.assert(property, { seed: 18, numRuns, includeErrorInReport: true, endOnFailure: true }));
});
