import type { Warning } from '../../../core/codes.js';
import type { FinishedTrials, Inspector } from '../../inspector.js';
import { encodingAdvice } from '../../shared/config/config-file.js';
import { unsentFiles } from '../../shared/prose/items.js';
import { warningsInCell } from '../../shared/session/session-warnings.js';
import { places } from '../config/places.js';
import { rewrite } from '../config/rewrite.js';
import { starter } from '../config/starter.js';
import { type CodexSurvey, surveyCodex } from '../config/survey.js';
import { tomlLineOf } from '../config/toml-file.js';
import { isCutNotice } from '../read/notices.js';
import { serverState } from '../read/servers.js';
import { remedies } from '../routes/remedies.js';
import { commandRule } from '../rules/command-rules.js';
import { gapsRule } from '../rules/gaps.js';
import { hookRule } from '../rules/hooks/index.js';
import { instructionRule } from '../rules/instructions.js';
import { keyRule } from '../rules/keys.js';
import { misplacedRule } from '../rules/misplaced.js';
import { pluginRule } from '../rules/plugins.js';
import { roleRule } from '../rules/roles.js';
import { serverVariableRule } from '../rules/server-variables.js';
import { skillRule } from '../rules/skills.js';
import { keyWarnings, startupRule } from '../rules/startup.js';
import { guarding } from './guarding.js';
import { listItems } from './items.js';
import { policyEntries } from './policy-entries.js';
import { fromSession, sentSkills, sessionRow } from './session.js';
import { witness } from './witness.js';

export const inspector: Inspector<CodexSurvey> = {
  places,
  survey: surveyCodex,
  rewrite,
  sessions: (survey) => [{ id: 'first-request', row: (base, withPrograms) => sessionRow(survey, base, withPrograms) }],
  warnings: (survey, trials) => [
    ...survey.configs.flatMap((config) => keyWarnings(config, trials)),
    ...sessionWarnings(survey, trials),
  ],
  rules: [
    startupRule,
    keyRule,
    commandRule,
    roleRule,
    serverVariableRule,
    hookRule,
    instructionRule,
    skillRule,
    misplacedRule,
    pluginRule,
    gapsRule,
  ],
  items: listItems,
  witness,
  policy: policyEntries,
  guarding,
  remedies,
  starter,
};

/** The session's warnings that are faults of the subject, and that no rule reports in more detail. */
function sessionWarnings(survey: CodexSurvey, { sessions: [{ trial }] }: FinishedTrials): Warning[] {
  const unsent = unsentFiles(survey.skills, sentSkills(survey, trial));
  return warningsInCell(trial).flatMap((warning): Warning | [] => {
    const { code, subject = '', said } = warning;
    const file =
      code === 'listing-over-budget' ? (unsent[0] ?? survey.skills[0])?.file : fromSession(survey, warning.file ?? '');
    // Hooks that wait for their review give a warning that Codex didn't say. They are no fault of the files.
    if (file === undefined || (code === 'settings-dropped' && said === undefined)) return [];
    if (isCutNotice(warning)) return [];
    if (code === 'skill-unlisted' && !unsent.some((skill) => skill.file === file)) return [];
    if (code === 'skill-unlisted') return { ...warning, file, suggestion: 'If it is a link, link its folder instead.' };
    if (code === 'path-missing' && survey.skills.some((skill) => skill.file === fromSession(survey, subject)))
      return [];
    if (code === 'mcp-failed' && serverState(survey, trial, subject) !== 'failed') return [];
    const config = survey.configs.find((source) => source.file === file);
    if (!config) return { ...warning, file, ...suggestFix(file, survey) };
    // What Codex says of a config.toml is taken from the session that read every key.
    if (said !== undefined) return [];
    const keys = code === 'mcp-failed' ? ['mcp_servers', subject] : ['skills', 'config'];
    return { ...warning, file, line: tomlLineOf(config.text, keys), subject: fromSession(survey, subject) ?? subject };
  });
}

/** Codex's warning doesn't say when the cause is the file's encoding, or a missing `hooks` level. */
function suggestFix(file: string, { texts, hookFiles }: CodexSurvey): Pick<Warning, 'suggestion'> {
  const { value = {} } = hookFiles.find((source) => source.file === file) ?? {};
  const lacksLevel = !value.hooks && Object.values(value).some(Array.isArray);
  const suggestion = lacksLevel
    ? 'Put the events one level down, in {"hooks": {…}}.'
    : encodingAdvice({ file, text: texts.get(file) ?? '' });
  return suggestion ? { suggestion } : {};
}
