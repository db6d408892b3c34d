import { listOf } from '../../../core/fact.js';
import { type Row, rootVariable } from '../../../core/row.js';
import { filterMap, type JsonObject, unique } from '../../../support/json.js';
import type { FinishedTrials, SessionPlan, SubjectSession, Trials } from '../../inspector.js';
import { inCell } from '../../subject.js';
import { toolPrefix } from '../config/declared.js';
import { withoutCredentials } from '../config/home.js';
import { disarmSettings } from '../config/inert.js';
import { asJson } from '../config/json-file.js';
import type { Plugin } from '../config/plugins.js';
import { harmlessTools, sampleCalls, sampleFiles } from '../config/sample-calls.js';
import type { ClaudeSurvey } from '../config/survey.js';

/** A session in the subject itself, with at most one of its plugins, as a user would install it. */
export interface PluginSession extends SubjectSession {
  plugin?: Plugin;
}

const scopesOf = ({ plugins }: ClaudeSurvey): [Plugin | undefined, ...Plugin[]] =>
  plugins.length === 1 ? [plugins[0]] : [undefined, ...plugins];

export const planSessions = (survey: ClaudeSurvey) =>
  scopesOf(survey).map(
    (plugin): SessionPlan => ({
      id: plugin ? `plugin ${plugin.name}` : 'session',
      row: (base, withPrograms) => sessionRow(survey, plugin, base, withPrograms),
    }),
  ) as [SessionPlan, ...SessionPlan[]];

export const sessionsOf = (survey: ClaudeSurvey, { sessions }: Trials): PluginSession[] =>
  sessions.map((session, index) => ({ ...session, plugin: scopesOf(survey)[index] }));

/** The copy without programs has none to start. These would stop what Markdown can name, should anything call it. */
const programsOff = {
  settings: { disableAllHooks: true, disableSkillShellExecution: true },
  flags: { 'strict-mcp-config': true },
};

function sessionRow(survey: ClaudeSurvey, plugin: Plugin | undefined, base: Row, withPrograms: boolean): Row {
  const inRoot = (file: string) => `${rootVariable}/${inCell(survey, file)}`.replace(/\/$/, '');
  const off = withPrograms ? undefined : programsOff;
  // With consent, each harmless tool is called once, so that the hooks on it run.
  const callsTools = withPrograms && survey.hooks.some(({ event }) => event.includes('ToolUse'));
  const { memoryFolder } = survey.home ?? {};
  return {
    ...base,
    model: false,
    plugins: plugin ? [inRoot(plugin.prefix)] : [],
    // The memory's usual folder is named after the repository's path, which is another in the cell.
    settings: { ...off?.settings, ...(memoryFolder && { autoMemoryDirectory: inRoot(memoryFolder) }) },
    managedSettings: policyOf(survey, withPrograms),
    flags: { 'permission-mode': callsTools ? 'acceptEdits' : 'default', ...off?.flags },
    files: { ...base.files, ...(callsTools && sampleFiles(base.cwd)) },
    script: callsTools ? [harmlessTools.flatMap((tool) => sampleCalls(base.cwd)[tool] ?? [])] : [],
    timeout: 120,
  };
}

export function policyOf({ settings }: ClaudeSurvey, withPrograms: boolean): JsonObject | undefined {
  const policy = settings.find(({ scope }) => scope === 'policySettings')?.value;
  return policy && (withPrograms ? withoutCredentials(policy) : disarmSettings(withoutCredentials(policy)));
}

/** A denied tool isn't offered, so where a rule names one of a server's, the servers are started again without the rules. */
export function serverToolRows(survey: ClaudeSurvey, done: Trials): Row[] {
  const prefixes = survey.servers.map(toolPrefix);
  const hidesTools = survey.permissionRules.some(
    ({ behaviour, text }) => behaviour === 'deny' && prefixes.some((prefix) => text.startsWith(prefix)),
  );
  const withoutRules = (value: JsonObject) => filterMap(value, (key) => key !== 'permissions' && key !== 'hooks');
  const files = survey.settings.flatMap(({ file, value, scope }) =>
    value && scope !== 'policySettings'
      ? [[inCell(survey, file), asJson(withoutRules(scope === 'userSettings' ? withoutCredentials(value) : value))]]
      : [],
  );
  return sessionsOf(survey, done)
    .filter(({ ranPrograms }) => ranPrograms && hidesTools)
    .map(({ id, plugin }) => {
      const row = sessionRow(survey, plugin, done.inSubject(true), true);
      return {
        ...row,
        id: `${id}, without rules`,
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
