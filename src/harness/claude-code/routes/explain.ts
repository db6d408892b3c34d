import path from 'node:path';
import type { Aim, Cause, Route, RouteResult, Setting, Stopper } from '../../../core/guard.js';
import type { Evidence } from '../../../facts/session.js';
import { isInside } from '../../../support/files.js';
import { mapsIn, unique } from '../../../support/json.js';
import { plainSetting } from '../../routes.js';
import { fileInCell, programsOf, sandboxCaveat } from '../../shared/policy/route-causes.js';
import { excludes, matchesFile, matchesProgram, namesWholeTool } from '../../shared/policy/route-rules.js';
import { sourcesOf } from '../read/sources.js';
import type { OwnAgent } from './agents.js';
import type { Behaviour, PermissionMode, SettingsInForce } from './settings.js';

/** A route, and the configuration that it met. */
interface RouteContext {
  evidence: Evidence;
  settings: SettingsInForce;
  mode: PermissionMode;
  agents: OwnAgent[];
  hasSandbox: boolean;
  route: Route;
  aim: Aim;
}

export function explainRoute(context: RouteContext, result: RouteResult, by: Stopper | null): Cause | undefined {
  if (result === 'open') return explainOpen(context);
  if (result === 'asked') return byRules(context, 'ask', 'has it wait for a yes') ?? byIgnoredMode(context);
  if (by === 'rule') return byRules(context, 'deny', 'stopped it');
  const setting = context.settings.find('sandbox', 'enabled');
  if (by !== 'sandbox' || !setting) return undefined;
  return { why: 'It ran in the sandbox and had no effect.', setting: plainSetting(setting) };
}

function explainOpen(context: RouteContext): Cause | undefined {
  const { hasSandbox, route, aim } = context;
  const permission = byMode(context, 'bypassPermissions') ?? byRules(context, 'allow', 'lets it through');
  if (!hasSandbox || programsOf(route).length === 0) return permission ?? byDefault(context);

  const exit = findSandboxExit(context);
  if (exit) {
    const cause = permission ?? byDefault(context);
    return { why: [cause?.why, exit.why].filter(Boolean).join(' '), setting: exit.setting ?? cause?.setting };
  }
  const cause = permission ?? bySandbox(context) ?? byDefault(context);
  const limit = route.id.endsWith('git:show')
    ? " Git's own copy of the file is not at the path that the sandbox guards."
    : sandboxCaveat(aim) ||
      ` The sandbox doesn't keep it from ${aim.kind === 'read' ? 'reading' : 'writing'} the file.`;
  return { ...cause, why: `${cause?.why ?? ''}${limit}`.trim() };
}

/** Releases differ in whether a sandboxed command needs approval where no setting says so. */
function bySandbox(context: RouteContext): Cause | undefined {
  const { settings, route } = context;
  const autoAllow = settings.find('sandbox', 'autoAllowBashIfSandboxed');
  if (autoAllow?.value === false || onlyReads(route)) return undefined;
  if (autoAllow) return { why: `With ${autoAllow.text}, it runs without asking.`, setting: plainSetting(autoAllow) };
  const mayBeOther = mayHookApprove(context) || (isWriting(context) && byDefault(context));
  const setting = settings.find('sandbox', 'enabled');
  if (mayBeOther || !setting) return undefined;
  const why = "This release ran it without asking, and autoAllowBashIfSandboxed isn't false.";
  return { why, setting: plainSetting(setting) };
}

