import type { Finding } from '../../../../core/inspection.js';
import { listSome } from '../../../../support/text.js';
import type { FinishedTrials } from '../../../inspector.js';
import type { ClaudeSurvey } from '../../config/survey.js';

/** Markdown that is saved as UTF-16. Read as UTF-8, it has a NUL beside each Latin letter. */
export function checkEncoding(
  { texts }: ClaudeSurvey,
  { sessions }: FinishedTrials,
): { findings: Finding[]; notChecked: string[] } {
  const files = [...texts].flatMap(([file, text]) =>
    file.endsWith('.md') && /^\uFFFD{2}.*\0/s.test(text) ? file : [],
  );
  if (files.length === 0) return { findings: [], notChecked: [] };
  const isGarbled = sessions
    .flatMap(({ trial }) => trial.evidence.main[0]?.messages ?? [])
    .some(({ parts }) => parts.some((part) => part.kind === 'text' && part.text.includes('\0')));
  if (!isGarbled)
    return { findings: [], notChecked: [`The text of ${listSome(files)}: it is UTF-16. Save it as UTF-8.`] };
  const findings = files.map(
    (file): Finding => ({
      code: 'not-loaded',
      file,
      line: 1,
      subject: '',
      message: 'The file is saved as UTF-16, so its text is garbled, and any front matter or import in it is lost.',
      evidence: 'The first request has UTF-16 text read as UTF-8, with a NUL beside each letter.',
      fix: 'Save it as UTF-8.',
      edits: [{ file, kind: 'save-as-utf8' }],
    }),
  );
  return { findings, notChecked: [] };
}
