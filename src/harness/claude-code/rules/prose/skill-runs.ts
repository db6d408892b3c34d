import type { Finding } from '../../../../core/inspection.js';
import type { Row } from '../../../../core/row.js';
import type { JsonObject } from '../../../../support/json.js';
import { isSlip, slipOf } from '../../../../support/text.js';
import type { Trial, Trials } from '../../../inspector.js';
import { toRuleResult } from '../../../shared/findings.js';
import { replaceWord } from '../../../shared/prose/front-matter.js';
import type { Definition } from '../../config/definitions.js';
import { definitionsBySession, skillsIn, usableSkills, viewSkills } from '../../inspect/definitions.js';
import { couldNotAsk, experiment } from '../../inspect/experiment.js';
import { listIn, requestedModel } from '../../inspect/observed.js';
import type { ClaudeRule } from '../rule.js';
import { modelAliases, unknownModelFinding } from './agent-limits.js';
import { markdownWith } from './agent-stand-ins.js';
import { findingOnKey } from './front-matter.js';

/** A skill or command that doesn't run in the subagent or on the model that it names. A stand-in tries each doubted value. */
export const skillRuns: ClaudeRule = {
  codes: ['front-matter-key', 'agent-model-unknown'],
  experiments: ({ definitions }) =>
    skillsIn(definitions)
      .flatMap((skill) => [doubtedFork(skill), doubtedModel(skill)])
      .flatMap((values) => (values ? skillRow(values) : [])),
  check: (survey, trials) =>
    toRuleResult(
      definitionsBySession(survey, trials).flatMap(({ checked, trial }) =>
        usableSkills(viewSkills(checked, trial)).flatMap((skill) => [
          checkFork(skill, trial, trials),
          checkModel(skill, trials),
        ]),
      ),
    ),
};

const [agent, agentModel, skillName] = ['probe-agent', 'probe-agent-model', 'probe-sample'];

const misspeltFork = ({ values: { context } }: Definition): string | undefined =>
  typeof context === 'string' && context !== 'fork' && (/^fork(ed|ing)$/i.test(context) || isSlip(context, 'fork'))
    ? context
    : undefined;

function doubtedFork(skill: Definition): JsonObject | undefined {
  const context = misspeltFork(skill);
  if (context) return { context, agent };
  return skill.values.agent && skill.values.context !== 'fork' ? { agent } : undefined;
}

/** Skills are shared between harnesses, so only a slip of an alias is in doubt. */
const doubtedModel = ({ values: { model } }: Definition): JsonObject | undefined =>
  typeof model === 'string' && !modelAliases.includes(model) && slipOf(model, modelAliases) ? { model } : undefined;

function skillRow(values: JsonObject): Row {
  const description = 'A stand-in.';
  return experiment(`skill with ${Object.entries(values).flat().join(' ')}`, {
    prompt: [`/${skillName}`],
    files: {
      [`workspace/.claude/skills/${skillName}/SKILL.md`]: markdownWith({ description, ...values }),
      [`workspace/.claude/agents/${agent}.md`]: markdownWith({ name: agent, description, model: agentModel }),
    },
  });
}

function checkFork(skill: Definition, session: Trial, trials: Trials): Finding | string | undefined {
  const { kind, file, text, values, names } = skill;
  const [doubted, context] = [doubtedFork(skill), misspeltFork(skill)];
  // An agent that the session lacks has a finding of its own, or is another harness's.
  if (!doubted || !(context || listIn(session, 'agents')?.includes(String(values.agent)))) return undefined;
  const run = trials.get(skillRow(doubted).id);
  if (!run) return couldNotAsk("Skills' subagents", trials);
  if (requestedModel(run, agentModel)) return undefined;
  const reason = context ? `"${context}" is no value of context` : 'agent has no effect without context: fork';
  return {
    ...findingOnKey(skill, context ? 'context' : 'agent'),
    message: `The ${kind} ${names[0]} runs in the main conversation, because ${reason}.`,
    evidence: 'Run with the same keys, a stand-in started no subagent.',
    fix: context ? 'Write context: fork.' : 'Write context: fork, or remove agent.',
    ...(context && { edits: replaceWord(file, text, 'context', context, 'fork') }),
  };
}

function checkModel(skill: Definition, trials: Trials): Finding | string | undefined {
  const doubted = doubtedModel(skill);
  if (!doubted) return undefined;
  const run = trials.get(skillRow(doubted).id);
  if (!run) return couldNotAsk("Skills' models", trials);
  return requestedModel(run, String(doubted.model)) ? unknownModelFinding(skill) : undefined;
}
