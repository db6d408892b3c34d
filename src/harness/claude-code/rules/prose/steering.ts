import type { Finding } from '../../../../core/inspection.js';
import type { Json } from '../../../../support/json.js';
import { clip } from '../../../../support/text.js';
import { isSteeringKey, renameKey } from '../../../shared/prose/front-matter.js';
import { type Definition, isNo, isYes, letters } from '../../config/definitions.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { findingOnKey } from './front-matter.js';

function phrasesIn(value: Json | undefined): string[] {
  if (typeof value === 'string') return isYes(value) || isNo(value) ? [] : value.split(/[,|\n]/);
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(phrasesIn) : [];
}

/** Some projects have a hook that reads such keys, and tells the model itself. */
const isReadByHook = (key: string, { hooks, texts }: ClaudeSurvey): boolean =>
  hooks.some(({ event, action }) => event === 'UserPromptSubmit' && /skill/i.test(action)) ||
  (hooks.length > 0 &&
    [...texts].some(([file, text]) => !/\.(md|json)$/.test(file) && text.includes(key) && /skill|agents/i.test(text)));

/** Finds the keys that say when to use a skill, command or agent, and whose words are not in `told`, its entry in the request. */
export function unheardKeys(definition: Definition, name: string, told: string, survey: ClaudeSurvey): Finding[] {
  const { kind, values } = definition;
  const heard = letters(`${name} ${told}`).toLowerCase();
  const keys = Object.keys(values).filter((key) => isSteeringKey(key) || (kind === 'agent' && key === 'when_to_use'));
  return keys.flatMap((key) => {
    const lost = phrasesIn(values[key]).find((phrase) =>
      namesFiles(key)
        ? /\w/.test(phrase) && !told.includes(phrase.trim())
        : !heard.includes(letters(phrase).toLowerCase()),
    );
    const hasPaths = namesFiles(key) && kind === 'skill' && values.paths;
    if (lost === undefined || hasPaths || isReadByHook(key, survey)) return [];
    return {
      ...findingOnKey(definition, key),
      message: `The model never sees what the ${kind} ${name} says under "${key}".`,
      evidence: `Its entry in the first request is "${clip(told, 80)}", without "${clip(lost.trim(), 40)}".`,
      ...mendOf(definition, key),
    };
  });
}

const namesFiles = (key: string): boolean => /glob|appl|file/i.test(key);

function mendOf({ kind, file, values, lineOf }: Definition, key: string): Pick<Finding, 'fix' | 'edits'> {
  const saysWhen = /when/i.test(key) && !/not/i.test(key) && typeof values[key] === 'string';
  if (saysWhen && kind !== 'agent' && !values.when_to_use)
    return { fix: `Write when_to_use in place of ${key}.`, edits: renameKey(file, lineOf(key), key, 'when_to_use') };
  if (namesFiles(key) && kind === 'skill')
    return { fix: `Write paths in place of ${key}, or name the files in the description.` };
  return { fix: 'Say it in the description.' };
}
