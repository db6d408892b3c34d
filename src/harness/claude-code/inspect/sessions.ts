import { listOf } from '../../../core/fact.js';
import { type Row, rootVariable } from '../../../core/row.js';
import { filterMap, type JsonObject, unique } from '../../../support/json.js';
import type { FinishedTrials, SessionPlan, SubjectSession, Trials } from '../../inspector.js';
import { inCell } from '../../subject.js';
import { toolPrefix } from '../config/declared.js';
import { descriptionOf } from '../config/definitions.js';
import { asJson } from '../config/json-file.js';
import { idInCell, withDependencies } from '../config/marketplaces.js';
import { addedMarketplaces } from '../config/plugin-copies.js';
import type { Plugin } from '../config/plugins.js';
import { settingsInCell } from '../config/rewrite.js';
import { harmlessTools, sampleCalls, sampleFiles } from '../config/sample-calls.js';
import type { ClaudeSurvey } from '../config/survey.js';

interface PluginPlan {
  id: string;
  /** The plugins that are judged by this session. It also has those that they depend on, and the enabled ones. */
  plugins: Plugin[];
  /** Set where nobody would install all of its plugins together, so that the listing's budget says nothing. */
  isShared?: boolean;
}

/** A session in the subject itself, with plugins as a user would install them. */
export type PluginSession = SubjectSession & PluginPlan;

/** A plugin that adds more characters than this to the skill listing gets a session of its own, with the real budget. */
const smallListing = 1000;

const plans = new WeakMap<ClaudeSurvey, PluginPlan[]>();

function plansOf(survey: ClaudeSurvey): PluginPlan[] {
  const planned = plans.get(survey) ?? groupPlugins(survey);
  plans.set(survey, planned);
  return planned;
}

function groupPlugins(survey: ClaudeSurvey): PluginPlan[] {
  const enabled = survey.plugins.filter(({ enabledAt }) => enabledAt);
  const others = survey.plugins.filter(({ enabledAt }) => !enabledAt);
  const [only] = others;
  if (only && others.length === 1 && enabled.every(({ name }) => name !== only.name))
    return [{ id: `plugin ${only.name}`, plugins: [only, ...enabled] }];
  const shared = others.filter((plugin) => withDependencies([plugin], others).every((own) => canShare(own, survey)));
  const alone = shared.length > 1 ? others.filter((plugin) => !shared.includes(plugin)) : others;
  const idOf = (plugin: Plugin) =>
    `plugin ${plugin.name}${others.find(({ name }) => name === plugin.name) === plugin ? '' : ` ${others.indexOf(plugin)}`}`;
  return [
    { id: 'session', plugins: enabled },
    ...(shared.length > 1 ? [{ id: 'plugins', plugins: shared, isShared: true }] : []),
    ...alone.map((plugin) => ({ id: idOf(plugin), plugins: [plugin] })),
  ];
}

/** Whether a plugin can't change what a session makes of another: it starts nothing, and shares no name or file. */
function canShare(plugin: Plugin, { plugins, definitions, hooks, servers, programs }: ClaudeSurvey): boolean {
  const { name, prefix, listing } = plugin;
  const listed = definitions
    .filter((own) => own.plugin === plugin && own.kind !== 'agent')
    .map((own) => `- ${own.names[0]}: ${descriptionOf(own)}${own.values.when_to_use ?? ''}`);
  const clashes = (other: Plugin) =>
    other.name === name || other.listing?.entry.name === listing?.entry.name || other.prefix === prefix;
  return (
    listing !== undefined &&
    listed.join().length <= smallListing &&
    [...hooks, ...servers].every(({ source }) => source.plugin !== plugin) &&
    programs.every(({ file }) => !file.startsWith(prefix)) &&
    plugins.every((other) => other === plugin || !clashes(other))
  );
}

export const planSessions = (survey: ClaudeSurvey) =>
  plansOf(survey).map(
    (plan): SessionPlan => ({ id: plan.id, row: (base, withPrograms) => sessionRow(survey, plan, base, withPrograms) }),
  ) as [SessionPlan, ...SessionPlan[]];

export const sessionsOf = (survey: ClaudeSurvey, { sessions }: Trials): PluginSession[] =>
  sessions.map((session, index) => ({ plugins: [], ...plansOf(survey)[index], ...session }));

/** What `claude plugin install` would enable. An enabled plugin of the same name makes way. */
function installing({ plugins }: PluginPlan, survey: ClaudeSurvey): JsonObject {
  const installed = withDependencies(plugins, survey.plugins).filter(({ enabledAt }) => !enabledAt);
  const choices = survey.plugins.flatMap((plugin) => {
    const isRival = plugin.enabledAt && installed.some(({ name }) => name === plugin.name);
    return plugin.listing && (isRival || installed.includes(plugin)) ? [[idInCell(plugin.listing), !isRival]] : [];
  });
  return choices.length > 0 ? { enabledPlugins: Object.fromEntries(choices) } : {};
}

