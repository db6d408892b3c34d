import type { Finding } from '../../../../core/inspection.js';
import { replaceWord } from '../../../shared/prose/front-matter.js';
import { inCell } from '../../../subject.js';
import { hasBlankName } from '../../config/bare-definitions.js';
import type { Definition } from '../../config/definitions.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { definitionsBySession, skillsIn } from '../../inspect/definitions.js';
import { type ClaudeRule, onlySlipOf } from '../rule.js';
import { findingOnKey } from './front-matter.js';

const refusal =
  /\] ((?:(?:Plugin agent|Agent) file (.+?\.md)|Skill (\S+)) has invalid (\w+)(?: value)? '(.*?)'\. (.*))/g;
/** Values that ask for what holds without the key. */
const asksForNothing = /^(|none|false|no|off|null|inherit|default|auto|unlimited|0|-1)$/i;

/** A known front matter key whose value Claude Code refuses, while it loads the rest of the file. */
export const refusedValues: ClaudeRule = {
  codes: ['front-matter-key'],
  check: (survey, trials) => ({
    findings: definitionsBySession(survey, trials).flatMap(({ checked, trial }) =>
      [...(trial.evidence.log ?? '').matchAll(refusal)].flatMap((match) => toFinding(match, checked, survey)),
    ),
  }),
};

function toFinding(match: RegExpExecArray, definitions: Definition[], survey: ClaudeSurvey): Finding | [] {
  const [, said, agentFile, skill = '', key = '', value = '', valid = ''] = match;
  const owner = agentFile
    ? definitions.find(({ file }) => agentFile.endsWith(`/${inCell(survey, file)}`))
    : skillsIn(definitions).find(({ names, values }) => names.includes(skill) && String(values[key]) === value);
  if (!owner || asksForNothing.test(value) || hasBlankName(owner.text)) return [];
  const meant = onlySlipOf(value, /^Valid options: (.*)/.exec(valid)?.[1]?.split(/, | or /) ?? []);
  // Any mode but plan would let the agent do more without asking.
  const isSafe = meant && (key !== 'permissionMode' || meant === 'plan');
  return {
    ...findingOnKey(owner, key),
    message: `The key "${key}" has no effect, because "${value}" is none of its values.`,
    evidence: `Claude Code logged: ${agentFile ? said?.replace(agentFile, () => owner.file) : said}`,
    fix: meant ? `Did you mean ${meant}?` : valid.replace(/\.?$/, '.'),
    cause: `${key} ${value}`,
    ...(isSafe && { edits: replaceWord(owner.file, owner.text, key, value, meant) }),
  };
}
