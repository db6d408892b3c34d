import type { Finding } from '../../../../core/inspection.js';
import { clip } from '../../../../support/text.js';
import type { Rule } from '../../../inspector.js';
import { cutAtHash, quoteBrokenValues, quoteValue } from '../../../shared/prose/front-matter.js';
import { type Definition, letters } from '../../config/definitions.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { fileNamedBy, warningsIn } from '../../inspect/in-force.js';

/** Front matter that Claude Code can't parse for want of quotes. Its own warning stands for any other. */
export const unquotedValues: Rule<ClaudeSurvey> = {
  codes: ['front-matter-invalid'],
  check: (survey, { sessions }) => ({
    findings: sessions
      .flatMap(({ trial }) => warningsIn(trial, 'front-matter-invalid'))
      .flatMap((warning): Finding | [] => {
        const file = fileNamedBy(warning, survey) ?? '';
        const edits = quoteBrokenValues(file, survey.texts.get(file) ?? '');
        const [first] = edits ?? [];
        if (first?.kind !== 'replace') return [];
        return {
          code: 'front-matter-invalid',
          file,
          line: first.line,
          subject: warning.subject ?? '',
          message: "The front matter doesn't parse, so every key in it is lost.",
          evidence: `Claude Code logged: ${warning.said}`,
          fix: `Put the value in quotes: ${clip(first.to.trim(), 80)}`,
          edits,
        };
      }),
  }),
};

/** A key's text that ends where YAML sees a comment. `told` is what the first request says of its owner. */
export function cutTexts({ kind, file, text, lineOf }: Definition, name: string, told: string): Finding[] {
  return (kind === 'agent' ? ['description'] : ['description', 'when_to_use']).flatMap((key): Finding | [] => {
    const lost = cutAtHash(text, key);
    const isThere = lost === undefined || letters(lost) === '' || told.includes(lost.slice(0, 20));
    if (isThere || told.endsWith('…')) return [];
    return {
      code: 'description-cut',
      file,
      line: lineOf(key),
      subject: name,
      message: `The ${key} of ${name} ends at "#", which starts a YAML comment.`,
      evidence: `The first request has "${clip(told, 80)}", without "${clip(lost, 40)}".`,
      fix: 'Put it in quotes.',
      edits: quoteValue(file, text, key),
    };
  });
}

/** The mend for what stands before front matter, which counts only at a file's very start. */
export function openWithFrontMatter(
  definition: Pick<Definition, 'file' | 'text' | 'hasByteOrderMark'>,
): Partial<Pick<Finding, 'fix' | 'edits'>> {
  const { file, text, hasByteOrderMark } = definition;
  const above = /^\s+(?=---\s*\n)/.exec(text)?.[0].replaceAll('\r\n', '\n');
  if (above)
    return {
      fix: 'Remove the white space before the first ---.',
      edits: [{ file, kind: 'replace', line: 1, from: `${above}---`, to: '---' }],
    };
  if (!hasByteOrderMark || !text.startsWith('---')) return {};
  return { fix: 'Save it as UTF-8 with no byte-order mark.', edits: [{ file, kind: 'save-as-utf8' }] };
}
