import { type FindingCode, findingCodes, isFindingCode } from '../../core/finding-codes.js';
import type { Finding } from '../../core/inspection.js';
import type { Inspector, Rule, Survey } from '../../harness/inspector.js';
import { lineWith } from '../../harness/shared/config/lines.js';
import type { PlacedWarning } from '../../harness/shared/session/placed-warning.js';
import { withoutCell } from '../../harness/subject.js';

/** The finding's message for each warning code. The warning's own sentence becomes the evidence. */
const messages: Partial<Record<FindingCode, (subject: string) => string>> = {
  'settings-dropped': () => 'The whole file is ignored, with every rule and hook in it.',
  'setting-skipped': (subject) => `${subject || 'An entry'} is skipped. The rest of the file holds.`,
  'rule-ineffective': (subject) => `The rule ${subject} never matches.`,
  'front-matter-invalid': () => "The front matter doesn't parse, so its description and every other key are lost.",
  'plugin-failed': () => "The plugin, or a part of it, doesn't load.",
  'mcp-failed': (subject) =>
    `${subject ? `The MCP server ${subject}` : 'An MCP server'} doesn't start, so its tools are missing.`,
  'skill-unlisted': () => 'The model is not offered this skill.',
  'path-missing': (subject) => `${subject ? `The path ${subject}` : 'A path'} leads nowhere.`,
  'listing-over-budget': () => 'The skill listing is over its budget, so some skills are cut short or left out.',
};

/** A warning that names one of the subject's files is a finding on it. */
export const warningRule = (inspector: Inspector): Rule => ({
  codes: [...(Object.keys(messages) as FindingCode[]), 'harness-warning'],
  check: (survey, trials) => ({
    findings: inspector.warnings(survey, trials).flatMap((warning) => toFinding(warning, survey) ?? []),
  }),
});

function toFinding(warning: PlacedWarning, survey: Survey): Finding | undefined {
  const { code, file, subject = '', said, suggestion } = warning;
  if (!isFindingCode(code) || file === undefined || !survey.files.includes(file)) return undefined;
  const message = messages[code]?.(subject);
  const evidence = withoutCell(survey, warning.message);
  return {
    code,
    file,
    line: warning.line ?? lineWith(survey.texts.get(file) ?? '', subject),
    subject,
    // For a warning with no sentence above, what the harness said is the finding.
    message: message ?? withoutCell(survey, said ?? warning.message),
    evidence: message ? evidence : 'The harness said so as it started.',
    fix: suggestion ? asAdvice(suggestion) : findingCodes[code].help,
    ...warning.finding,
  };
}

/** A suggestion is a whole sentence, or only the name that was probably meant. */
const asAdvice = (suggestion: string): string =>
  /\s.*[.?]$/s.test(suggestion)
    ? suggestion
    : `Did you mean ${/^"/.test(suggestion) ? suggestion : `"${suggestion}"`}?`;
