import type { Finding } from '../../../../core/inspection.js';
import { clip, slipOf } from '../../../../support/text.js';
import type { Rule } from '../../../inspector.js';
import { isNo, isYes, letters } from '../../config/definitions.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { type SkillView, skillsBySession } from '../../inspect/definitions.js';

/** Claude Code can't be asked which front matter keys a skill may have, so these only tell a slip from another tool's key. */
const skillKeys = [
  ...['name', 'description', 'when_to_use', 'argument-hint', 'arguments', 'disable-model-invocation', 'user-invocable'],
  ...['allowed-tools', 'disallowed-tools', 'model', 'effort', 'context', 'agent', 'hooks', 'paths', 'shell'],
];
/** Keys of other tools, and spellings that Claude Code reads too, which are one slip away from those. */
const otherKeys = ['agents', 'models', 'mode', 'content', 'disallowedTools', 'argument'];

/** A front matter key that is one slip from a real one. */
export const skillKeySlips: Rule<ClaudeSurvey> = {
  codes: ['front-matter-key'],
  check: (survey, trials) => ({
    findings: skillsBySession(survey, trials).flatMap(({ own }) => own.flatMap(misspeltKeys)),
  }),
};

/** Where the real key's effect would show, its absence is the evidence. */
function misspeltKeys({ definition: { file, values, lineOf }, name, listed }: SkillView): Finding[] {
  return Object.keys(values).flatMap((key): Finding | [] => {
    const meant = skillKeys.includes(key) || otherKeys.includes(key) ? undefined : slipOf(key, skillKeys);
    if (name === undefined || meant === undefined || meant in values) return [];
    const seen: Record<string, string | false> = {
      'disable-model-invocation':
        isYes(values[key]) && listed !== undefined && `${name} is in the skill listing, so the model can call it.`,
      'user-invocable': isNo(values[key]) && `${name} is among the session's commands.`,
      paths: listed !== undefined && `${name} is listed from the start.`,
      name: false,
      ...Object.fromEntries(
        ['description', 'when_to_use'].map((text) => [
          text,
          listed?.description !== undefined &&
            !letters(listed.description).includes(letters(String(values[key])).slice(0, 40)) &&
            `The listing has "${clip(listed.description, 80)}".`,
        ]),
      ),
    };
    const evidence =
      seen[meant] ??
      `${name} loaded with no complaint, and the documented key is ${meant}. Its effect was not exercised.`;
    if (evidence === false) return [];
    return {
      code: 'front-matter-key',
      file,
      line: lineOf(key),
      subject: key,
      message: `The key "${key}" has no effect.`,
      evidence,
      fix: `Did you mean "${meant}"?`,
    };
  });
}
