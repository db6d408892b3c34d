import type { Finding } from '../../../../core/inspection.js';
import type { Row } from '../../../../core/row.js';
import type { JsonObject } from '../../../../support/json.js';
import type { Trials } from '../../../inspector.js';
import { mapAt } from '../../../shared/config/config-file.js';
import { valueAt } from '../../../shared/config/saved-json.js';
import { needsMachine } from '../../../shared/hooks/scripts.js';
import { keepsLog, log, logOf } from '../../../shared/hooks/stand-ins.js';
import { inCell } from '../../../subject.js';
import type { Hook } from '../../config/hooks.js';
import { type ProgramFile, savedLike } from '../../config/program-files.js';
import { withHooksOnly } from '../../config/program-survey.js';
import { outcomeOfFailure, wholeCode } from './commands.js';
import type { Surveyed } from './mirror.js';
import type { Shown } from './stand-ins.js';

const runsId = "a few calls, with the folder's hooks";

/** Each command reports its status, and none can stop the hooks or the calls after it. */
function watched(value: JsonObject, source: ProgramFile, hooks: Hook[]): JsonObject {
  const copy = structuredClone(withHooksOnly(value));
  for (const [index, { source: own, keys, commandKey, code }] of hooks.entries())
    if (own === source && code)
      mapAt(valueAt(copy, keys))[commandKey] = `(\n${code[0].text}\n) >/dev/null; ${log(`${index} $?`)}`;
  return copy;
}

/** The measured session makes no call, and doesn't tell one hook of a file from another. */
export function runRows(survey: Surveyed, done: Trials): Row[] {
  if (!done.consent || !survey.hooks.some(({ code }) => code)) return [];
  const row = done.inSubject(true);
  const texts = [...survey.settingsFiles, ...survey.hookFiles].map((source) => [
    inCell(survey, source.file),
    savedLike(source, (value) => watched(value, source, survey.hooks)),
  ]);
  const sample = 'probe-sample.txt';
  const edit = { path: `$PROBE_ROOT/${row.cwd}/${sample}`, old_str: 'A', new_str: 'One' };
  const script = [
    [{ bash: 'echo sample' }],
    [{ write: sample, text: 'A sample.\n' }],
    [{ tool: 'edit', input: edit }],
    [{ read: sample }],
  ];
  const files = { ...row.files, ...Object.fromEntries(texts) };
  return [{ ...row, ...keepsLog, id: runsId, files, flags: { 'allow-tool': 'write' }, script }];
}

/** How the hook's command ended each time that it ran. */
export function statusesOf(hook: Hook, { hooks }: Surveyed, trials: Trials): number[] {
  const trial = trials.get(runsId);
  const lines = (trial ? logOf(trial) : []).map((line) => line.split(' ').map(Number));
  return lines.flatMap(([index, status = 0]) => (index === hooks.indexOf(hook) ? status : []));
}

export const isFailure = (status: number): boolean => status !== 0 && status !== 2;

/** A finding, or a sentence if the failure may be the copy's doing. */
export function judgeRun(hook: Hook, statuses: number[], shown: Shown): Finding | string | undefined {
  const { event, command, at, ignored } = hook;
  const status = statuses.find(isFailure);
  if (status === undefined) return undefined;
  if ((status !== 126 && status !== 127) || ignored.length > 0 || needsMachine.test(wholeCode(hook)))
    return `The ${event} hook at ${at.file}:${at.line} exited with status ${status}. It may need what probe's copy lacks.${outcomeOfFailure(hook, shown)}`;
  return {
    code: 'hook-failed',
    ...at,
    subject: command,
    message: `The ${event} hook fails.${outcomeOfFailure(hook, shown)}`,
    evidence: `It ran, and exited with status ${status}: a program ${status === 127 ? 'was not found' : "can't be started"}.`,
    fix: 'Run the command by hand, and correct or install the program that it names.',
  };
}
