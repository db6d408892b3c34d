import { groupBy, unique } from '../../../../support/json.js';
import type { Trial, Trials } from '../../../inspector.js';
import type { Definition } from '../../config/definitions.js';
import { withDependencies } from '../../config/plugins/marketplaces.js';
import type { Plugin } from '../../config/plugins/survey.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { skillsIn } from '../definitions.js';
import { isListingOverBudget, skillNamesIn, warningsIn } from '../observed.js';
import type { PluginSession } from '../sessions.js';
import { isLoaded } from './log.js';
import { placeInPlugin, suspectsOf } from './places.js';
import { planAlone } from './plans.js';

/** The plugins of a shared session that need a session of their own. The list grows as those sessions end. */
export function pluginsInDoubt(shared: PluginSession, survey: ClaudeSurvey, done: Trials): Plugin[] {
  const { plugins, trial } = shared;
  const withoutPlugins = warningsIn(done.sessions[0]?.trial).map(({ message }) => message);
  const suspects = warningsIn(trial)
    .filter(({ message }) => !withoutPlugins.includes(message))
    .flatMap((warning) => suspectsOf(placeInPlugin(warning, survey), plugins, survey));
  const doubted = unique([...withLostDuplicates(shared, survey), ...suspects]);
  const others = plugins.filter((plugin) => !doubted.includes(plugin));
  return [...doubted, ...mayBeOverBudget({ ...shared, plugins: others }, survey, done)];
}

/** Claude Code loads a skill's file once, however many plugins link to it or list it. */
function withLostDuplicates({ plugins, trial }: PluginSession, { definitions }: ClaudeSurvey): Plugin[] {
  const known = new Set(skillNamesIn(trial));
  const isKnown = ({ names }: Definition) => names.some((name) => known.has(name));
  const lost = [...groupBy(skillsIn(definitions), ({ text }) => text).values()]
    .filter((copies) => copies.some(isKnown))
    .flatMap((copies) => copies.filter((copy) => !isKnown(copy)));
  return plugins.filter((plugin) => lost.some((skill) => skill.plugin === plugin) && isLoaded(plugin, trial));
}

/**
 * The budget differs by release, model and settings, so it is never worked out. The plugin with the longest listing is
 * tried under the real one: if that fits, so does every shorter one. If not, the next is tried.
 */
function mayBeOverBudget({ plugins, trial }: PluginSession, survey: ClaudeSurvey, done: Trials): Plugin[] {
  if (done.sessions[0]?.trial.reading.skills === null) return [];
  // A policy can keep the budget from being lifted.
  if (trial.reading.skills === null || isListingOverBudget(trial))
    return plugins.filter((plugin) => survey.definitions.some((own) => own.plugin === plugin && own.kind !== 'agent'));
  const sizeOf = sizesIn(trial, survey);
  const longestFirst = plugins
    .map((plugin) => ({ plugin, ...sizeOf(plugin) }))
    .filter(({ bytes }) => bytes > 0)
    .sort((a, b) => b.bytes - a.bytes || b.characters - a.characters);
  const tried: Plugin[] = [];
  const fitting: ListingSize[] = [];
  for (const { plugin, ...size } of longestFirst) {
    if (fitting.some((other) => covers(other, size))) continue;
    tried.push(plugin);
    const { id } = planAlone(plugin, survey);
    const own = done.get(id);
    if (!own && !done.failureOf(id)) break;
    if (own && !isListingOverBudget(own) && covers(sizesIn(own, survey)(plugin), size)) fitting.push(size);
  }
  return tried;
}

/** Releases measure a listing in characters or in columns, and the columns lie between these two figures. */
interface ListingSize {
  bytes: number;
  characters: number;
}

const covers = (one: ListingSize, other: ListingSize): boolean =>
  one.bytes >= other.bytes && one.characters >= other.characters;

/** Makes a function that measures what a plugin and its dependencies add to a session's skill listing. */
function sizesIn({ reading }: Trial, { plugins, definitions }: ClaudeSurvey): (plugin: Plugin) => ListingSize {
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
