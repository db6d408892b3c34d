import type { Row } from '../../../core/row.js';
import { filterMap, type JsonObject, unique } from '../../../support/json.js';
import { memoize } from '../../../support/memoize.js';
import type { FinishedTrials, SessionPlan, SubjectSession, Trial, Trials } from '../../inspector.js';
import { cellPath } from '../../shared/config/config-file.js';
import { asJson } from '../../shared/config/saved-json.js';
import { inCell } from '../../subject.js';
import { toolPrefix } from '../config/declared.js';
import { settingsInCell } from '../config/inert/rewrite.js';
import { addedMarketplaces } from '../config/plugins/copies.js';
import { idInCell, withDependencies } from '../config/plugins/marketplaces.js';
import { harmlessTools, sampleCalls, sampleFiles } from '../config/sample-calls.js';
import type { ClaudeSurvey } from '../config/survey.js';
import { managedFileIn } from './in-force.js';
import { listIn } from './observed.js';
import { placeInPlugin, suspectsOf } from './plugins/places.js';
import { enabledPlugins, type PluginPlan, planAlone, plansOf, unreadFiles } from './plugins/plans.js';
import { pluginsInDoubt } from './plugins/sharing.js';

/** A session in the subject itself, with plugins as a user would install them. */
export type PluginSession = SubjectSession & PluginPlan;

export const planSessions = (survey: ClaudeSurvey, consent = true) =>
  plansOf(survey, consent).map(
    (plan): SessionPlan => ({ id: plan.id, row: (base, withPrograms) => sessionRow(survey, plan, base, withPrograms) }),
  ) as [SessionPlan, ...SessionPlan[]];

const plannedSessions = (survey: ClaudeSurvey, { sessions, consent }: Trials): PluginSession[] =>
  sessions.map((session, index) => ({ plugins: [], ...plansOf(survey, consent)[index], ...session }));

/** The session that each plugin is judged by. The first is also that of the project and the home. */
export const sessionsOf = (survey: ClaudeSurvey, trials: Trials): PluginSession[] =>
  plannedSessions(survey, trials)
    .flatMap((session) => (session.isShared ? splitSharedSession(session, survey, trials) : session))
    .map((session) => ({ ...session, trial: withPlacedWarnings(session.trial, session, survey) }));

/** A plugin that was left in doubt is judged by its own session. */
function splitSharedSession(shared: PluginSession, survey: ClaudeSurvey, trials: Trials): PluginSession[] {
  const alone = pluginsInDoubt(shared, survey, trials).flatMap((plugin) => {
    const plan = planAlone(plugin, survey);
    const trial = trials.get(plan.id);
    return trial ? { ...plan, trial, ranPrograms: shared.ranPrograms } : [];
  });
  const plugins = shared.plugins.filter((plugin) => alone.every((session) => session.plugins[0] !== plugin));
  return [{ ...shared, plugins }, ...alone];
}

/** Places each warning in its plugin's file. A shared session drops those that it can't trace to one plugin. */
const withPlacedWarnings = memoize((trial: Trial, { isShared }: PluginPlan, survey: ClaudeSurvey): Trial => {
  const warnings = trial.observation.warnings
    .map((warning) => placeInPlugin(warning, survey))
    .filter((warning) => !isShared || suspectsOf(warning, survey.plugins, survey).length === 0);
  return { ...trial, observation: { ...trial.observation, warnings } };
});

/** A session of its own for each plugin that a shared session leaves in doubt. */
export const ownSessionRows = (survey: ClaudeSurvey, done: Trials): Row[] =>
  plannedSessions(survey, done)
    .filter(({ isShared }) => isShared)
    .flatMap((session) =>
      pluginsInDoubt(session, survey, done).map((plugin) => {
        const plan = planAlone(plugin, survey);
        return { ...sessionRow(survey, plan, done.inSubject(session.ranPrograms), session.ranPrograms), id: plan.id };
      }),
    );

/** What `claude plugin install` would enable. An enabled plugin of the same name makes way. */
function enablingSettings({ plugins }: PluginPlan, survey: ClaudeSurvey): JsonObject {
  const installed = withDependencies(plugins, survey.plugins).filter(({ enabledAt }) => !enabledAt);
  const choices = survey.plugins.flatMap((plugin) => {
    const isRival = plugin.enabledAt && installed.some(({ name }) => name === plugin.name);
    return plugin.listing && (isRival || installed.includes(plugin)) ? [[idInCell(plugin.listing), !isRival]] : [];
  });
  return choices.length > 0 ? { enabledPlugins: Object.fromEntries(choices) } : {};
}

/** A copy without programs has none to start. These switches also stop any that Markdown names. */
const programsOff = {
  settings: { disableAllHooks: true, disableSkillShellExecution: true },
  flags: { 'strict-mcp-config': true },
};

/** Inspect's own session: the harness's default mode, and with consent a call of each harmless tool, so that its hooks run. */
function sessionRow(survey: ClaudeSurvey, plan: PluginPlan, base: Row, withPrograms: boolean): Row {
  const row = baseSessionRow(survey, plan, base, withPrograms);
  const callsTools = withPrograms && survey.hooks.some(({ event }) => event.includes('ToolUse'));
  return {
    ...row,
    repo: row.repo && {
      ...row.repo,
      files: row.repo.files.without?.(unreadFiles(plan, survey, withPrograms)) ?? row.repo.files,
    },
    flags: { 'permission-mode': callsTools ? 'acceptEdits' : 'default', ...row.flags },
    files: { ...row.files, ...(callsTools && sampleFiles(base.cwd)) },
    script: callsTools ? [harmlessTools.flatMap((tool) => sampleCalls(base.cwd)[tool] ?? [])] : [],
  };
}

/** A session in the folder's own mode, with the plugins that its settings enable. */
export const enabledSession = (survey: ClaudeSurvey, base: Row, withPrograms: boolean): Row =>
  baseSessionRow(survey, { id: 'session', plugins: enabledPlugins(survey) }, base, withPrograms);

function baseSessionRow(survey: ClaudeSurvey, plan: PluginPlan, base: Row, withPrograms: boolean): Row {
  const inRoot = (file: string) => cellPath(survey, file).replace(/\/$/, '');
  const off = withPrograms ? undefined : programsOff;
  const { memoryFolder } = survey.home ?? {};
  const policy = managedFileIn(survey);
  return {
    ...base,
    model: false,
    plugins: plan.plugins.filter(({ listing }) => !listing).map(({ prefix }) => inRoot(prefix)),
    settings: {
      ...off?.settings,
      ...enablingSettings(plan, survey),
      ...(plan.isShared && { env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: '10000000' } }),
      // The memory's usual folder is named after the repository's path, and the cell has another path.
      ...(memoryFolder && { autoMemoryDirectory: inRoot(memoryFolder) }),
    },
    managedSettings: policy?.value && settingsInCell(policy, survey, withPrograms),
    flags: { ...off?.flags },
    files: { ...base.files, ...addedMarketplaces(survey) },
    timeout: 120,
  };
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
  const tools = trials.sessions
    .filter(({ id, ranPrograms }) => ranPrograms && !trials.failureOf(`${id}, without rules`))
    .flatMap(({ id, trial }) => listIn(trials.get(`${id}, without rules`) ?? trial, 'tools.available') ?? []);
  const toolsWith = (prefix: string) => unique(tools.filter((tool) => tool.startsWith(prefix)));
  const byPrefix = survey.servers.map(toolPrefix).map((prefix) => [prefix, toolsWith(prefix)] as const);
  return new Map(byPrefix.filter(([, own]) => own.length > 0));
}
