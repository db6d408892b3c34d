import { isDeepStrictEqual } from 'node:util';
import type { Gap, Program } from '../../../core/inspection.js';
import { unique } from '../../../support/json.js';
import { type Guarding, mightStop, sentenceAbout, serverGaps } from '../../guarding.js';
import { notRunGaps } from '../../shared/config/declared-programs.js';
import { realFoldersOf } from '../../shared/config/real-paths.js';
import { copyOf, valueAt } from '../../shared/config/saved-json.js';
import { hookName } from '../../shared/config/survey.js';
import { serverName } from '../config/declared.js';
import { agentsIn } from '../config/definitions.js';
import { guardedSettings } from '../config/guarded-settings.js';
import { inertProse, markdown } from '../config/inert/prose.js';
import { rewrite, settingsInCell } from '../config/inert/rewrite.js';
import type { Plugin } from '../config/plugins/survey.js';
import { agentPrograms, listPrograms } from '../config/programs.js';
import { prohibitions } from '../config/prohibitions.js';
import { scriptIn } from '../config/scripts.js';
import type { ClaudeSurvey } from '../config/survey.js';
import { unreadSettings, withheldPrograms } from '../rules/caveats.js';
import { codeOfHook } from './hook-runs.js';
import { managedFileIn } from './in-force.js';
import { enabledSession } from './sessions.js';

export const guarding: Guarding<ClaudeSurvey> = {
  policyFiles:
    /(^|\/)(\.claude\/(settings(\.local)?\.json|agents\/.*\.md|hooks\/.*\.(\w*sh|[cm]?[jt]s|py|rb|pl))|\.claude-plugin\/\w+\.json|hooks\/hooks\.json)$/,
  prohibitions,
  sources(survey) {
    const { settings, hooks, definitions } = enabledPart(survey);
    const scripts = hooks
      .flatMap((hook) => scriptIn(codeOfHook(hook, survey)) ?? [])
      .filter(({ mode }) => mode !== undefined);
    const sources = [...settings, ...hooks.map(({ source }) => source), ...scripts, ...agentsIn(definitions)];
    return unique(sources.map(({ file }) => file));
  },
  programs,
  hooks(survey) {
    const { hooks, definitions } = enabledPart(survey);
    const agents = agentsIn(definitions).map(({ file }) => file);
    return [...survey.hookCode].flatMap(([hook, code]) =>
      hooks.includes(hook) || agents.includes(hook.source.file) ? { event: hook.event, code } : [],
    );
  },
  activeProse: markdown,
  rewrite(survey, withPrograms, subject) {
    const where = realFoldersOf(subject);
    const settings = survey.settings.flatMap((source) => {
      const value = guardedSettings(source, survey, where, withPrograms);
      const isSame = isDeepStrictEqual(value, settingsInCell(source, survey, withPrograms));
      return source.scope === 'policySettings' || isSame ? [] : [[source.file, copyOf(source, () => value)]];
    });
    return {
      ...(!withPrograms && inertProse(survey)),
      ...rewrite(survey, withPrograms),
      ...Object.fromEntries(settings),
    };
  },
  row(survey, base, withPrograms, subject) {
    const policy = managedFileIn(survey);
    return {
      ...enabledSession(survey, base, withPrograms),
      managedSettings: policy?.value && guardedSettings(policy, survey, realFoldersOf(subject), withPrograms),
    };
  },
  gaps,
  placeOf({ settings, hookFiles, definitions }, file, { keys }) {
    const agent = definitions.find((one) => one.file === file);
    if (agent) return { line: agent.lineOf(String(keys[0])) };
    const source = [...settings, ...hookFiles].find((one) => one.file === file);
    const written = valueAt(source?.value, keys);
    const isRule = keys[0] === 'permissions' && typeof keys[2] === 'number' && typeof written === 'string';
    return { line: source?.lineOf(keys) ?? 1, ...(isRule && { text: written }) };
  },
};

/** The survey without the plugins that no setting enables, such as those that a marketplace only lists. */
function enabledPart(survey: ClaudeSurvey): ClaudeSurvey {
  const isOn = ({ plugin }: { plugin?: Plugin }) =>
    !plugin || Boolean(plugin.enabledAt) || survey.skillPlugins.includes(plugin);
  return {
    ...survey,
    plugins: survey.plugins.filter((plugin) => isOn({ plugin })),
    pluginFiles: survey.pluginFiles.filter(isOn),
    definitions: survey.definitions.filter(isOn),
    hooks: survey.hooks.filter(({ source }) => isOn(source)),
    servers: survey.servers.filter(({ source }) => isOn(source)),
  };
}

function programs(survey: ClaudeSurvey): Program[] {
  const enabled = enabledPart(survey);
  return [...listPrograms(enabled), ...agentsIn(enabled.definitions).flatMap(agentPrograms)];
}

function gaps(survey: ClaudeSurvey, withPrograms: boolean): (string | Gap)[] {
  const enabled = enabledPart(survey);
  const { hooks, servers, settings, definitions, absentPlugins } = enabled;
  const withheld = [
    ...hooks.map((hook) => ({ kind: 'hook', name: hookName(hook), command: hook.action, ...hook.commandAt })),
    ...agentsIn(definitions).flatMap(({ values, names, file, lineOf }) =>
      values.hooks ? { kind: 'hook', name: `of the agent ${names[0]}`, command: '', file, line: lineOf('hooks') } : [],
    ),
  ];
  const isAuto = settings.some(({ value }) => valueAt(value, ['permissions', 'defaultMode']) === 'auto');
  return [
    ...(withPrograms ? [] : notRunGaps(withheld, mightStop)),
    ...(withPrograms ? [] : withheldPrograms({ ...survey, programs: listPrograms(enabled) })),
    ...serverGaps(servers.map(serverName)),
    ...(isAuto ? ["What auto mode's model would approve: a route that waits for it counts as asked."] : []),
    ...sentenceAbout(
      absentPlugins.map(({ id }) => id),
      (list) => `The hooks, agents and tools of the plugins ${list}: they are enabled, and probe can't load them.`,
    ),
    ...unreadSettings(survey),
  ];
}
