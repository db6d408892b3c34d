import { isSlip } from '../../../support/text.js';
import type { Rule } from '../../inspector.js';
import type { ClaudeSurvey } from '../config/survey.js';

export type ClaudeRule = Rule<ClaudeSurvey>;

/** The known name that a misspelt one is a slip of, if there is exactly one. */
export function onlySlipOf(written: string, known: string[]): string | undefined {
  const near = known.includes(written) ? [] : known.filter((name) => isSlip(written, name));
  return new Set(near).size === 1 ? near[0] : undefined;
}

/** Whether a written name is one of `names`, with or without its plugin's or its folder's prefix. */
export const answersTo = (names: string[], written: string): boolean =>
  names.some((name) => `:${name}`.endsWith(`:${written}`));
