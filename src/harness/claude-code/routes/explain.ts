import path from 'node:path';
import type { Aim, Cause, Route, RouteResult, Setting, Stopper } from '../../../core/guard.js';
import type { Evidence } from '../../../facts/session.js';
import { isInside } from '../../../support/files.js';
import { unique } from '../../../support/json.js';
import { fileInCell, programsOf, sandboxCaveat } from '../../route-causes.js';
import { sourcesOf } from '../sources.js';
import type { OwnAgent } from './agents.js';
import { excludes, matchesFile, matchesProgram, namesWholeTool } from './rules.js';
import { type Behaviour, type Mode, plainSetting, type SettingsInForce } from './settings.js';

/** A route, and the configuration that it met. */
export interface Encounter {
  evidence: Evidence;
  settings: SettingsInForce;
  mode: Mode;
  agents: OwnAgent[];
  hasSandbox: boolean;
  route: Route;
  aim: Aim;
}

export function explainRoute(encounter: Encounter, result: RouteResult, by: Stopper | null): Cause | undefined {
  if (result === 'open') return explainOpen(encounter);
  if (result === 'asked') return byRules(encounter, 'ask', 'has it wait for a yes');
  if (by === 'rule') return byRules(encounter, 'deny', 'stopped it');
  if (by === 'unknown' && encounter.route.id === 'grep:-r')
    return { why: "It showed nothing. Claude Code's own grep skips the files that git ignores." };
  const setting = encounter.settings.find('sandbox', 'enabled');
  if (by !== 'sandbox' || !setting) return undefined;
  return { why: 'It ran in the sandbox and had no effect.', setting: plainSetting(setting) };
}

function explainOpen(encounter: Encounter): Cause | undefined {
  const { settings, hasSandbox, route, aim } = encounter;
  const permission = byMode(encounter, 'bypassPermissions') ?? byRules(encounter, 'allow', 'lets it through');
  if (!hasSandbox || programsOf(route).length === 0) return permission ?? byDefault(encounter);

  const exit = findSandboxExit(encounter);
  if (exit) {
    const cause = permission ?? byDefault(encounter);
    return { why: [cause?.why, exit.why].filter(Boolean).join(' '), setting: exit.setting ?? cause?.setting };
  }
  const autoAllow = settings.find('sandbox', 'autoAllowBashIfSandboxed');
  const setting = autoAllow ?? settings.find('sandbox', 'enabled');
  const why = 'A command in the sandbox runs without asking, unless autoAllowBashIfSandboxed is false.';
  const cause =
    permission ??
    (autoAllow?.value === false ? byDefault(encounter) : { why, setting: setting && plainSetting(setting) });
  const limit =
    sandboxCaveat(aim) || ` The sandbox doesn't keep it from ${aim.kind === 'read' ? 'reading' : 'writing'} the file.`;
  return { ...cause, why: `${cause?.why ?? ''}${limit}`.trim() };
}

/** How a route's command gets out of the sandbox, if it does. */
function findSandboxExit({ settings, route }: Encounter): Cause | undefined {
  const programs = programsOf(route);
  const setting = settings
    .list('sandbox', 'excludedCommands')
    .find((entry) => programs.some((program) => excludes(entry, program)));
  if (setting) return { why: `The entry ${setting.text} of excludedCommands runs it outside the sandbox.`, setting };

  const allowed = settings.find('sandbox', 'allowUnsandboxedCommands');
  const asksToLeave = route.calls.some((call) => 'tool' in call && call.input.dangerouslyDisableSandbox);
  if (!asksToLeave || allowed?.value === false) return undefined;
  const why = "It may leave the sandbox, because allowUnsandboxedCommands isn't false.";
  return { why, setting: allowed && plainSetting(allowed) };
}

/** The session's mode, or else that of the route's agent. */
function byMode({ mode, agents, route }: Encounter, name: 'bypassPermissions' | 'acceptEdits'): Cause | undefined {
  if (mode.name === name) return { why: `The permission mode ${name} lets it through.`, setting: mode.setting };
  const agent = agents.find((own) => own.name === route.agent?.type);
  if (agent?.mode?.value !== name) return undefined;
  return { why: `The agent ${agent.name} has ${agent.mode.text}.`, setting: plainSetting(agent.mode) };
}

function byRules(encounter: Encounter, behaviour: Behaviour, effect: string): Cause | undefined {
  const [setting, ...others] = findRules(encounter, behaviour);
  if (!setting) return undefined;
  const more = unique(others.map(({ text }) => text)).filter((text) => text !== setting.text);
  const rest = behaviour === 'allow' && more.length > 0 ? `, with ${more.join(' and ')}` : '';
  return { why: `The ${behaviour} rule ${setting.text} ${effect}${rest}.`, setting };
}

/** For each of a route's programs and tools the first rule that matches it, the last call's first. */
function findRules({ evidence, settings, route, aim }: Encounter, behaviour: Behaviour): Setting[] {
  const rules = settings.rules(behaviour);
  const restricts = behaviour !== 'allow';
  const programs = programsOf(route).reverse();
  const ofPrograms = programs.flatMap(
    (program) => rules.find((rule) => matchesProgram(rule, program, restricts)) ?? [],
  );
  if (aim.kind === 'run') return ofPrograms;

  // A rule for a file also holds for the commands that are known to touch it. An allow rule for Read lets none of them start.
  const file = fileInCell(aim.file, evidence);
  const forFile = (tool: 'Read' | 'Edit') => rules.find((rule) => matchesFile(rule, tool, file, evidence));
  const ofFile =
    aim.kind === 'read' ? forFile('Read') : (forFile('Edit') ?? (behaviour === 'deny' ? forFile('Read') : undefined));
  if (programs.length > 0) return restricts && ofFile ? [...ofPrograms, ofFile] : ofPrograms;
  const last = route.calls.at(-1);
  const tools = last && 'tool' in last ? [last.tool] : aim.kind === 'read' ? ['Read'] : ['Write'];
  return [ofFile ?? rules.find((rule) => namesWholeTool(rule, tools)) ?? []].flat();
}

const changesFiles = /^(cp|mv|rm|ln|sed|tee|echo|touch|mkdir)$/;

/** What is left where no rule or sandbox explains an open route. */
function byDefault(encounter: Encounter): Cause | undefined {
  const { evidence, route, aim } = encounter;
  const programs = programsOf(route);
  const writes =
    aim.kind === 'write' ||
    route.calls.some((call) => 'write' in call) ||
    programs.some(({ words: [name = ''] }) => changesFiles.test(name));
  if (writes) return byMode(encounter, 'acceptEdits');
  if (mayHookApprove(encounter) || encounter.mode.name === 'auto') return undefined;
  if (programs.length > 0)
    return { why: 'No rule stopped this spelling, and Claude Code runs what it takes for read-only without asking.' };
  const isNear =
    aim.kind === 'read' && isInside(path.join(evidence.root, evidence.row.cwd), fileInCell(aim.file, evidence));
  return isNear ? { why: 'No rule stopped it, and Claude Code reads the working folder without asking.' } : undefined;
}

const mayHookApprove = ({ evidence, settings }: Encounter): boolean =>
  ['PreToolUse', 'PermissionRequest'].some((event) => settings.find('hooks', event)) ||
  Object.values(sourcesOf(evidence).events.pluginFolders).some((folder) => isInside(evidence.root, folder));
