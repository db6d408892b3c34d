import type { Finding } from '../../../../core/inspection.js';
import type { Json } from '../../../../support/json.js';
import { clip, slipOf } from '../../../../support/text.js';
import { renameKey, skillKeysInUse } from '../../../shared/prose/front-matter.js';
import { toolsInList } from '../../config/declared.js';
import { isDescribedAs, isNo, isYes, letters } from '../../config/definitions.js';
import { sampleCalls } from '../../config/sample-calls.js';
import { type SkillView, skillsBySession } from '../../inspect/definitions.js';
import type { ClaudeRule } from '../rule.js';
import { findingOnKey } from './front-matter.js';
import { unheardKeys } from './steering.js';

/** Keys of other tools that are one slip away from a skill's. */
const otherKeys = ['agents', 'models', 'mode', 'content', 'argument'];
/** A slip in these loses nothing. */
const bookkeeping = ['license', 'compatibility', 'metadata', 'version'];
/** These keys allow more or start programs, so a slip of one gets no edit. */
const widening = ['allowed-tools', 'hooks', 'shell'];

/** A front matter key that is one slip from a real one, or that was meant for the model and never reaches it. */
export const skillKeySlips: ClaudeRule = {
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

function misspeltKeys(view: SkillView): Finding[] {
  const { file, values, lineOf } = view.definition;
  return Object.keys(values).flatMap((key) => {
    const meant = meantBy(key, values[key]);
    if (view.name === undefined || meant === undefined || meant in values || bookkeeping.includes(meant)) return [];
    const evidence = evidenceOfNoEffect(meant, values[key], view);
    if (!evidence) return [];
    return {
      ...findingOnKey(view.definition, key),
      message: `The key "${key}" has no effect.`,
      evidence,
      fix: `Did you mean "${meant}"?`,
      ...(!widening.includes(meant) && { edits: renameKey(file, lineOf(key), key, meant) }),
    };
  });
}

/** Says how the session lacks the real key's effect. It gives `false` if the session is as that key would make it. */
function evidenceOfNoEffect(meant: string, value: Json | undefined, { name, listed }: SkillView): string | false {
  if (meant === 'name') return false;
  if (meant === 'paths') return listed !== undefined && `${name} is listed from the start.`;
  if (meant === 'user-invocable') return isNo(value) && `${name} is among the session's commands.`;
  if (meant === 'disable-model-invocation')
    return isYes(value) && listed !== undefined && `${name} is in the skill listing, so the model can call it.`;
  if (meant !== 'description' && meant !== 'when_to_use')
    return `${name} loaded with no complaint, and the documented key is ${meant}. Its effect was not exercised.`;
  const told = listed?.description;
  const isLost = told !== undefined && !letters(told).includes(letters(String(value)).slice(0, 40));
  return isLost && `The listing has "${clip(told, 80)}".`;
}
