import type { Finding, SessionItem } from '../../../core/inspection.js';
import { groupBy } from '../../../support/json.js';
import type { FinishedTrials, Trial } from '../../inspector.js';
import { hookName } from '../../shared/config/survey.js';
import { sumBytes } from '../../shared/prose/items.js';
import { type Hook, hooksIn, toolPrefix } from '../config/declared.js';
import { agentsIn, type Definition } from '../config/definitions.js';
import type { Plugin } from '../config/plugins/survey.js';
import type { ClaudeSurvey } from '../config/survey.js';
import { neverMatchedHooks } from '../rules/hooks/matchers.js';
import { describeSwitches, findDisabled } from '../rules/hooks/switches.js';
import { unreadMisplacedFiles } from '../rules/prose/misplaced.js';
import { viewServers } from '../rules/settings/servers.js';
import {
  agentNameIn,
  commandListedFor,
  definitionsBySession,
  hidingSetting,
  inlineServersIn,
  pluginStates,
  type SessionDefinitions,
  viewSkills,
} from './definitions.js';
import { makeHookSkipReason } from './in-force.js';
import { instructionItems } from './instruction-items.js';
import { listIn } from './observed.js';

/** An item, and the plugin that brings it. */
type OwnItem = SessionItem & { plugin?: Plugin };

/** Everything that a session gets, and everything that the subject meant it to get. */
export function listItems(survey: ClaudeSurvey, trials: FinishedTrials, findings: Finding[]): SessionItem[] {
  const declared = [
    ...serverItems(survey, trials),
    ...hookItems(survey, trials),
    ...definitionsBySession(survey, trials).flatMap((session) => definitionItems(session, survey, findings)),
  ];
  const own = [
    ...withPluginStates(declared, survey, trials),
    ...survey.nestedSkills.map(
      ({ kind, names: [name], file }): SessionItem => ({ kind, name, file, state: 'on demand', bytes: 0 }),
    ),
    ...unreadMisplacedFiles(survey, trials).flatMap(({ file, kind, name }): SessionItem[] =>
      kind === 'settings' ? [] : [{ kind, name, file, state: 'ignored', bytes: 0 }],
    ),
  ];
  const listed = own.filter(({ kind }) => kind === 'instructions').map(({ file }) => file);
  const instructions = instructionItems(survey, trials).filter(({ file }) => !listed.includes(file));
  return [...own, ...instructions, ...builtInItems(survey, trials.sessions[0].trial, own)];
}

/** An item of a plugin that didn't load gets the plugin's state. */
function withPluginStates(items: OwnItem[], survey: ClaudeSurvey, trials: FinishedTrials): SessionItem[] {
  const states = pluginStates(survey, trials);
  return items.map(({ plugin, ...item }) => {
    const state = plugin && states.get(plugin);
    if (state === 'failed') return { ...item, state: 'ignored', reason: "Its plugin doesn't load.", bytes: 0 };
    return state === 'unknown' ? { ...item, state: 'not checked', reason: undefined, bytes: 0 } : item;
  });
}

const serverItems = (survey: ClaudeSurvey, trials: FinishedTrials): OwnItem[] =>
  viewServers(survey, trials).map(({ server, name, state, reason, trial }) => {
    const bytes = trial && state === 'offered' ? sizeIn(trial, 'mcp')(name) : 0;
    return { kind: 'server', name, file: server.file, state, reason, bytes, plugin: server.source.plugin };
  });

function hookItems(survey: ClaudeSurvey, trials: FinishedTrials): OwnItem[] {
  const whySkipped = makeHookSkipReason(survey, trials);
  const disabled = findDisabled(survey, trials);
  const unmatched = neverMatchedHooks(survey, trials);
  const above = survey.settingsAbove.flatMap(hooksIn);
  const whyIgnored = (hook: Hook) => {
    if (above.includes(hook)) return `A session that starts in this folder doesn't read ${hook.source.file}.`;
    const switches = disabled?.get(hook);
    if (switches) return whySkipped(hook) ?? `It is turned off by ${describeSwitches(switches)}.`;
    return whySkipped(hook) ?? (unmatched.includes(hook) ? 'Its matcher never matches.' : undefined);
  };
  return [...survey.hooks, ...above].map((hook) => {
    const { file, plugin } = hook.source;
    const reason = whyIgnored(hook);
    return {
      kind: 'hook',
      name: hookName(hook),
      file,
      state: reason ? 'ignored' : 'on demand',
      reason,
      bytes: 0,
      plugin,
    };
  });
}

