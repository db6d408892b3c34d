import type { Finding } from '../../../../core/inspection.js';
import { clip } from '../../../../support/text.js';
import { cutAtHash, quoteBrokenValues, quoteValue } from '../../../shared/prose/front-matter.js';
import { type Definition, letters } from '../../config/definitions.js';
import { fileNamedBy } from '../../inspect/in-force.js';
import { warningsIn } from '../../inspect/observed.js';
import type { ClaudeRule } from '../rule.js';

/** Front matter that Claude Code can't parse because a value lacks quotes. Its own warning covers other causes. */
export const unquotedValues: ClaudeRule = {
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

/** The start of a finding on one key of a skill, command or agent. Its subject is the definition's name unless one is given. */
export const findingOn = (
  { file, lineOf, names }: Definition,
  code: Finding['code'],
  key: string,
  subject = names[0],
) => ({ code, file, line: lineOf(key), subject });

/** The start of a finding on a key that has no effect. */
export const findingOnKey = (definition: Definition, key: string) => ({
  ...findingOn(definition, 'front-matter-key', key, key),
  cause: key,
});

/** Finds each description that ends early, where YAML sees a comment. `told` is its entry in the first request. */
export function cutTexts(definition: Definition, name: string, told: string): Finding[] {
  const { kind, file, text } = definition;
  return (kind === 'agent' ? ['description'] : ['description', 'when_to_use']).flatMap((key) => {
    const lost = cutAtHash(text, key);
    const isThere = lost === undefined || letters(lost) === '' || told.includes(lost.slice(0, 20));
    if (isThere || told.endsWith('…')) return [];
    return {
      ...findingOn(definition, 'description-cut', key, name),
      message: `The ${key} of ${name} ends at "#", which starts a YAML comment.`,
      evidence: `The first request has "${clip(told, 80)}", without "${clip(lost, 40)}".`,
      fix: 'Put it in quotes.',
      edits: quoteValue(file, text, key),
    };
  });
}

/** The mend for white space or a byte-order mark before front matter, which counts only at a file's very start. */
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
