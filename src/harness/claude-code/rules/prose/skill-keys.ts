import type { Finding } from '../../../../core/inspection.js';
import type { Json } from '../../../../support/json.js';
import { clip, slipOf } from '../../../../support/text.js';
import type { Rule } from '../../../inspector.js';
import { renameKey, skillKeysInUse } from '../../../shared/prose/front-matter.js';
import { toolsInList } from '../../config/declared.js';
import { isDescribedAs, isNo, isYes, letters } from '../../config/definitions.js';
import { sampleCalls } from '../../config/sample-calls.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { type SkillView, skillsBySession } from '../../inspect/definitions.js';
import { unheardKeys } from './steering.js';

/** Keys of other tools that are one slip away from a skill's. */
const otherKeys = ['agents', 'models', 'mode', 'content', 'argument'];
/** A slip in these loses nothing. */
const bookkeeping = ['license', 'compatibility', 'metadata', 'version'];
/** The right key would allow more or start programs, which is for the author to choose. */
const widening = ['allowed-tools', 'hooks', 'shell'];

/** A front matter key that is one slip from a real one, or that was meant for the model and never reaches it. */
export const skillKeySlips: Rule<ClaudeSurvey> = {
  codes: ['front-matter-key'],
  check: (survey, trials) => ({
    findings: skillsBySession(survey, trials).flatMap(({ own }) =>
      own.flatMap((view) => {
        const { definition, name, listed } = view;
        const unheard =
          name && listed?.description && isDescribedAs(definition, listed.description)
            ? unheardKeys(definition, name, listed.description, survey)
            : [];
        return [...misspeltKeys(view), ...unheard];
      }),
    ),
  }),
};

function meantBy(key: string, value: Json | undefined): string | undefined {
  // Copilot's prompt files have `tools` too, with other names in it.
  if (key === 'tools')
    return toolsInList(value).some((tool) => Object.hasOwn(sampleCalls(), tool)) ? 'allowed-tools' : undefined;
  return skillKeysInUse.includes(key) || otherKeys.includes(key) ? undefined : slipOf(key, skillKeysInUse);
}

/** Where the real key's effect would show, its absence is the evidence. */
function misspeltKeys({ definition: { file, values, lineOf }, name, listed }: SkillView): Finding[] {
  return Object.keys(values).flatMap((key): Finding | [] => {
    const meant = meantBy(key, values[key]);
    if (name === undefined || meant === undefined || meant in values || bookkeeping.includes(meant)) return [];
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
      cause: key,
      ...(!widening.includes(meant) && { edits: renameKey(file, lineOf(key), key, meant) }),
    };
  });
}
