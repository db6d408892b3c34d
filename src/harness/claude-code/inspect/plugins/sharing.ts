import { groupBy, unique } from '../../../../support/json.js';
import type { Trial, Trials } from '../../../inspector.js';
import { withDependencies } from '../../config/plugins/marketplaces.js';
import type { Plugin } from '../../config/plugins/survey.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { sourcesOf } from '../../read/sources.js';
import { warningsIn } from '../in-force.js';
import type { PluginSession } from '../sessions.js';
import { isLoaded } from './log.js';
import { placeInPlugin, suspectsOf } from './places.js';
import { planAlone } from './plans.js';

/** The plugins of a shared session that a session of their own might judge otherwise. The list grows as those end. */
export function inDoubt(shared: PluginSession, survey: ClaudeSurvey, done: Trials): Plugin[] {
  const { plugins, trial } = shared;
  const withoutPlugins = warningsIn(done.sessions[0]?.trial).map(({ message }) => message);
  const suspects = warningsIn(trial)
    .filter(({ message }) => !withoutPlugins.includes(message))
    .flatMap((warning) => suspectsOf(placeInPlugin(warning, survey), plugins, survey));
  const doubted = unique([...withLostTwins(shared, survey), ...suspects]);
  const others = plugins.filter((plugin) => !doubted.includes(plugin));
  return [...doubted, ...mayBeOverBudget({ ...shared, plugins: others }, survey, done)];
}

/** Claude Code loads a skill's file once, however many plugins link to it or list it. */
function withLostTwins({ plugins, trial }: PluginSession, { definitions }: ClaudeSurvey): Plugin[] {
  const known = new Set([...sourcesOf(trial.evidence).events.inventory.names, ...namesListedIn(trial)]);
  const skills = definitions.filter(({ kind }) => kind !== 'agent');
  const lost = [...groupBy(skills, ({ text }) => text).values()]
    .filter((twins) => twins.length > 1 && twins.some(({ names }) => names.some((name) => known.has(name))))
    .flatMap((twins) => twins.filter(({ names }) => !names.some((name) => known.has(name))));
  return plugins.filter((plugin) => lost.some((skill) => skill.plugin === plugin) && isLoaded(plugin, trial));
}

const namesListedIn = ({ reading }: Trial): string[] => (reading.skills ?? []).map(({ name }) => name);

const isOverBudget = (trial: Trial): boolean => warningsIn(trial, 'listing-over-budget').length > 0;

/**
 * The budget differs by release, model and settings, so it is never worked out. The plugin with the longest listing is
 * tried under the real one: if that fits, so does every shorter one. If not, the next is tried.
 */
function mayBeOverBudget({ plugins, trial }: PluginSession, survey: ClaudeSurvey, done: Trials): Plugin[] {
  if (done.sessions[0]?.trial.reading.skills === null) return [];
  // A policy can keep the budget from being lifted.
  if (trial.reading.skills === null || isOverBudget(trial))
    return plugins.filter((plugin) => survey.definitions.some((own) => own.plugin === plugin && own.kind !== 'agent'));
  const sizeOf = sizesIn(trial, survey);
  const longestFirst = plugins
    .map((plugin) => ({ plugin, ...sizeOf(plugin) }))
    .filter(({ bytes }) => bytes > 0)
    .sort((a, b) => b.bytes - a.bytes || b.characters - a.characters);
  const tried: Plugin[] = [];
  const fitting: Size[] = [];
  for (const { plugin, ...size } of longestFirst) {
    if (fitting.some((other) => covers(other, size))) continue;
    tried.push(plugin);
    const { id } = planAlone(plugin, survey);
    const own = done.get(id);
    if (!own && !done.failureOf(id)) break;
    if (own && !isOverBudget(own) && covers(sizesIn(own, survey)(plugin), size)) fitting.push(size);
  }
  return tried;
}

/** Releases count a listing by its characters or by its width, which lies between these two. */
interface Size {
  bytes: number;
  characters: number;
}

const covers = (one: Size, other: Size): boolean => one.bytes >= other.bytes && one.characters >= other.characters;

/** Gives what a plugin and those that it depends on add to a session's skill listing. */
function sizesIn({ reading }: Trial, { plugins, definitions }: ClaudeSurvey): (plugin: Plugin) => Size {
  const byPlugin = groupBy(reading.skills ?? [], ({ name }) => name.split(':')[0] ?? '');
  const byName = new Map(definitions.map(({ names: [name], values }) => [name, values.name]));
  // An entry has the front matter's name too, where that is not its folder's.
  const aliasOf = (name: string, plugin: string) => {
    const alias = `${plugin}:${byName.get(name)}`;
    return byName.get(name) === undefined || alias === name ? '' : ` (${alias})`;
  };
  return (plugin) => {
    const text = withDependencies([plugin], plugins)
      .filter(({ enabledAt }) => !enabledAt)
      .flatMap((own) =>
        (byPlugin.get(own.name) ?? []).map(
          ({ name, description = '' }) => `- ${name}${aliasOf(name, own.name)}: ${description}\n`,
        ),
      )
      .join('');
    return { bytes: Buffer.byteLength(text), characters: text.length };
  };
}
