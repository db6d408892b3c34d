import type { Finding } from '../../../../core/inspection.js';
import { slipOf } from '../../../../support/text.js';
import { quoteBrokenValues, readFrontMatter, renameKey } from '../../../shared/prose/front-matter.js';
import { isRuleFile } from '../../config/instructions.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { filesWithInvalidFrontMatter } from '../../inspect/definitions.js';
import { loadedFiles } from '../../inspect/observed.js';
import type { ClaudeRule } from '../rule.js';
import { openWithFrontMatter } from './front-matter.js';

/** A rule file that is in the first request although its front matter names files. */
export const ruleScope: ClaudeRule = {
  codes: ['rule-unscoped'],
  check(survey, trials) {
    const loaded = loadedFiles(survey, trials) ?? [];
    const unparsed = filesWithInvalidFrontMatter(trials.sessions[0].trial, survey);
    const rules = loaded.filter((file) => isRuleFile(file) && !unparsed.includes(file));
    return { findings: rules.flatMap((file) => checkScope(file, loaded, survey)) };
  },
};

function checkScope(file: string, loaded: string[], { texts, imports }: ClaudeSurvey): Finding | [] {
  const text = texts.get(file) ?? '';
  const { values, lineOf } = readFrontMatter(text);
  const key = Object.keys(values).find((name) => /^(globs?|applyTo)$/.test(name) || slipOf(name, ['paths']));
  if (key === undefined || values.alwaysApply === true) return [];
  const patterns = String(values[key] ?? '');
  const namesEveryFile = /(^|,)\s*\*\*?(\/\*+)?\s*(,|$)/.test(patterns);
  if (patterns === '' || namesEveryFile) return [];
  const seen = { code: 'rule-unscoped', evidence: 'It is in the first request, before any file was touched.' } as const;
  const importers = imports.filter(({ arriving }) => arriving === file);
  const importer =
    importers.find((item) => loaded.includes(item.file)) ?? importers.find((item) => isRuleFile(item.file));
  if (importer) {
    const rename = key === 'paths' ? '' : `, and write paths in place of ${key} in the rule`;
    return {
      ...seen,
      file: importer.file,
      line: importer.line,
      subject: importer.written,
      message: `The import loads ${file} in every session, and not only for ${patterns}.`,
      fix: `Remove the @${rename}. Claude Code loads the rule by itself once such a file is touched.`,
    };
  }
  const line = lineOf(key);
  const isMisnamed = key !== 'paths' && !('paths' in values);
  // Claude Code quotes a pattern on the key's own line by itself.
  const quoting = quoteBrokenValues(file, text)?.filter((edit) => edit.kind === 'replace' && edit.line !== line);
  const edits = [
    ...(isMisnamed ? renameKey(file, line, key, 'paths') : []),
    ...(quoting ?? openWithFrontMatter({ file, text }).edits ?? []),
  ];
  return {
    ...seen,
    file,
    line,
    subject: key,
    message: `The rule is loaded in every session, and not only for ${patterns}.`,
    fix: isMisnamed
      ? `Write paths in place of ${key}.`
      : 'Put each pattern in quotes, and open the file with its front matter.',
    cause: key,
    ...(edits.length > 0 && { edits }),
  };
}
