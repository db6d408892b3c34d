import type { Finding } from '../../../core/inspection.js';
import { toList, unique } from '../../../support/json.js';
import { sentenceAbout } from '../../guarding.js';
import type { FinishedTrials } from '../../inspector.js';
import { isRemoteBundle, marketplacesOf, sourcePolicies } from '../config/plugins/copies.js';
import {
  declaredUnder,
  dependenciesOf,
  dependencyId,
  idOf,
  isUnlisted,
  type Listing,
  listingsIn,
  localPrefix,
  pluginListedAt,
  pluginWithId,
  withDependencies,
} from '../config/plugins/marketplaces.js';
import type { Plugin } from '../config/plugins/survey.js';
import type { ClaudeSurvey } from '../config/survey.js';
import { pluginStates } from '../inspect/definitions.js';
import { couldNotAsk } from '../inspect/experiment.js';
import { entryFault, entryFinding, marketplaceFault } from '../inspect/plugins/faults.js';
import { ownSessionRows, sessionsOf } from '../inspect/sessions.js';
import type { ClaudeRule } from './rule.js';

/** A marketplace or an entry that can't be installed, an enabled plugin that isn't there, and what lies elsewhere. */
export const marketplaceEntries: ClaudeRule = {
  codes: ['plugin-failed'],
  experiments: ownSessionRows,
  check: (survey, trials) => ({
    findings: [...marketplaceFindings(survey, trials), ...absentPluginFindings(survey)],
    notChecked: [
      ...remoteParts(survey),
      ...unexplainedAbsences(survey, trials),
      ...failedOwnSessions(survey, trials),
      ...sourcePoliciesIn(survey),
    ],
  }),
};

function marketplaceFindings(survey: ClaudeSurvey, trials: FinishedTrials): Finding[] {
  const sessions = sessionsOf(survey, trials);
  const trialWith = (isWanted: (plugin: Plugin) => boolean) =>
    sessions.find(({ plugins }) => plugins.some(isWanted))?.trial;
  return marketplacesOf(survey).flatMap((marketplace) => {
    // A session reads a marketplace only if it is to load a plugin from there.
    const reader = trialWith(({ listing }) => listing?.marketplace === marketplace) ?? trials.sessions[0].trial;
    const ofEntries = listingsIn(marketplace).map((listing) => {
      const plugin = pluginListedAt(listing, survey.plugins);
      if (plugin)
        return (
          entryFault(listing, trialWith((own) => own === plugin) ?? reader, survey) ??
          unlistedDependencies(listing, plugin)
        );
      return marketplace === survey.marketplace
        ? (entryFault(listing, reader, survey) ?? emptySource(listing, survey))
        : undefined;
    });
    return [marketplaceFault(marketplace, reader, survey), ...ofEntries].filter((finding) => finding !== undefined);
  });
}

function unlistedDependencies(listing: Listing, plugin: Plugin): Finding | undefined {
  const unlisted = toList(listing.entry.dependencies ?? [])
    .map((item) => dependencyId(item, plugin))
    .filter((id) => isUnlisted(id, plugin));
  if (unlisted.length === 0) return undefined;
  const evidence = `It depends on ${unlisted.join(', ')}, which the marketplace doesn't list.`;
  return entryFinding(listing, ['dependencies'], evidence, 'Correct the name, or add an entry for it.');
}

function emptySource(listing: Listing, survey: ClaudeSurvey): Finding | undefined {
  const prefix = localPrefix(survey, listing);
  if (prefix === undefined) return undefined;
  return entryFinding(listing, ['source'], `There are no files under ${prefix}.`, 'Correct its source.');
}

const absentPluginFindings = ({ absentPlugins }: ClaudeSurvey): Finding[] =>
  absentPlugins.flatMap(({ id, file, line, why, fix }) => {
    const message = `The plugin ${id} is enabled, and can't be installed.`;
    const evidence = `There is nothing to install: ${why}.`;
    return fix === undefined ? [] : { code: 'plugin-failed', file, line, subject: id, message, evidence, fix };
  });

function remoteParts(survey: ClaudeSurvey): string[] {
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
        ...declaredUnder(plugin, 'mcpServers').filter(isRemoteBundle),
      ];
      return lacking.length > 0
        ? `What the plugin ${plugin.name} needs from elsewhere (${unique(lacking).join(', ')}): nothing is fetched, so it was loaded without.`
        : [];
    }),
  ];
}

function unexplainedAbsences(survey: ClaudeSurvey, trials: FinishedTrials): string[] {
  const ids = [...pluginStates(survey, trials)].flatMap(([{ listing }, state]) =>
    listing && state === 'unknown' ? idOf(listing) : [],
  );
  const why = `Claude Code ${trials.version} didn't load it, and gave no cause that probe can read`;
  return sentenceAbout(ids, (list) => `What is in ${list}: ${why}.`);
}

const failedOwnSessions = (survey: ClaudeSurvey, trials: FinishedTrials): string[] =>
  ownSessionRows(survey, trials)
    .filter(({ id }) => trials.failureOf(id))
    .map(({ id }) => couldNotAsk(`The skill listing of the ${id} by itself`, trials));

const sourcePoliciesIn = ({ settings, plugins }: ClaudeSurvey): string[] =>
  settings.flatMap(({ file, value = {}, scope }) =>
    sourcePolicies
      .filter((key) => scope === 'policySettings' && key in value && plugins.some(({ listing }) => listing))
      .map((key) => `${key} in ${file}: plugins were loaded from copies, whose source is another.`),
  );
