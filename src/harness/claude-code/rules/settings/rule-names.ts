import type { Finding } from '../../../../core/inspection.js';
import type { Trials } from '../../../inspector.js';
import { type PermissionRule, toolIn } from '../../config/declared.js';
import { agentsIn } from '../../config/definitions.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { definedSkillNames } from '../../inspect/definitions.js';
import { eventsOf, loadedAgents } from '../../inspect/observed.js';
import { answersTo, onlySlipOf } from '../rule.js';
import { findingOnRule, ruleAdvice } from './rule-advice.js';

/** A session may lack these because a rule denies them, or because it isn't interactive. */
const builtInAgents = ['Explore', 'Plan', 'claude', 'general-purpose', 'statusline-setup', 'claude-code-guide'];
const plain = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');

/** A deny or ask rule whose agent or skill doesn't exist, and is one slip from one that the session has. */
export function misspeltName(rule: PermissionRule, survey: ClaudeSurvey, trials: Trials): Finding | undefined {
  const { behaviour, text } = rule;
  const [, tool, name] = /^(Agent|Task|Skill)\(([\w-]+)\)$/.exec(text) ?? [];
  if (!name || behaviour === 'allow') return undefined;
  const isSkill = tool === 'Skill';
  const loaded = isSkill
    ? trials.sessions.flatMap(({ trial }) => eventsOf(trial).inventory.names)
    : loadedAgents(trials);
  const others = isSkill
    ? definedSkillNames(survey)
    : [...builtInAgents, ...agentsIn(survey.definitions).flatMap(({ names }) => names)];
  const meant = onlySlipOf(name, loaded);
  if (!meant || answersTo([...loaded, ...others].map(plain), plain(name))) return undefined;
  const mended = `${tool}(${meant})`;
  if (survey.permissionRules.some((other) => other.behaviour !== 'allow' && other.text === mended)) return undefined;
  const noun = isSkill ? 'skill' : 'agent';
  return {
    ...findingOnRule(rule),
    message: `The ${behaviour} rule ${text} names no ${noun}.`,
    evidence: `The session has the ${noun} ${meant}, and none named ${name}.`,
    fix: `Write ${mended}.`,
    ...ruleAdvice(rule, { texts: [mended], why: [`The ${noun} is spelt ${meant}.`], isSure: false }, survey),
  };
}

/** The finding for a rule that names a tool which its server doesn't offer. */
export function unknownServerTool(rule: PermissionRule, offered: string[], survey: ClaudeSurvey): Finding {
  const { behaviour, text } = rule;
  const meant = onlySlipOf(toolIn(text), offered);
  const rewrite = meant && {
    texts: [text.replace(toolIn(text), meant)],
    why: [`The tool is spelt ${meant}.`],
    isSure: false,
  };
  return {
    ...findingOnRule(rule),
    message: `The ${behaviour} rule ${text} names no tool of its server.`,
    evidence: `The server offers ${offered.slice(0, 8).join(', ')}.`,
    fix: "Correct the tool's name.",
    ...ruleAdvice(rule, rewrite || undefined, survey),
  };
}
