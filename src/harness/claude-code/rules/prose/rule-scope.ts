import type { Finding } from '../../../../core/inspection.js';
import { slipOf } from '../../../../support/text.js';
import { readFrontMatter } from '../../../front-matter.js';
import type { Rule } from '../../../inspector.js';
import { isRuleFile } from '../../config/imports.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { loadedFiles } from '../../inspect/loaded-files.js';

/** A rule file that is in the first request although its front matter names files. */
export const ruleScope: Rule<ClaudeSurvey> = {
  codes: ['rule-unscoped'],
  check: (survey, trials) => ({
    findings: loadedFiles(survey, trials)
      ?.filter(isRuleFile)
      .flatMap((file) => checkScope(file, survey)),
  }),
};

function checkScope(file: string, { texts }: ClaudeSurvey): Finding[] {
  const { values, lineOf } = readFrontMatter(texts.get(file) ?? '');
  const key = Object.keys(values).find(
    (name) => ['globs', 'glob', 'applyTo'].includes(name) || slipOf(name, ['paths']),
  );
  const patterns = key === undefined ? '' : String(values[key] ?? '');
  if (
    key === undefined ||
    values.alwaysApply === true ||
    patterns === '' ||
    /(^|,)\s*\*\*(\/\*+)?\s*(,|$)/.test(patterns)
  )
    return [];
  const fix =
    key === 'paths'
      ? 'Put each pattern in quotes, and open the file with its front matter.'
      : `Write paths in place of ${key}.`;
  const message = `The rule is loaded in every session, and not only for ${patterns}.`;
  return [
    {
      code: 'rule-unscoped',
      file,
      line: lineOf(key),
      subject: key,
      message,
      evidence: 'It is in the first request, before any file was touched.',
      fix,
    },
  ];
}
