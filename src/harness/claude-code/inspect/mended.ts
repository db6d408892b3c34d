import { isDeepStrictEqual } from 'node:util';
import type { KeyPath } from '../../../core/edit.js';
import { isMap, type Json } from '../../../support/json.js';
import type { FinishedTrials } from '../../inspector.js';
import { readLeniently } from '../../shared/config/lenient-json.js';
import { valueAt } from '../../shared/config/saved-json.js';
import type { Subject } from '../../subject.js';
import { type BadValue, emptyCommand, hookStandIn, startsWith } from '../config/inert/bad-values.js';
import { type ClaudeSurvey, type SettingsFile, survey as surveyOf } from '../config/survey.js';
import { droppingValues, isDropped } from './in-force.js';

/** The survey as it will be once each dropped settings file is mended. `undefined` if no such file can be mended. */
export function mendedSurvey(subject: Subject, survey: ClaudeSurvey, trials: FinishedTrials): ClaudeSurvey | undefined {
  const surveyWith = (replacementFor: (bad: BadValue, written: Json | undefined) => Json | undefined) => {
    const settings = survey.settings.map((source) => {
      if (!isDropped(source, survey, trials)) return source;
      const withReplacement = (bad: BadValue) => ({
        ...bad,
        meant: replacementFor(bad, valueAt(source.value, bad.keys)),
      });
      return mend(source, droppingValues(source, survey, trials).map(withReplacement)) ?? source;
    });
    if (settings.every((source) => survey.settings.includes(source))) return undefined;
    const mended = surveyOf(subject, settings);
    // Consent covers a list of commands, and a mend can turn a bad value into a command that is not on it.
    const listed = new Set([emptyCommand, ...survey.programs.map(({ command }) => command)]);
    return trials.consent && mended.programs.some(({ command }) => !listed.has(command)) ? undefined : mended;
  };
  return (
    surveyWith(({ keys, meant }, written) => meant ?? hookStandIn(written, keys)) ??
    surveyWith(({ keys }) => hookStandIn(undefined, keys))
  );
}

/** Replaces each bad value with what was meant, or removes it. Lines still refer to the file as it is saved. */
function mend(source: SettingsFile, badValues: BadValue[]): SettingsFile | undefined {
  if (!source.value) {
    const lenient = readLeniently(source);
    return lenient && { ...lenient, mendedAt: [] };
  }
  const inner = badValues.filter(({ keys }) => keys.length > 0);
  if (inner.length === 0)
    return source.encoding === 'utf-8' ? undefined : { ...source, encoding: 'utf-8', mendedAt: [] };
  const value = replaceBadValues(source.value, [], inner);
  const removed = inner.flatMap(({ keys, meant }) => (meant === undefined ? [keys] : []));
  const lineOf = (keys: KeyPath) => source.lineOf(savedKeys(keys, removed));
  const mendedAt = [...(source.mendedAt ?? []), ...inner.map(({ keys }) => keys)];
  return isMap(value) && !isDeepStrictEqual(value, source.value) ? { ...source, value, lineOf, mendedAt } : undefined;
}

function replaceBadValues(value: Json, keys: KeyPath, badValues: BadValue[]): Json | undefined {
  const within = badValues.filter((bad) => startsWith(bad.keys, keys));
  const own = within.find((bad) => bad.keys.length === keys.length);
  if (own) return own.meant;
  if (within.length === 0 || typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).flatMap(([key, inner]): [string, Json][] => {
    const kept = replaceBadValues(inner, [...keys, Array.isArray(value) ? Number(key) : key], within);
    return kept === undefined ? [] : [[key, kept]];
  });
  return Array.isArray(value) ? entries.map(([, inner]) => inner) : Object.fromEntries(entries);
}

/** The keys that a value had before entries were removed from the lists above it. */
function savedKeys(keys: KeyPath, removed: KeyPath[]): KeyPath {
  const saved: KeyPath = [];
  for (const key of keys) {
    const gone = removed
      .filter((other) => other.length === saved.length + 1 && startsWith(other, saved))
      .map((other) => Number(other.at(-1)))
      .sort((a, b) => a - b);
    saved.push(typeof key === 'number' ? gone.reduce((index, at) => index + Number(at <= index), key) : key);
  }
  return saved;
}
