import type { Finding } from '../../../../core/inspection.js';
import { textsOf } from '../../../../protocol/request.js';
import { sentenceAbout } from '../../../guarding.js';
import type { FinishedTrials } from '../../../inspector.js';
import { aboutFile } from '../../../shared/findings.js';
import type { ClaudeSurvey } from '../../config/survey.js';

/** Finds Markdown that is saved as UTF-16. Read as UTF-8, such a file has a NUL beside each Latin letter. */
export function checkEncoding({ texts }: ClaudeSurvey, { sessions }: FinishedTrials): (Finding | string)[] {
  const files = [...texts].flatMap(([file, text]) =>
    file.endsWith('.md') && /^\uFFFD{2}.*\0/s.test(text) ? file : [],
  );
  const isGarbled = sessions
    .flatMap(({ trial }) => trial.evidence.main[0]?.messages ?? [])
    .flatMap(textsOf)
    .some((text) => text.includes('\0'));
  if (!isGarbled) return sentenceAbout(files, (list) => `The text of ${list}: it is UTF-16. Save it as UTF-8.`);
  return files.map((file) => ({
    ...aboutFile('not-loaded', file),
    message: 'The file is saved as UTF-16, so its text is garbled, and any front matter or import in it is lost.',
    evidence: 'The first request has UTF-16 text read as UTF-8, with a NUL beside each letter.',
    fix: 'Save it as UTF-8.',
    edits: [{ file, kind: 'save-as-utf8' }],
  }));
}
