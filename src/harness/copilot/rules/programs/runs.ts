import type { Row } from '../../../../core/row.js';
import { type JsonObject, mapAt } from '../../../../support/json.js';
import type { Trials } from '../../../inspector.js';
import { valueAt } from '../../../shared/config/saved-json.js';
import { keepsLog, log, logOf } from '../../../shared/hooks/stand-ins.js';
import { inCell } from '../../../subject.js';
import type { CopilotHook } from '../../config/hooks.js';
import { type ProgramFile, savedLike } from '../../config/program-files.js';
import { hookSources } from '../../config/program-survey.js';
import { withHooksOnly } from '../../config/rewrite.js';
import type { CopilotSurvey } from '../../config/survey.js';

// With consent, one more session runs the folder's own hooks. The measured session can't serve, because it makes no
// call and doesn't tell one hook of a file from another.

const rowId = "a few calls, with the folder's hooks";

/** Wraps each command so that it logs its status, and can't stop the hooks or the calls after it. */
function withStatusLogs(value: JsonObject, source: ProgramFile, hooks: CopilotHook[]): JsonObject {
  const copy = structuredClone(withHooksOnly(value));
  for (const [index, { source: own, keys, commandKey, code }] of hooks.entries())
    if (own === source && code)
      mapAt(valueAt(copy, keys))[commandKey] = `(\n${code[0].text}\n) >/dev/null; ${log(`${index} $?`)}`;
  return copy;
}

export function runRows(survey: CopilotSurvey, done: Trials): Row[] {
  if (!done.consent || !survey.hooks.some(({ code }) => code)) return [];
  const row = done.inSubject(true);
  const texts = hookSources(survey).map((source) => [
    inCell(survey, source.file),
    savedLike(source, (value) => withStatusLogs(value, source, survey.hooks)),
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
  return [{ ...row, ...keepsLog, id: rowId, files, flags: { 'allow-tool': 'write' }, script }];
}

/** How the hook's command ended each time that it ran. */
export function statusesOf(hook: CopilotHook, { hooks }: CopilotSurvey, trials: Trials): number[] {
  const lines = logOf(trials.get(rowId)).map((line) => line.split(' ').map(Number));
  return lines.flatMap(([index, status = 0]) => (index === hooks.indexOf(hook) ? status : []));
}
