// Runs rules of inspect on saved recordings. `RECORD=1 npx ava FILE` records them again on the real harness.

import fs from 'node:fs';
import path from 'node:path';
import { observe } from '#src/derive/observe.js';
import { inspectorOf } from '#src/harness/inspectors.js';
import { findHarness } from '#src/harness/registry.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { makeCopy } from '#src/inspect/copy.js';
import { inspectionMatrix, runOnce, toTrial } from '#src/inspect/engine.js';
import { judgeSubject } from '#src/inspect/judge.js';
import { judgeReach } from '#src/inspect/reach.js';
import { runTrials } from '#src/inspect/trials.js';
import { withRunner } from '#src/run/runner.js';
import { excerptOf } from '../excerpts.js';
import { folderWith, read, repo } from '../files.js';

const versions = { 'claude-code': '2.1.358', pi: '1.10.0', codex: '0.177.3', copilot: '1.0.102' };

/**
 * Inspects `files` with only these `rules` and the harness's warnings, on test/fixtures/inspections/HARNESS/NAME.json.
 * `home` holds the home's files, `managed` the policy, and `dir` is the folder below the top in which to start.
 * `edit` changes each recording, and `prepare` the folder.
 */
export async function inspectSaved(t, name, { on = 'claude-code', rules, files, consent = false, ...more }) {
  const { edit = (recording) => recording } = more;
  const harness = findHarness(on);
  const inspector = { ...inspectorOf(harness), rules };
  const checkout = checkoutOf(t, files, more);
  const survey = inspector.survey(checkout.subject);
  const copy = (withPrograms) => makeCopy(checkout, inspector, survey, withPrograms).row;
  const inspect = async (recordingOf) => {
    const run = async (row) => {
      const recording = await recordingOf(row);
      return toTrial(harness, row, { observation: observe(harness, row, recording), recording });
    };
    const { trials } = await runTrials(inspector, survey, { version: versions[on], consent, copy, run });
    const found = judgeSubject(inspector, survey, trials);
    for (const rule of rules) {
      const undeclared = rule.check(survey, trials).findings?.find(({ code }) => !rule.codes.includes(code));
      if (undeclared) throw new Error(`A rule gives ${undeclared.code}, which its codes lack.`);
    }
    const brief = found.findings.map(({ code, file, line, subject }) => `${code} ${file}:${line} ${subject}`.trim());
    const own = found.items.filter(({ file }) => file !== null);
    const reach = () => judgeReach(found, { inspector, subject: checkout.subject, survey, trials });
    return { ...found, brief, reach, states: Object.fromEntries(own.map((item) => [item.name, item.state])) };
  };

  const file = path.join(repo, 'test/fixtures/inspections', on, `${name}.json`);
  const whole = process.env.RECORD && !more.edit && (await record(file, harness, survey, inspect));
  const saved = JSON.parse(read(file));
  const found = await inspect((row) => {
    if (!saved[row.id]) throw new Error(`${file} has no recording of "${row.id}". Set RECORD=1.`);
    return edit(saved[row.id], row.id);
  });
  const gist = ({ brief, states, notChecked }) => [brief, states, notChecked];
  if (whole) t.deepEqual(gist(found), gist(whole), 'the excerpts lost something that the rules read');
  return found;
}

function checkoutOf(t, files, { home, managed, dir, prepare }) {
  const folder = folderWith(t, { ...files, ...(managed && { 'policy.json': managed }) });
  prepare?.(folder);
  return openCheckout(path.join(folder, dir ?? ''), {
    home: home && folderWith(t, home),
    managed: managed && path.join(folder, 'policy.json'),
  });
}

async function record(file, harness, survey, inspect) {
  const target = { harness: harness.name, version: versions[harness.name], source: 'npm' };
  const saved = {};
  const found = await withRunner(inspectionMatrix(harness), {}, (runner) =>
    inspect(async (row) => {
      const { recording } = await runOnce(runner, row, target);
      saved[row.id] = excerptOf(harness, row, recording, survey);
      return recording;
    }),
  );
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const lines = Object.keys(saved)
    .sort()
    .map((id) => `${JSON.stringify(id)}: ${JSON.stringify(saved[id])}`);
  fs.writeFileSync(file, `{\n${lines.join(',\n')}\n}\n`);
  return found;
}