function definitionItems(session: SessionDefinitions, survey: ClaudeSurvey, findings: Finding[]): OwnItem[] {
  const { trial, definitions, checked } = session;
  const shadowed = findings.filter(({ code }) => code === 'shadowed').map(({ file }) => file);
  const sizes = { skills: sizeIn(trial, 'skills'), agents: sizeIn(trial, 'agents') };
  const counted = new Set<string>();
  const toItem = (definition: Definition, name: string | undefined, seen: SessionItem['state']): OwnItem => {
    const { kind, file, names, plugin } = definition;
    const state = shadowed.includes(file) ? 'ignored' : seen;
    const item: OwnItem = { kind, name: name ?? names[0], file, state, bytes: 0, plugin };
    const hidden = hidingSetting(definition, survey);
    if (state === 'ignored') return { ...item, reason: hidden && `It is hidden by ${hidden}.` };
    // Sizes are known by name, so only the first of several files with one name gets the bytes.
    const list = kind === 'agent' ? 'agents' : 'skills';
    if (state !== 'offered' || counted.has(`${list} ${name}`)) return item;
    counted.add(`${list} ${name}`);
    return { ...item, bytes: sizes[list](item.name) };
  };
  const skills = viewSkills(definitions, trial).map((view, _index, all) => {
    const { definition, name, listed } = view;
    if (listed) return toItem(definition, name, commandListedFor(view, all) ? 'on demand' : 'offered');
    if (trial.reading.skills === null) return toItem(definition, name, 'not checked');
    const loadsLater = name !== undefined || (definition.values.paths && checked.includes(definition));
    return toItem(definition, name, loadsLater ? 'on demand' : 'ignored');
  });
  const agents = agentsIn(definitions).map((agent) => {
    const name = agentNameIn(agent, trial);
    if (name !== undefined) return toItem(agent, name, 'offered');
    return toItem(agent, name, listIn(trial, 'agents') ? 'ignored' : 'not checked');
  });
  return [...skills, ...agents];
}

/** Makes a function that gives a name's bytes in these sources of the first request. */
function sizeIn(trial: Trial, ...sources: string[]): (name: string) => number {
  const parts = trial.parts.filter(({ source }) => sources.includes(source));
  const byName = groupBy(parts, ({ name = '' }) => name);
  return (name) => sumBytes(byName.get(name) ?? []);
}

/** The tools, and the skills and agents that no file of the subject accounts for. */
function builtInItems({ servers, definitions }: ClaudeSurvey, trial: Trial, own: SessionItem[]): SessionItem[] {
  const owners = [
    ...servers.map((server) => ({ file: server.file, prefix: toolPrefix(server) })),
    ...agentsIn(definitions).flatMap(({ file, values }) =>
      inlineServersIn(values).map((server) => ({ file, prefix: `mcp__${server.replace(/[^\w-]/g, '_')}__` })),
    ),
  ];
  const offered = own.filter(({ state }) => state === 'offered').map(({ name }) => name);
  const itemsOf = (fact: string, kind: SessionItem['kind'], state: SessionItem['state'], ...sources: string[]) => {
    const sizeOf = sizeIn(trial, ...sources);
    const names = (listIn(trial, fact) ?? []).filter((name) => kind === 'tool' || !offered.includes(name));
    return names.map((name) => {
      const file = owners.find(({ prefix }) => name.startsWith(prefix))?.file ?? null;
      return { kind, name, file, state, bytes: sizeOf(name) };
    });
  };
  return [
    ...itemsOf('skills.offered', 'skill', 'offered', 'skills'),
    ...itemsOf('agents', 'agent', 'offered', 'agents'),
    ...itemsOf('tools.offered', 'tool', 'offered', 'tools', 'mcp'),
    ...itemsOf('tools.deferred', 'tool', 'deferred', 'tools', 'mcp'),
  ];
}
