import { listOf } from '../../../core/fact.js';
import type { Finding, SessionItem } from '../../../core/inspection.js';
import { groupBy, mapsIn, toList } from '../../../support/json.js';
import type { FinishedTrials, Trial } from '../../inspector.js';
import { hooksIn, labelOf, toolPrefix } from '../config/declared.js';
import { agentsIn, type Definition } from '../config/definitions.js';
import type { Plugin } from '../config/plugins/survey.js';
import type { ClaudeSurvey } from '../config/survey.js';
import { checkMatchers } from '../rules/hooks/matchers.js';
import { describeSwitches, findDisabled } from '../rules/hooks/switches.js';
import { unreadStrays } from '../rules/prose/misplaced.js';
import { viewServers } from '../rules/settings/servers.js';
import {
  agentNameIn,
  definitionsBySession,
  hidingSetting,
  type SessionDefinitions,
  viewSkills,
} from './definitions.js';
import { hookSkipTest } from './in-force.js';
import { instructionItems } from './instruction-items.js';
import { pluginState } from './plugins/faults.js';
import { sessionsOf } from './sessions.js';

/** Everything that a session gets, and everything that the subject meant it to get. */
export function listItems(survey: ClaudeSurvey, trials: FinishedTrials, findings: Finding[]): SessionItem[] {
  const ifUnloaded = unloadedTest(survey, trials);
  const own: SessionItem[] = [
    ...viewServers(survey, trials).map(({ server: { file, source }, name, state, reason, trial }): SessionItem => {
      return {
        kind: 'server',
        name,
        file,
        state,
        reason,
        bytes: trial && state === 'offered' ? sizeIn(trial, 'mcp')(name) : 0,
        ...ifUnloaded(source.plugin),
      };
    }),
    ...hookItems(survey, trials, ifUnloaded),
    ...definitionsBySession(survey, trials).flatMap((session) =>
      definitionItems(session, survey, findings, ifUnloaded),
    ),
    ...survey.nestedSkills.map(
      ({ kind, names: [name], file }): SessionItem => ({ kind, name, file, state: 'on demand', bytes: 0 }),
    ),
    ...unreadStrays(survey, trials).flatMap(({ file, kind, name }): SessionItem[] =>
      kind === 'settings' ? [] : [{ kind, name, file, state: 'ignored', bytes: 0 }],
    ),
  ];
  const instructions = instructionItems(survey, trials).filter(({ file }) =>
    own.every((item) => item.file !== file || item.kind !== 'instructions'),
  );
  return [...own, ...instructions, ...builtInItems(survey, trials.sessions[0].trial, own)];
}

type UnloadedTest = (plugin: Plugin | undefined) => Pick<SessionItem, 'state' | 'reason' | 'bytes'> | undefined;

/** Gives the state of everything in a plugin that no session loaded. */
function unloadedTest(survey: ClaudeSurvey, trials: FinishedTrials): UnloadedTest {
  const states = new Map(
    sessionsOf(survey, trials).flatMap(({ plugins, trial }) =>
      plugins.map((plugin) => [plugin, pluginState(plugin, trial, survey)] as const),
    ),
  );
  return (plugin) => {
    const state = plugin && states.get(plugin);
    if (state === 'failed') return { state: 'ignored', reason: "Its plugin doesn't load.", bytes: 0 };
    return state === 'unknown' ? { state: 'not checked', reason: undefined, bytes: 0 } : undefined;
  };
}

function hookItems(survey: ClaudeSurvey, trials: FinishedTrials, ifUnloaded: UnloadedTest): SessionItem[] {
  const whySkipped = hookSkipTest(survey, trials);
  const disabled = findDisabled(survey, trials);
  const neverRun = checkMatchers(survey, trials)?.neverRun ?? [];
  const above = survey.settingsAbove.flatMap(hooksIn);
  return [...survey.hooks, ...above].map((hook) => {
    const { file } = hook.source;
    const causes = disabled?.get(hook);
    const reason = above.includes(hook)
      ? `A session that starts in this folder doesn't read ${file}.`
      : (whySkipped(hook) ??
        (causes && `It is turned off by ${describeSwitches(causes)}.`) ??
        (neverRun.includes(hook) ? 'Its matcher never matches.' : undefined));
    return {
      kind: 'hook',
      name: labelOf(hook),
      file,
      state: reason ? 'ignored' : 'on demand',
      reason,
      bytes: 0,
      ...ifUnloaded(hook.source.plugin),
    };
  });
}