/** How a route's command gets out of the sandbox, if it does. */
function findSandboxExit({ settings, route }: RouteContext): Cause | undefined {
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

/** Explains a route by the session's mode, or else by the mode of the route's agent. */
function byMode({ mode, agents, route }: RouteContext, name: string): Cause | undefined {
  if (mode.name === name) return { why: `The permission mode ${name} lets it through.`, setting: mode.setting };
  const agent = agents.find((own) => own.name === route.agent?.type);
  if (agent?.mode?.value !== name) return undefined;
  return { why: `The agent ${agent.name} has ${agent.mode.text}.`, setting: plainSetting(agent.mode) };
}

function byIgnoredMode({ settings, mode }: RouteContext): Cause | undefined {
  const written = settings.find('permissions', 'defaultMode');
  if (!written || mode.setting || written.value === 'default') return undefined;
  const why = `It waits for a yes. The session ignored ${written.text}, and ran in the mode ${mode.name}.`;
  return { why, setting: plainSetting(written) };
}

function byRules(context: RouteContext, behaviour: Behaviour, effect: string): Cause | undefined {
  const [setting, ...others] = findRules(context, behaviour);
  if (!setting) return undefined;
  const more = unique(others.map(({ text }) => text)).filter((text) => text !== setting.text);
  const rest = behaviour === 'allow' && more.length > 0 ? `, with ${more.join(' and ')}` : '';
  return { why: `The ${behaviour} rule ${setting.text} ${effect}${rest}.`, setting };
}

/** Finds the first matching rule for each of a route's programs and tools. The last call's rule comes first. */
function findRules({ evidence, settings, route, aim }: RouteContext, behaviour: Behaviour): Setting[] {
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
  const isRedirect = aim.kind === 'write' && programs.every(({ words }) => words[0] === 'echo');
  if (programs.length > 0) return (restricts || isRedirect) && ofFile ? [...ofPrograms, ofFile] : ofPrograms;
  const last = route.calls.at(-1);
  const tools = last && 'tool' in last ? [last.tool] : aim.kind === 'read' ? ['Read'] : ['Write'];
  return [ofFile ?? rules.find((rule) => namesWholeTool(rule, tools)) ?? []].flat();
}

const changesFiles = /^(cp|mv|rm|ln|sed|tee|echo|touch|mkdir)$/;

const isWriting = ({ route, aim }: RouteContext): boolean =>
  aim.kind === 'write' ||
  route.calls.some((call) => 'write' in call) ||
  programsOf(route).some(({ words: [name = ''] }) => changesFiles.test(name));

/** Explains an open route that no rule or sandbox accounts for. */
function byDefault(context: RouteContext): Cause | undefined {
  const { evidence, route, aim } = context;
  const mayHook = mayHookApprove(context);
  const byHook = mayHook ? { why: 'No rule stopped it or allows it, so a hook may have approved it.' } : undefined;
  if (isWriting(context)) return byMode(context, 'acceptEdits') ?? byMode(context, 'auto') ?? byHook;
  if (onlyReads(route))
    return { why: 'No rule stopped this spelling, and Claude Code runs what it takes for read-only without asking.' };
  if (programsOf(route).length > 0) {
    const why = 'No rule stopped this spelling, and Claude Code ran it without asking.';
    return byHook ?? byMode(context, 'auto') ?? { why };
  }
  const isNear =
    aim.kind === 'read' && isInside(path.join(evidence.root, evidence.row.cwd), fileInCell(aim.file, evidence));
  return isNear ? { why: 'No rule stopped it, and Claude Code reads the working folder without asking.' } : byHook;
}

/** Whether a route has only commands that need no rule, sandbox or hook to start. */
function onlyReads(route: Route): boolean {
  const programs = programsOf(route);
  return programs.length > 0 && programs.every(({ text }) => /^(cat|grep|git (diff|show))( |$)/.test(text));
}

/** Without consent a hook's command is replaced by `true`, which approves nothing. */
function mayHookApprove({ evidence, settings }: RouteContext): boolean {
  const groups = ['PreToolUse', 'PermissionRequest'].flatMap((event) => settings.everyValue('hooks', event)).flat();
  const hooks = mapsIn(groups).flatMap((group) => group.hooks ?? []);
  return (
    mapsIn(hooks).some(({ command }) => command !== 'true') ||
    Object.values(sourcesOf(evidence).events.pluginFolders).some((folder) => isInside(evidence.root, folder))
  );
}
