import type { Finding } from '../../../core/inspection.js';
import { toList } from '../../../support/json.js';
import { listSome } from '../../../support/text.js';
import type { FinishedTrials, Rule } from '../../inspector.js';
import { isRemoteBundle, marketplacesOf, sourcePolicies } from '../config/plugins/copies.js';
import {
  dependenciesOf,
  dependencyId,
  idOf,
  isUnlisted,
  type Listing,
  listingsIn,
  localPrefix,
  pluginWithId,
  withDependencies,
} from '../config/plugins/marketplaces.js';
import type { ClaudeSurvey } from '../config/survey.js';
import { couldNotAsk } from '../inspect/experiment.js';
import { entryFault, entryFinding, marketplaceFault, pluginState } from '../inspect/plugins/faults.js';
import { ownSessionRows, sessionsOf } from '../inspect/sessions.js';

/** A marketplace or an entry that can't be installed, an enabled plugin that isn't there, and what lies elsewhere. */
export const marketplaceEntries: Rule<ClaudeSurvey> = {
  codes: ['plugin-failed'],
  experiments: ownSessionRows,
  check: (survey, trials) => ({
    findings: [...faultsOfMarketplaces(survey, trials), ...faultsOfSettings(survey)],
    notChecked: [
      ...elsewhere(survey),
      ...unexplained(survey, trials),
      ...unanswered(survey, trials),
      ...sourcePoliciesIn(survey),
    ],
  }),
};

function faultsOfMarketplaces(survey: ClaudeSurvey, trials: FinishedTrials): Finding[] {
  const sessions = sessionsOf(survey, trials);
  return marketplacesOf(survey).flatMap((marketplace) => {
    // A session reads a marketplace once it is to load a plugin from there.
    const reading =
      sessions.find(({ plugins }) => plugins.some(({ listing }) => listing?.marketplace === marketplace)) ??
      trials.sessions[0];
    const whole = marketplaceFault(marketplace, reading.trial, survey);
    const ofEntries = listingsIn(marketplace).flatMap((listing) => {
      const plugin = survey.plugins.find(
        (own) => own.listing?.marketplace === marketplace && own.listing.index === listing.index,
      );
      if (!plugin)
        return marketplace === survey.marketplace
          ? (entryFault(listing, reading.trial, survey) ?? withoutFiles(listing, survey))
          : [];
      const { trial } = sessions.find(({ plugins }) => plugins.includes(plugin)) ?? reading;
      const unlisted = toList(listing.entry.dependencies ?? [])
        .map((item) => dependencyId(item, plugin))
        .filter((id) => isUnlisted(id, plugin));
      const evidence = `It depends on ${unlisted.join(', ')}, which the marketplace doesn't list.`;
      const fix = 'Correct the name, or add an entry for it.';
      return (
        entryFault(listing, trial, survey) ??
        (unlisted.length > 0 ? entryFinding(listing, ['dependencies'], evidence, fix) : [])
      );
    });
    return [...(whole ? [whole] : []), ...ofEntries];
  });
}

function withoutFiles(listing: Listing, survey: ClaudeSurvey): Finding | [] {
  const prefix = localPrefix(survey, listing);
  if (prefix === undefined) return [];
  return entryFinding(listing, ['source'], `There are no files under ${prefix}.`, 'Correct its source.');
}

const faultsOfSettings = ({ absentPlugins }: ClaudeSurvey): Finding[] =>
  absentPlugins.flatMap(({ id, file, line, why, fix }): Finding[] => {
    const message = `The plugin ${id} is enabled, and can't be installed.`;
    const evidence = `There is nothing to install: ${why}.`;
    return fix === undefined ? [] : [{ code: 'plugin-failed', file, line, subject: id, message, evidence, fix }];
  });

function elsewhere(survey: ClaudeSurvey): string[] {
  const { marketplace, plugins, skillPlugins, absentPlugins } = survey;
  const remote = (marketplace ? listingsIn(marketplace) : [])
    .filter((listing) => listing.entry.source !== undefined && localPrefix(survey, listing) === undefined)
    .map(({ entry }) => String(entry.name));
  return [
    ...(remote.length > 0 ? [`Plugins that lie elsewhere: ${remote.join(', ')}.`] : []),
    ...absentPlugins
      .filter(({ fix }) => fix === undefined)
      .map(({ id, file, why }) => `The plugin ${id}, which ${file} enables: ${why}, and nothing is fetched.`),
    ...[...plugins, ...skillPlugins].flatMap((plugin) => {
      const brought = withDependencies([plugin], plugins);
      const lacking = [
        ...dependenciesOf(plugin).filter((id) => !pluginWithId(id, brought) && !isUnlisted(id, plugin)),
        ...[plugin.manifest, plugin.listing?.entry]
          .flatMap((declared) => toList(declared?.mcpServers ?? []))
          .filter(isRemoteBundle),
      ];
      return lacking.length > 0
        ? `What the plugin ${plugin.name} needs from elsewhere (${[...new Set(lacking)].join(', ')}): nothing is fetched, so it was loaded without.`
        : [];
    }),
  ];
}

function unexplained(survey: ClaudeSurvey, trials: FinishedTrials): string[] {
  const ids = sessionsOf(survey, trials).flatMap(({ plugins, trial }) =>
    plugins.flatMap((plugin) =>
      plugin.listing && pluginState(plugin, trial, survey) === 'unknown' ? idOf(plugin.listing) : [],
    ),
  );
  return ids.length > 0
    ? [
        `What is in ${listSome(ids)}: Claude Code ${trials.version} didn't load it, and gave no cause that probe can read.`,
      ]
    : [];
}

const unanswered = (survey: ClaudeSurvey, trials: FinishedTrials): string[] =>
  ownSessionRows(survey, trials)
    .filter(({ id }) => trials.failureOf(id))
    .map(({ id }) => couldNotAsk(`The skill listing of the ${id} by itself`, trials));

const sourcePoliciesIn = ({ settings, plugins }: ClaudeSurvey): string[] =>
  settings.flatMap(({ file, value = {}, scope }) =>
    sourcePolicies
      .filter((key) => scope === 'policySettings' && key in value && plugins.some(({ listing }) => listing))
      .map((key) => `${key} in ${file}: plugins were loaded from copies, whose source is another.`),
  );