function definitionItems(
  { trial, definitions, checked }: SessionDefinitions,
  survey: ClaudeSurvey,
  findings: Finding[],
  ifUnloaded: UnloadedTest,
): SessionItem[] {
  const [skillSize, agentSize] = [sizeIn(trial, 'skills'), sizeIn(trial, 'agents')];
  const shadowed = findings.filter(({ code }) => code === 'shadowed').map(({ file }) => file);
  const counted = new Set<string>();
  const toItem = (definition: Definition, name: string | undefined, seen: SessionItem['state']): SessionItem => {
    const { kind, file, names } = definition;
    const state = shadowed.includes(file) ? 'ignored' : seen;
    const hidden = hidingSetting(definition, survey);
    const reason = hidden && `It is hidden by ${hidden}.`;
    // The bytes are known by name, so of several files with one name only the first has them.
    const entry = `${kind === 'agent'} ${name}`;
    const isCounted = state === 'offered' && !counted.has(entry);
    if (isCounted) counted.add(entry);
    const bytes = isCounted ? (kind === 'agent' ? agentSize : skillSize)(name ?? '') : 0;
    return {
      kind,
      name: name ?? names[0],
      file,
      state,
      bytes,
      ...(state === 'ignored' && { reason }),
      ...ifUnloaded(definition.plugin),
    };
  };
  const isUnreadable = trial.reading.skills === null;
  return [
    ...viewSkills(definitions, trial).map(({ definition, name, listed }) => {
      const isLater = name !== undefined || (definition.values.paths && checked.includes(definition));
      return toItem(
        definition,
        name,
        listed ? 'offered' : isUnreadable ? 'not checked' : isLater ? 'on demand' : 'ignored',
      );
    }),
    ...agentsIn(definitions).map((agent) => {
      const name = agentNameIn(agent, trial);
      return toItem(
        agent,
        name,
        name !== undefined ? 'offered' : listOf(trial.observation.facts, 'agents') ? 'ignored' : 'not checked',
      );
    }),
  ];
}

function sizeIn({ parts }: Trial, ...sources: string[]): (name: string) => number {
  const byName = groupBy(
    parts.filter(({ source }) => sources.includes(source)),
    ({ name = '' }) => name,
  );
  return (name) => (byName.get(name) ?? []).reduce((sum, { bytes }) => sum + bytes, 0);
}

/** The tools, and the skills and agents that no file of the subject accounts for. */
function builtInItems({ servers, definitions }: ClaudeSurvey, trial: Trial, own: SessionItem[]): SessionItem[] {
  const owners = [
    ...servers.map((server) => ({ file: server.file, prefix: toolPrefix(server) })),
    ...agentsIn(definitions).flatMap(({ file, values }) =>
      mapsIn(toList(values.mcpServers))
        .flatMap(Object.keys)
        .map((server) => ({ file, prefix: `mcp__${server.replace(/[^\w-]/g, '_')}__` })),
    ),
  ];
  const names = (fact: string) => listOf(trial.observation.facts, fact) ?? [];
  const isNew = (name: string) => own.every((item) => item.name !== name || item.state !== 'offered');
  const item =
    (kind: SessionItem['kind'], state: SessionItem['state'], size: (name: string) => number) =>
    (name: string): SessionItem => ({
      kind,
      name,
      file: owners.find(({ prefix }) => name.startsWith(prefix))?.file ?? null,
      state,
      bytes: size(name),
    });
  return [
    ...names('skills.offered')
      .filter(isNew)
      .map(item('skill', 'offered', sizeIn(trial, 'skills'))),
    ...names('agents')
      .filter(isNew)
      .map(item('agent', 'offered', sizeIn(trial, 'agents'))),
    ...names('tools.offered').map(item('tool', 'offered', sizeIn(trial, 'tools', 'mcp'))),
    ...names('tools.deferred').map(item('tool', 'deferred', sizeIn(trial, 'tools', 'mcp'))),
  ];
}
