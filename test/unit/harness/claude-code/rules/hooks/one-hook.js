// Inspects one hook with every rule that reads the stand-ins' session, which is the same for every subject.
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { hookAnswers, hookPlainText } from '#src/harness/claude-code/rules/hooks/answers.js';
import { hookCommands } from '#src/harness/claude-code/rules/hooks/commands.js';
import { hookConditionsOutside, hookConditionsWithoutTool } from '#src/harness/claude-code/rules/hooks/conditions.js';
import { hookFields } from '#src/harness/claude-code/rules/hooks/fields.js';
import { hookHomePaths, hookQuoting } from '#src/harness/claude-code/rules/hooks/paths.js';
import { hookShell } from '#src/harness/claude-code/rules/hooks/shell.js';
import { hookStatuses } from '#src/harness/claude-code/rules/hooks/statuses.js';
import { hookLostReason, hookLostWarning } from '#src/harness/claude-code/rules/hooks/streams.js';
import { hookTimeouts } from '#src/harness/claude-code/rules/hooks/timeouts.js';
import { hookVariables } from '#src/harness/claude-code/rules/hooks/variables.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

const rules = [
  ...[hookVariables, hookShell, hookHomePaths, hookQuoting, hookCommands()],
  ...[hookStatuses, hookTimeouts, hookConditionsOutside, hookConditionsWithoutTool],
  ...[hookFields, hookAnswers, hookPlainText, hookLostReason, hookLostWarning],
];
export const settings = '.claude/settings.json';
const hooksOf = (command, { event = 'PreToolUse', matcher, ...more }) => ({
  [event]: [{ matcher, hooks: [{ type: 'command', command, ...more }] }],
});

/** Inspects one hook. With RECORD=1, only a call with `records` records the session again. */
export function inspect(
  t,
  command,
  { files = {}, env, plugin, edit = (recording) => recording, records, ...more } = {},
) {
  const hooks = hooksOf(command, more);
  const own = plugin
    ? { '.claude-plugin/plugin.json': { name: 'own' }, 'hooks/hooks.json': { hooks } }
    : { [settings]: { env, hooks } };
  const prepare = (folder) => {
    for (const file of Object.keys(files))
      fs.chmodSync(path.join(folder, file), file.includes('plain') ? 0o644 : 0o755);
  };
  const name = plugin ? 'hook-stand-ins-plugin' : 'hook-stand-ins';
  return inspectSaved(t, name, { rules, files: { ...own, ...files }, prepare, ...(!records && { edit }) });
}

export const finds = test.macro({
  async exec(t, expected, command, more) {
    const { findings, notChecked } = await inspect(t, command, more);
    t.deepEqual(
      findings.map(({ code, file, line }) => `${code} ${file}:${line}`),
      expected ? [expected] : [],
    );
    t.notRegex(notChecked.join(), /could not be asked/);
  },
  title: (_, expected, command, more) => `${expected ?? 'nothing'} for ${command} ${JSON.stringify(more ?? '')}`,
});
export const mends = test.macro({
  async exec(t, expected, command, more) {
    const { findings } = await inspect(t, command, more);
    t.deepEqual(
      findings.flatMap(({ edits = [] }) => edits).map(({ value, to, kind }) => value ?? to ?? kind),
      [expected].flat(),
    );
  },
  title: (_, expected, command) => `${command} is mended with [${expected}]`,
});
export const bash = (text) => ({ files: { 'g.sh': `#!/bin/bash\n${text}\n` } });
export const python = (text) => ({ files: { 'g.py': `import os, sys, json\n${text}\n` } });
export const node = (text) => ({ files: { 'g.js': `${text}\n` } });
export const [onEdits, after] = [{ matcher: 'Write|Edit' }, { event: 'PostToolUse', matcher: 'Write|Edit' }];

/** The findings that several files expect, each on the first line of the hook's file. */
export const [variable, failed, badPath] = ['variable', 'failed', 'path'].map((code) => `hook-${code} ${settings}:1`);
