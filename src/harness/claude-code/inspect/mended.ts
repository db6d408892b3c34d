import type { FinishedTrials } from '../../inspector.js';
import type { Subject } from '../../subject.js';
import { type ClaudeSurvey, survey as surveyOf } from '../config/survey.js';
import { isDropped } from './in-force.js';

/** The survey with each dropped settings file made acceptable. `undefined` if there is no such file that can be. */
export function mendedSurvey(subject: Subject, survey: ClaudeSurvey, trials: FinishedTrials): ClaudeSurvey | undefined {
  const dropped = survey.settings.filter((source) => isDropped(source, survey, trials));
  return dropped.length > survey.settings.length ? surveyOf(subject) : undefined;
}
