import type { Finding } from '../../../../core/inspection.js';
import { unique } from '../../../../support/json.js';
import { clip } from '../../../../support/text.js';
import type { FinishedTrials } from '../../../inspector.js';
import { readLeniently, syntaxEdits } from '../../../shared/config/lenient-json.js';
import { findJsonFault } from '../../../shared/config/saved-json.js';
import { type BadValue, editsFor } from '../../config/inert/bad-values.js';
import type { ClaudeSurvey, SettingsFile } from '../../config/survey.js';
import { droppedSettingsFiles, droppingValues, errorsIn } from '../../inspect/in-force.js';
import { knownNameRows } from '../../inspect/known-names.js';
import type { ClaudeRule } from '../rule.js';
import { eventAdvice } from './entry-advice.js';

/** A settings file that is ignored whole: one finding for each fault that would do that alone. */
export const droppedSettings: ClaudeRule = {
  codes: ['settings-dropped'],
  experiments: knownNameRows,
  check: (survey, trials) => ({
    findings: droppedSettingsFiles(survey, trials).flatMap((source) => whyDropped(source, survey, trials)),
    notChecked: survey.settings
      .filter((source) => !source.value && source.text.trim() !== '' && !readLeniently(source))
      .map(({ file }) => `The rules, keys and hooks in ${file}: its JSON is too broken to tell what was meant.`),
  }),
};

const hookShape = 'An event holds a list of {"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}.';
const because = (why: string): string => `The whole file is ignored, with every rule and hook in it, because ${why}.`;
const leftOut = (said: string): string => `Claude Code left it out of its settings, and said: ${said}`;

function whyDropped(source: SettingsFile, survey: ClaudeSurvey, trials: FinishedTrials): Finding | Finding[] {
  const { file, value, scope, text } = source;
  const fault = findJsonFault(source);
  const badValues = droppingValues(source, survey, trials);
  if (!fault || (value && badValues.every(({ keys }) => keys.length > 0)))
    return badValues.filter((bad) => !followsFromMend(bad, source)).map((bad) => badValueFinding(source, bad));
  const [error] = errorsIn(source, survey, trials);
  if (scope === 'policySettings' ? text.trim() === '' : !error) return [];
  return {
    code: 'settings-dropped',
    file,
    line: fault.line,
    subject: '',
    message: because(fault.why),
    evidence: error ? leftOut(error.message) : 'It is no JSON object, so the sessions ran without it.',
    fix: fault.fix,
    edits: value ? [{ file, kind: 'save-as-utf8' }] : syntaxEdits(source),
  };
}

/** If probe's own mend took out a required key, the complaint about that key is no second fault. */
const followsFromMend = ({ complaints }: BadValue, { mendedAt = [] }: SettingsFile): boolean =>
  complaints.some(({ path }) => mendedAt.some((keys) => `${path}.`.startsWith(`${keys.join('.')}.`)));

function badValueFinding(source: SettingsFile, bad: BadValue): Finding {
  const { file, value = {} } = source;
  const { keys, complaints, meant } = bad;
  const [{ path }] = complaints;
  const said = unique(complaints.map((one) => (one.path === path ? one.message : `${one.path}: ${one.message}`)));
  return {
    code: 'settings-dropped',
    file,
    line: source.lineOf(keys),
    subject: path,
    message: because(`of ${path}`),
    evidence: leftOut(said.map((text) => text.replace(/\.$/, '')).join('; ')),
    fix:
      meant === undefined
        ? `Correct ${path}.${keys[0] === 'hooks' ? ` ${hookShape}` : ''}`
        : `Write ${keys.join('.')} as ${clip(JSON.stringify(meant), 200)}.`,
    edits: editsFor(file, value, bad),
    ...(keys.length === 2 && keys[0] === 'hooks' && eventAdvice(source, String(keys[1]))),
  };
}
