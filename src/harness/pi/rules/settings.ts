import type { Finding } from '../../../core/inspection.js';
import type { Rule } from '../../inspector.js';
import { type ConfigFile, encodingAdvice } from '../../shared/config/config-file.js';
import { findJsonFault, type SavedJson } from '../../shared/config/saved-json.js';
import { aboutFile } from '../../shared/findings.js';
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

/** The part of a finding that says where a file stops being JSON. */
export const invalidJsonFinding = ({ file, text }: ConfigFile) => ({
  ...aboutFile('settings-dropped', file),
  line: findJsonFault({ text } as SavedJson)?.line ?? 1,
  fix: 'Correct the JSON, which takes no comments and no trailing commas.',
});

function toFinding(source: PiSettings): Finding {
  const found = invalidJsonFinding(source);
  return {
    ...found,
    message: 'The whole file is ignored, because it is not valid JSON.',
    evidence: 'On a copy with the same fault, pi warned of invalid settings and went on without them.',
    fix: encodingAdvice(source) ?? found.fix,
  };
}
