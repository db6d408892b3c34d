import type { Finding } from '../../../../core/inspection.js';
import type { Trials } from '../../../inspector.js';
import type { PermissionRule } from '../../config/declared.js';
import { agentsIn } from '../../config/definitions.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { sourcesOf } from '../../read/sources.js';
import { onlySlipOf } from './entry-advice.js';
import { agentsOf, ownSkills } from './names.js';
import { ruleAdvice } from './rule-advice.js';

/** A session may lack these because a rule denies them, or because it isn't interactive. */
const builtInAgents = ['Explore', 'Plan', 'claude', 'general-purpose', 'statusline-setup', 'claude-code-guide'];
const plain = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');

/** A deny or ask rule whose agent or skill doesn't exist, and is one slip from one that the session has. */
export function misspeltName(rule: PermissionRule, survey: ClaudeSurvey, trials: Trials): Finding | undefined {
  const { behaviour, text, file, line } = rule;
  const [, tool, name] = /^(Agent|Task|Skill)\(([\w-]+)\)$/.exec(text) ?? [];
  if (!name || behaviour === 'allow') return undefined;
  const isSkill = tool === 'Skill';
  const loaded = isSkill
    ? trials.sessions.flatMap(({ trial }) => sourcesOf(trial.evidence).events.inventory.names)
    : agentsOf(trials);
  const others = isSkill
    ? ownSkills(survey)
    : [...builtInAgents, ...agentsIn(survey.definitions).flatMap(({ names }) => names)];
  const meant = onlySlipOf(name, loaded);
  if (!meant || [...loaded, ...others].some((known) => plain(`:${known}`).endsWith(plain(`:${name}`))))
    return undefined;
  const mended = `${tool}(${meant})`;
  if (survey.permissionRules.some((other) => other.behaviour !== 'allow' && other.text === mended)) return undefined;
  const noun = isSkill ? 'skill' : 'agent';
  return {
    code: 'rule-ineffective',
    file,
    line,
    subject: text,
    message: `The ${behaviour} rule ${text} names no ${noun}.`,
    evidence: `The session has the ${noun} ${meant}, and none named ${name}.`,
    fix: `Write ${mended}.`,
    ...ruleAdvice(rule, { texts: [mended], why: [`The ${noun} is spelt ${meant}.`], isSure: false }, survey),
  };
}
