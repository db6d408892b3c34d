import { listOf } from '../../../core/fact.js';
import { type Row, rootVariable } from '../../../core/row.js';
import { RunError } from '../../../support/errors.js';
import { filterMap } from '../../../support/json.js';
import type { InspectionJob, Trial } from '../../inspector.js';
import { inCell } from '../../subject.js';
import { attempt } from './ask.js';
import { harmlessTools, sampleCalls, sampleFiles } from './calls.js';
import { asJson, homeCopies, withoutPrograms, writtenManifest } from './consent.js';
import { hooksOf, isOwn, rulesOf, serversOf, toolPrefix } from './declared.js';
import { manifestFile, type Plugin, type Survey } from './survey.js';

/** A session in the subject itself, with at most one of its plugins, as a user would install it. */
export interface MainSession {
  plugin?: Plugin;
  trial: Trial;
  /** Whether the subject's programs ran in it. */
  isArmed: boolean;
  /** Why they didn't, despite consent. */
  setback?: string;
}

export async function runMain(survey: Survey, plugin: Plugin | undefined, job: InspectionJob): Promise<MainSession> {
  const disarmed = () => job.run(mainRow(survey, plugin, job, false));
  if (!job.consent) return { plugin, trial: await disarmed(), isArmed: false };
  try {
    return { plugin, trial: await job.run(mainRow(survey, plugin, job, true)), isArmed: true };
  } catch (error) {
    if (!(error instanceof RunError)) throw error;
    return { plugin, trial: await disarmed(), isArmed: false, setback: error.message };
  }
}

function mainRow(survey: Survey, plugin: Plugin | undefined, { base }: InspectionJob, isArmed: boolean): Row {
  const guard = isArmed ? undefined : withoutPrograms(survey);
  // With consent, each harmless tool is called once, so that the hooks on it run.
  const calls =
    isArmed && hooksOf(survey).some(({ event }) => event.includes('ToolUse'))
      ? harmlessTools.flatMap((tool) => sampleCalls[tool] ?? [])
      : [];
  return {
    ...base,
    id: `${plugin ? `plugin ${plugin.name}` : 'session'}${isArmed ? '' : ', without programs'}`,
    model: false,
    trusted: true,
    plugins: plugin ? [`${rootVariable}/workspace/${plugin.prefix}`.replace(/\/$/, '')] : [],
    settings: guard?.settings ?? {},
    flags: { 'permission-mode': calls.length > 0 ? 'acceptEdits' : 'default', ...guard?.flags },
    files: {
      ...guard?.files,
      ...homeCopies(survey),
      ...(calls.length > 0 && sampleFiles),
      ...(plugin?.isUnwritten && { [inCell(plugin.prefix + manifestFile)]: writtenManifest(plugin, isArmed) }),
    },
    script: calls.length > 0 ? [calls] : [],
    timeout: 120,
  };
}

/** Tool prefix -> the tools of each of the subject's servers that started. A denied tool isn't offered, so the rules are set aside. */
export async function findMcpTools(
  survey: Survey,
  sessions: MainSession[],
  job: InspectionJob,
): Promise<Map<string, string[]>> {
  const prefixes = serversOf(survey).map(toolPrefix);
  const hidesTools = rulesOf(survey).some(
    ({ behaviour, text }) => behaviour === 'deny' && prefixes.some((prefix) => text.startsWith(prefix)),
  );
  const withoutRules = Object.fromEntries(
    survey.settings
      .filter(isOwn)
      .flatMap(({ file, value }) =>
        value ? [[inCell(file), asJson(filterMap(value, (key) => key !== 'permissions' && key !== 'hooks'))]] : [],
      ),
  );
  const trials = await Promise.all(
    sessions
      .filter(({ isArmed }) => isArmed)
      .map(({ plugin, trial }) => {
        const row = mainRow(survey, plugin, job, true);
        return hidesTools
          ? attempt(job, {
              ...row,
              id: `${row.id}, without rules`,
              script: [],
              files: { ...row.files, ...withoutRules },
            })
          : trial;
      }),
  );
  const tools = [
    ...new Set(trials.flatMap((trial) => (trial && listOf(trial.observation.facts, 'tools.available')) ?? [])),
  ];
  return new Map(
    prefixes
      .map((prefix) => [prefix, tools.filter((tool) => tool.startsWith(prefix))] as [string, string[]])
      .filter(([, own]) => own.length > 0),
  );
}
