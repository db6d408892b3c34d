import type { ListedSkill } from '../../../facts/session.js';
import { groupBy, mapsIn, toList } from '../../../support/json.js';
import type { FinishedTrials, Trial } from '../../inspector.js';
import { valueAt } from '../../shared/config/saved-json.js';
import { type Definition, isDescribedAs, isYes } from '../config/definitions.js';
import type { Plugin } from '../config/plugins/survey.js';
import type { ClaudeSurvey } from '../config/survey.js';
import { fileNamedBy } from './in-force.js';
import { listIn, skillNamesIn, warningsIn } from './observed.js';
import { pluginState } from './plugins/faults.js';
import { sessionsOf } from './sessions.js';

/** The skills, commands and agents that one session shows. The first session also has the project's and the home's. */
export interface SessionDefinitions {
  trial: Trial;
  definitions: Definition[];
  /** The definitions without those of a plugin that failed to load. */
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

export const agentNameIn = ({ names }: Definition, trial: Trial): string | undefined =>
  names.find((name) => listIn(trial, 'agents')?.includes(name));

export interface SkillView {
  definition: Definition;
  /** The name that the session knows it by. */
  name?: string;
  listed?: ListedSkill;
}

/** The skills and the commands, which a session lists together. */
export const skillsIn = (definitions: Definition[]): Definition[] => definitions.filter(({ kind }) => kind !== 'agent');

/** Every name that a skill or command of the subject may get, in the folders below too. */
export const definedSkillNames = ({ definitions, nestedSkills }: ClaudeSurvey): string[] =>
  skillsIn([...definitions, ...nestedSkills]).flatMap(({ names }) => names);

export function viewSkills(definitions: Definition[], trial: Trial): SkillView[] {
  const known = new Set(skillNamesIn(trial));
  const listing = groupBy(trial.reading.skills ?? [], ({ name }) => name);
  return skillsIn(definitions).map((definition) => {
    const name = definition.names.find((candidate) => known.has(candidate));
    // Older releases list each of several skills with one name.
    const entries = name === undefined ? undefined : listing.get(name);
    const own = entries?.find(({ description }) => isDescribedAs(definition, description));
    return { definition, name, listed: own ?? entries?.at(-1) };
  });
}

export const isUserOnly = ({ values }: Definition): boolean => isYes(values['disable-model-invocation']);

/** The command that the model is offered under a user-only skill's name. A typed /name still runs the skill. */
export function commandListedFor({ definition, name, listed }: SkillView, all: SkillView[]): Definition | undefined {
  if (!listed || definition.kind !== 'skill' || !isUserOnly(definition)) return undefined;
  const namesakes = all.filter((other) => other.name === name).map((other) => other.definition);
  return namesakes.find(
    (other) => other.kind === 'command' && !isUserOnly(other) && isDescribedAs(other, listed.description),
  );
}

/** The skills that the session has, or that load once a file under their `paths` is touched. */
export const usableSkills = (views: SkillView[]): Definition[] =>
  views.filter(({ name, definition }) => name ?? definition.values.paths).map(({ definition }) => definition);

/** Each session's skills and commands. `own` lacks those that a setting hides or whose front matter is invalid. */
export const skillsBySession = (survey: ClaudeSurvey, trials: FinishedTrials) =>
  definitionsBySession(survey, trials)
    .filter(({ trial }) => trial.reading.skills !== null)
    .map(({ trial, checked }) => {
      const all = viewSkills(checked, trial);
      const unparsed = filesWithInvalidFrontMatter(trial, survey);
      const own = all.filter(
        ({ definition }) => !hidingSetting(definition, survey) && !unparsed.includes(definition.file),
      );
      return { trial, all, own };
    });

export const filesWithInvalidFrontMatter = (trial: Trial, survey: ClaudeSurvey): (string | undefined)[] =>
  warningsIn(trial, 'front-matter-invalid').map((warning) => fileNamedBy(warning, survey));

/** The setting, with its file, that was written to keep a skill, command or agent from sessions. */
export function hidingSetting({ kind, names, plugin }: Definition, { settings }: ClaudeSurvey): string | undefined {
  for (const { file, scope, value } of settings) {
    const locked = value?.strictPluginOnlyCustomization;
    const isLocked =
      locked === true || (Array.isArray(locked) && locked.includes(kind === 'agent' ? 'agents' : 'skills'));
    if (isLocked && scope === 'policySettings' && !plugin) return `strictPluginOnlyCustomization in ${file}`;
    const isOverridden = names.some((name) => (valueAt(value, ['skillOverrides', name]) ?? 'on') !== 'on');
    if (isOverridden && kind !== 'agent') return `skillOverrides in ${file}`;
  }
}

/** The servers that an agent declares itself. `mcpServers` is a map, or a list of maps and of names declared elsewhere. */
export const inlineServersIn = (values: Definition['values']): string[] =>
  mapsIn(toList(values.mcpServers)).flatMap(Object.keys);

/** Whether each plugin loaded in the session that judges it. */
export const pluginStates = (survey: ClaudeSurvey, trials: FinishedTrials) =>
  new Map(
    sessionsOf(survey, trials).flatMap(({ plugins, trial }) =>
      plugins.map((plugin) => [plugin, pluginState(plugin, trial, survey)] as const),
    ),
  );