/** The copy without programs has none to start. These would stop what Markdown can name, should anything call it. */
const programsOff = {
  settings: { disableAllHooks: true, disableSkillShellExecution: true },
  flags: { 'strict-mcp-config': true },
};

/** Inspect's own session: the harness's default mode, and with consent a call of each harmless tool, so that its hooks run. */
function sessionRow(survey: ClaudeSurvey, plan: PluginPlan, base: Row, withPrograms: boolean): Row {
  const row = startedRow(survey, plan, base, withPrograms);
  const callsTools = withPrograms && survey.hooks.some(({ event }) => event.includes('ToolUse'));
  return {
    ...row,
    flags: { 'permission-mode': callsTools ? 'acceptEdits' : 'default', ...row.flags },
    files: { ...row.files, ...(callsTools && sampleFiles(base.cwd)) },
    script: callsTools ? [harmlessTools.flatMap((tool) => sampleCalls(base.cwd)[tool] ?? [])] : [],
  };
}

/** A session in the folder's own mode, with the plugins that its settings enable. */
export const enabledSession = (survey: ClaudeSurvey, base: Row, withPrograms: boolean): Row =>
  startedRow(
    survey,
    { id: 'session', plugins: survey.plugins.filter(({ enabledAt }) => enabledAt) },
    base,
    withPrograms,
  );

function startedRow(survey: ClaudeSurvey, plan: PluginPlan, base: Row, withPrograms: boolean): Row {
  const inRoot = (file: string) => `${rootVariable}/${inCell(survey, file)}`.replace(/\/$/, '');
  const off = withPrograms ? undefined : programsOff;
  const { memoryFolder } = survey.home ?? {};
  return {
    ...base,
    model: false,
    plugins: plan.plugins.filter(({ listing }) => !listing).map(({ prefix }) => inRoot(prefix)),
    env: { ...base.env, ...(plan.isShared && { SLASH_COMMAND_TOOL_CHAR_BUDGET: '10000000' }) },
    // The memory's usual folder is named after the repository's path, which is another in the cell.
    settings: {
      ...off?.settings,
      ...installing(plan, survey),
      ...(memoryFolder && { autoMemoryDirectory: inRoot(memoryFolder) }),
    },
    managedSettings: policyOf(survey, withPrograms),
    flags: { ...off?.flags },
    files: { ...base.files, ...addedMarketplaces(survey) },
    timeout: 120,
  };
}

export function policyOf(survey: ClaudeSurvey, withPrograms: boolean): JsonObject | undefined {
  const policy = survey.settings.find(({ scope }) => scope === 'policySettings');
  return policy?.value && settingsInCell(policy, survey, withPrograms);
}

/** A denied tool isn't offered, so where a rule names one of a server's, the servers are started again without the rules. */
export function serverToolRows(survey: ClaudeSurvey, done: Trials): Row[] {
  const prefixes = survey.servers.map(toolPrefix);
  const hidesTools = survey.permissionRules.some(
    ({ behaviour, text }) => behaviour === 'deny' && prefixes.some((prefix) => text.startsWith(prefix)),
  );
  const withoutRules = (value: JsonObject) => filterMap(value, (key) => key !== 'permissions' && key !== 'hooks');
  const files = survey.settings
    .filter(({ value, scope }) => value && scope !== 'policySettings')
    .map((source) => [inCell(survey, source.file), asJson(withoutRules(settingsInCell(source, survey, true)))]);
  return sessionsOf(survey, done)
    .filter(({ ranPrograms }) => ranPrograms && hidesTools)
    .map((session) => {
      const row = sessionRow(survey, session, done.inSubject(true), true);
      return {
        ...row,
        id: `${session.id}, without rules`,
        script: [],
        managedSettings: row.managedSettings && withoutRules(row.managedSettings),
        files: { ...row.files, ...Object.fromEntries(files) },
      };
    });
}

/** Tool prefix -> the tools of each of the subject's servers that started. */
export function serverTools(survey: ClaudeSurvey, trials: FinishedTrials): Map<string, string[]> {
  const tools = unique(
    trials.sessions
      .filter(({ id, ranPrograms }) => ranPrograms && !trials.failureOf(`${id}, without rules`))
      .flatMap(
        ({ id, trial }) =>
          listOf((trials.get(`${id}, without rules`) ?? trial).observation.facts, 'tools.available') ?? [],
      ),
  );
  return new Map(
    survey.servers
      .map(toolPrefix)
      .map((prefix): [string, string[]] => [prefix, tools.filter((tool) => tool.startsWith(prefix))])
      .filter(([, own]) => own.length > 0),
  );
}
