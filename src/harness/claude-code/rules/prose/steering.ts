import type { Finding } from '../../../../core/inspection.js';
import type { Json } from '../../../../support/json.js';
import { clip } from '../../../../support/text.js';
import { isSteeringKey, renameKey } from '../../../shared/prose/front-matter.js';
import { type Definition, isNo, isYes, letters } from '../../config/definitions.js';
import type { ClaudeSurvey } from '../../config/survey.js';

function phrasesIn(value: Json | undefined): string[] {
  if (typeof value === 'string') return isYes(value) || isNo(value) ? [] : value.split(/[,|\n]/);
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(phrasesIn) : [];
}

/** Some projects have a hook that reads such keys, and tells the model itself. */
const isReadByHook = (key: string, { hooks, texts }: ClaudeSurvey): boolean =>
  hooks.some(({ event, action }) => event === 'UserPromptSubmit' && /skill/i.test(action)) ||
  (hooks.length > 0 &&
    [...texts].some(([file, text]) => !/\.(md|json)$/.test(file) && text.includes(key) && /skill|agents/i.test(text)));

/** The keys that say when to use a skill, command or agent, in words that `told`, its entry in the request, lacks. */
export function unheardKeys(definition: Definition, name: string, told: string, survey: ClaudeSurvey): Finding[] {
  const { kind, file, values, lineOf } = definition;
  const heard = letters(`${name} ${told}`).toLowerCase();
  const isSteering = (key: string) => isSteeringKey(key) || (kind === 'agent' && key === 'when_to_use');
  return Object.keys(values)
    .filter(isSteering)
    .flatMap((key): Finding | [] => {
      const isOfFiles = /glob|appl|file/i.test(key);
      const lost = phrasesIn(values[key]).find((phrase) =>
        isOfFiles ? /\w/.test(phrase) && !told.includes(phrase.trim()) : !heard.includes(letters(phrase).toLowerCase()),
      );
      const hasPaths = isOfFiles && kind === 'skill' && values.paths;
      if (lost === undefined || hasPaths || isReadByHook(key, survey)) return [];
      const isWhenToUse =
        kind !== 'agent' &&
        /when/i.test(key) &&
        !/not/i.test(key) &&
        typeof values[key] === 'string' &&
        !values.when_to_use;
      const fix = isWhenToUse
        ? `Write when_to_use in place of ${key}.`
        : isOfFiles && kind === 'skill'
          ? `Write paths in place of ${key}, or name the files in the description.`
          : 'Say it in the description.';
      return {
        code: 'front-matter-key',
        file,
        line: lineOf(key),
        subject: key,
        message: `The model never sees what the ${kind} ${name} says under "${key}".`,
        evidence: `Its entry in the first request is "${clip(told, 80)}", without "${clip(lost.trim(), 40)}".`,
        fix,
        cause: key,
        ...(isWhenToUse && { edits: renameKey(file, lineOf(key), key, 'when_to_use') }),
      };
    });
}
