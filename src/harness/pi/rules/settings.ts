import type { Finding } from '../../../core/inspection.js';
import type { Rule } from '../../inspector.js';
import { encodingAdvice } from '../../shared/config/config-file.js';
import { makeStandInRow } from '../../shared/session/stand-in-row.js';
import type { PiSettings } from '../config/settings.js';
import type { PiSurvey } from '../config/survey.js';

const row = makeStandInRow('unparsed-settings', { 'workspace/.pi/settings.json': '{' });

const unparsedIn = ({ settings }: PiSurvey): PiSettings[] =>
  settings.filter(({ value, text }) => !value && text !== '');

/** A settings.json that is no JSON. The copy goes without it, and a stand-in shows that pi would drop it too. */
export const settingsRule: Rule<PiSurvey> = {
  codes: ['settings-dropped'],
  experiments: (survey) => (unparsedIn(survey).length > 0 ? [row] : []),
  check(survey, trials) {
    const isDropped = trials.get(row.id)?.reading.warnings.some(({ file }) => file?.endsWith('/.pi/settings.json'));
    if (isDropped) return { findings: unparsedIn(survey).map(toFinding) };
    return {
      notChecked: unparsedIn(survey).map(
        ({ file }) => `${file}: it is not valid JSON, and pi ${trials.version} doesn't say what it does then.`,
      ),
    };
  },
};

const toFinding = (source: PiSettings): Finding => ({
  code: 'settings-dropped',
  file: source.file,
  line: faultyLine(source.text),
  subject: '',
  message: 'The whole file is ignored, because it is not valid JSON.',
  evidence: 'On a copy with the same fault, pi warned of invalid settings and went on without them.',
  fix: encodingAdvice(source) ?? 'Correct the JSON, which takes no comments and no trailing commas.',
});

export function faultyLine(text: string): number {
  try {
    JSON.parse(text);
    return 1;
  } catch (error) {
    return text.slice(0, Number(/at position (\d+)/.exec(String(error))?.[1] ?? 0)).split('\n').length;
  }
}
