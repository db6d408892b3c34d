import path from 'node:path';
import type { Finding, SessionItem } from '../../../core/inspection.js';
import { mapAt } from '../../../support/json.js';
import type { FinishedTrials, Trial } from '../../inspector.js';
import { cellPath, liesIn } from '../../shared/config/config-file.js';
import { programItem, programKinds } from '../../shared/config/declared-programs.js';
import {
  explainInstructions,
  notOffered,
  type ProseFile,
  proseItems,
  type StateAndReason,
  sentFiles,
  sumBytes,
  toolItems,
} from '../../shared/prose/items.js';
import { isMemoryKnown } from '../../shared/session/memory.js';
import { isInHome } from '../../subject.js';
import { skillSettings } from '../config/files.js';
import { inertSettings } from '../config/settings.js';
import { isHiddenBy } from '../config/skill-policy.js';
import { type CodexSurvey, configSetting } from '../config/survey.js';
import { serverState } from '../read/servers.js';
import { roleName } from '../rules/roles.js';
import { hookStatuses } from './hook-statuses.js';
import { installFailure, sentSkills } from './session.js';

export function listItems(survey: CodexSurvey, trials: FinishedTrials, findings: Finding[]): SessionItem[] {
  const [{ trial }] = trials.sessions;
  return [
    ...proseItems('instructions', survey.instructions, sentFiles(survey, trial, 'memory'), ({ file }) =>
      isMemoryKnown(trial) && /\.md$/i.test(file) ? explainMemory(file, survey) : { state: 'not checked' },
    ),
    ...proseItems('skill', survey.skills, sentSkills(survey, trial), (skill) => {
      if (trial.reading.skills === null) return { state: 'not checked' };
      return findings.some(({ file, code }) => file === skill.file && code !== 'misplaced')
        ? notOffered()
        : explainSkill(skill, survey, trial);
    }),
    ...roleItems(survey, trial, findings),
    ...programItems(survey, trials, findings),
    ...toolItems(trial),
  ];
}

function explainMemory(file: string, survey: CodexSurvey): StateAndReason {
  const absence = explainInstructions('Codex', survey.instructionNames, file, survey);
  const limit = configSetting(survey.configs, 'project_doc_max_bytes');
  return !absence.reason && limit?.value?.project_doc_max_bytes === 0
    ? notOffered(`${limit.file} sets project_doc_max_bytes to 0.`)
    : absence;
}

function explainSkill({ file, name }: ProseFile, survey: CodexSurvey, trial: Trial): StateAndReason {
  const plugin = survey.plugins.findLastIndex(({ folder }) => liesIn(survey, folder, file));
  if (path.posix.basename(file) !== 'SKILL.md') return notOffered('Codex reads only the name SKILL.md, in capitals.');
  if (plugin === -1 && !survey.skillFolders.some((folder) => liesIn(survey, folder, file))) {
    const below = /^(.+)\/\.(agents|codex)\/skills\//.exec(file)?.[1];
    return notOffered(
      below
        ? `Codex reads it only in a session that starts in ${below} or below.`
        : 'Codex looks for skills in .agents/skills and .codex/skills.',
    );
  }
  if (installFailure(trial, plugin) !== undefined) return notOffered("Its plugin can't be installed.");
  if (isHiddenBy(survey.texts.get(path.posix.join(path.posix.dirname(file), 'agents/openai.yaml'))))
    return { state: 'on demand', reason: `Its agents/openai.yaml leaves it to a prompt that says $${name}.` };
  const hiding = survey.configs.find(
    (config) =>
      mapAt(config.value?.skills).include_instructions === false ||
      (isInHome(config.file) &&
        skillSettings(inertSettings(config, survey)).some(
          (entry) => !entry.enabled && (entry.name === name || entry.path === cellPath(survey, file)),
        )),
  );
  if (hiding) return notOffered(`${hiding.file} turns it off.`);
  return notOffered(plugin === -1 ? undefined : "It is not among the skills that its plugin's manifest leads to.");
}

function roleItems({ roles }: CodexSurvey, { evidence }: Trial, findings: Finding[]): SessionItem[] {
  const sent = evidence.main[0]?.tools.flatMap((tool) => tool.texts()).join('\n') ?? '';
  return roles.map((role) => {
    const { file } = role;
    const name = roleName(role);
    const isFaulty = findings.some((finding) => finding.file === file && finding.code !== 'setting-ignored');
    const state = sent.includes(`\n${name}: {`) ? 'offered' : 'not checked';
    return { kind: 'agent', name, file, bytes: 0, state: isFaulty ? 'not offered' : state };
  });
}

function programItems(survey: CodexSurvey, trials: FinishedTrials, findings: Finding[]): SessionItem[] {
  const [{ trial, ranPrograms }] = trials.sessions;
  return survey.declared.flatMap((program) => {
    const { kind, name } = program;
    const dropped = findings.find(({ code, file }) => code === 'settings-dropped' && file === program.file);
    if (kind !== programKinds.hook && kind !== programKinds.server) return [];
    if (dropped) return { ...programItem(program, 'not offered'), reason: dropped.message };
    if (!ranPrograms) return programItem(program, 'not checked');
    if (kind === programKinds.hook)
      return programItem(program, hookStatuses(program.command, trials).length > 0 ? 'offered' : 'not checked');
    const state = serverState(survey, trial, name);
    const reason = 'No request names it: it did not start in time, or has no tool.';
    if (state === 'failed') return { reason, ...programItem(program, 'not offered') };
    if (state === 'unknown') return programItem(program, 'not checked');
    const tools = trial.parts.filter((part) => part.name?.startsWith(`mcp__${name.replace(/\W/g, '_')}__`));
    return programItem(program, tools.length > 0 ? 'offered' : 'deferred', sumBytes(tools));
  });
}
