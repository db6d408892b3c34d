import { listOf } from '../../../core/fact.js';
import type { ListedSkill } from '../../../facts/session.js';
import { groupBy } from '../../../support/json.js';
import type { FinishedTrials, Trial } from '../../inspector.js';
import { valueAt } from '../../shared/config/saved-json.js';
import { type Definition, isDescribedAs } from '../config/definitions.js';
import type { Plugin } from '../config/plugins/survey.js';
import type { ClaudeSurvey } from '../config/survey.js';
import { sourcesOf } from '../read/sources.js';
import { fileNamedBy, warningsIn } from './in-force.js';
import { pluginState } from './plugins/faults.js';
import { sessionsOf } from './sessions.js';

/** The skills, commands and agents that one session shows: its plugins', and in the first those of the project and the home. */
export interface SessionDefinitions {
  trial: Trial;
  definitions: Definition[];
  /** Those that are not of a plugin that failed to load. */
  checked: Definition[];
  /** The plugins that loaded. `undefined` stands for the project and the home. */
  scopes: (Plugin | undefined)[];
}

export const definitionsBySession = (survey: ClaudeSurvey, trials: FinishedTrials): SessionDefinitions[] =>
  sessionsOf(survey, trials).map(({ plugins, trial }, index) => {
    const loaded = plugins.filter((plugin) => pluginState(plugin, trial, survey) === 'loaded');
    const scopes = [...(index === 0 ? [undefined] : []), ...loaded];
    const definitions = survey.definitions.filter((own) => (own.plugin ? plugins.includes(own.plugin) : index === 0));
    return { trial, definitions, scopes, checked: definitions.filter((own) => scopes.includes(own.plugin)) };
  });

export const agentNameIn = ({ names }: Definition, { observation }: Trial): string | undefined =>
  names.find((name) => listOf(observation.facts, 'agents')?.includes(name));

export interface SkillView {
  definition: Definition;
  /** The name that the session knows it by. */
  name?: string;
  listed?: ListedSkill;
}

export function viewSkills(definitions: Definition[], { evidence, reading }: Trial): SkillView[] {
  const known = new Set(sourcesOf(evidence).events.inventory.names);
  const listing = groupBy(reading.skills ?? [], ({ name }) => name);
  return definitions
    .filter(({ kind }) => kind !== 'agent')
    .map((definition) => {
      const name = definition.names.find((candidate) => listing.has(candidate) || known.has(candidate));
      // Older releases list each of several skills with one name.
      const entries = name === undefined ? undefined : listing.get(name);
      const own = entries?.find(({ description }) => isDescribedAs(definition, description));
      return { definition, name, listed: own ?? entries?.at(-1) };
    });
}

/** The skills and commands to check in each session: not those that a setting hides, or whose front matter is known to be lost. */
export const skillsBySession = (survey: ClaudeSurvey, trials: FinishedTrials) =>
  definitionsBySession(survey, trials)
    .filter(({ trial }) => trial.reading.skills !== null)
    .map(({ trial, checked }) => {
      const all = viewSkills(checked, trial);
      const unparsed = warningsIn(trial, 'front-matter-invalid').map((warning) => fileNamedBy(warning, survey));
      const own = all.filter(
        ({ definition }) => !hidingSetting(definition, survey) && !unparsed.includes(definition.file),
      );
      return { trial, all, own };
    });

/** The setting, with its file, that was written to keep a skill, command or agent from sessions. */
export function hidingSetting({ kind, names, plugin }: Definition, { settings }: ClaudeSurvey): string | undefined {
  return settings.flatMap(({ file, scope, value }) => {
    const locked = value?.strictPluginOnlyCustomization;
    const surface = kind === 'agent' ? 'agents' : 'skills';
    if (
      scope === 'policySettings' &&
      !plugin &&
      (locked === true || (Array.isArray(locked) && locked.includes(surface)))
    )
      return `strictPluginOnlyCustomization in ${file}`;
    const isOverridden =
      kind !== 'agent' && names.some((name) => (valueAt(value, ['skillOverrides', name]) ?? 'on') !== 'on');
    return isOverridden ? `skillOverrides in ${file}` : [];
  })[0];
}
