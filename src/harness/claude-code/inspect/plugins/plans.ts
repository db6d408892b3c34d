import { memoize } from '../../../../support/memoize.js';
import { fromTop } from '../../../subject.js';
import { manifestFile } from '../../config/places.js';
import { withDependencies } from '../../config/plugins/marketplaces.js';
import { isUnder, type Plugin } from '../../config/plugins/survey.js';
import type { ClaudeSurvey } from '../../config/survey.js';

export interface PluginPlan {
  id: string;
  /** The plugins that are judged by this session. It also has those that they depend on, and the enabled ones. */
  plugins: Plugin[];
  /** Set if the plugins share the session only to save time. The listing's budget is then lifted. */
  isShared?: boolean;
}

/** A shared session needs a second one to check the listing's budget, so it saves nothing for fewer plugins. */
const fewestShared = 3;

const planned = { withConsent: memoize(groupPlugins), without: memoize(groupPlugins) };

/** Which plugins are loaded in which session. */
export const plansOf = (survey: ClaudeSurvey, consent: boolean): PluginPlan[] =>
  planned[consent ? 'withConsent' : 'without'](survey, consent);

export function planAlone(plugin: Plugin, { plugins }: ClaudeSurvey): PluginPlan {
  const others = plugins.filter(({ enabledAt }) => !enabledAt);
  const isFirst = others.find(({ name }) => name === plugin.name) === plugin;
  return { id: `plugin ${plugin.name}${isFirst ? '' : ` ${others.indexOf(plugin)}`}`, plugins: [plugin] };
}

/**
 * The Markdown and manifests of the plugins that a session doesn't load, by path from the top of the repository. They
 * are left out, because copying a large marketplace takes longer than the session does. Nothing is left out if the
 * project's own programs run, since they may read any file.
 */
export function unreadFiles(plan: PluginPlan, survey: ClaudeSurvey, withPrograms: boolean): Set<string> {
  const { plugins, pluginFiles, marketplace, programs, files, definitions, imports } = survey;
  const loaded = withDependencies([...plan.plugins, ...enabledPlugins(survey)], plugins);
  const absent = plugins.filter((plugin) => plugin.prefix !== '' && !loaded.includes(plugin));
  const ofPlugins = [marketplace?.source, ...pluginFiles.filter(({ plugin }) => !plugin?.enabledAt && plugin?.listing)];
  if (withPrograms && programs.some(({ file }) => ofPlugins.every((source) => source?.file !== file))) return new Set();
  const read = new Set([
    ...definitions.filter(({ plugin }) => !plugin).map(({ file }) => file),
    ...imports.map(({ arriving }) => arriving),
  ]);
  const isIn = (some: Plugin[], file: string) => some.some(({ prefix }) => isUnder(prefix, file));
  const unread = files
    .filter((file) => file.endsWith('.md') || file.endsWith(manifestFile))
    .filter((file) => !read.has(file) && !/(^|\/)\.claude\//.test(file) && isIn(absent, file) && !isIn(loaded, file));
  return new Set(unread.map((file) => fromTop(survey, file)));
}

export const enabledPlugins = ({ plugins }: ClaudeSurvey): Plugin[] => plugins.filter(({ enabledAt }) => enabledAt);

function groupPlugins(survey: ClaudeSurvey, consent: boolean): PluginPlan[] {
  const enabled = enabledPlugins(survey);
  const others = survey.plugins.filter(({ enabledAt }) => !enabledAt);
  const [only] = others;
  if (only && others.length === 1 && enabled.every(({ name }) => name !== only.name))
    return [{ id: `plugin ${only.name}`, plugins: [only, ...enabled] }];
  const able = new Set(others.filter((plugin) => canShare(plugin, survey, consent)));
  const sharing = others.filter((plugin) => withDependencies([plugin], others).every((own) => able.has(own)));
  const shared = sharing.length >= fewestShared ? sharing : [];
  return [
    { id: 'session', plugins: enabled },
    ...(shared.length > 0 ? [{ id: 'plugins', plugins: shared, isShared: true }] : []),
    ...others.filter((plugin) => !shared.includes(plugin)).map((plugin) => planAlone(plugin, survey)),
  ];
}

/** Whether a plugin can't change what a session makes of another: it starts nothing, and shares no name or JSON file. */
function canShare(plugin: Plugin, survey: ClaudeSurvey, consent: boolean): boolean {
  const { plugins, pluginFiles, hooks, servers, programs } = survey;
  const { name, prefix, listing } = plugin;
  const files = pluginFiles.filter((source) => source.plugin === plugin).map(({ file }) => file);
  const clashes = (other: Plugin) =>
    other.name === name ||
    other.listing?.entry.name === listing?.entry.name ||
    (other.prefix === prefix && files.length > 0);
  const hasPrograms =
    [...hooks, ...servers].some(({ source }) => source.plugin === plugin) ||
    programs.some(({ file }) => files.includes(file)) ||
    ['lspServers', 'monitors', 'experimental', 'settings'].some((key) => listing?.entry[key] !== undefined);
  return (
    listing !== undefined && !(consent && hasPrograms) && plugins.every((other) => other === plugin || !clashes(other))
  );
}
