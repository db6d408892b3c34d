import { listOf } from '../../../../core/fact.js';
import type { Finding } from '../../../../core/inspection.js';
import type { Row } from '../../../../core/row.js';
import { type JsonObject, unique } from '../../../../support/json.js';
import { isSlip, slipOf } from '../../../../support/text.js';
import type { Rule, Trial, Trials } from '../../../inspector.js';
import { replaceWord } from '../../../shared/prose/front-matter.js';
import type { Definition } from '../../config/definitions.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { definitionsBySession, viewSkills } from '../../inspect/definitions.js';
import { couldNotAsk, experiment } from '../../inspect/experiment.js';
import { aliases, isAskedFor, unknownModel } from './agent-limits.js';
import { fileWith } from './agent-stand-ins.js';

/** Whether a skill or command runs in the subagent and on the model that it names. A stand-in is run for each value in doubt. */
export const skillRuns: Rule<ClaudeSurvey> = {
  codes: ['front-matter-key', 'agent-model-unknown'],
  experiments: ({ definitions }) =>
    unique(
      definitions
        .filter(({ kind }) => kind !== 'agent')
        .flatMap((skill) => [doubtedFork(skill) ?? [], doubtedModel(skill) ?? []].flat())
        .map((values) => JSON.stringify(values)),
    ).map((values) => standInRow(JSON.parse(values))),
  check(survey, trials) {
    const results = definitionsBySession(survey, trials).flatMap(({ checked, trial }) =>
      viewSkills(checked, trial)
        .filter(({ name, definition }) => name ?? definition.values.paths)
        .flatMap(({ definition }) => [...checkFork(definition, trial, trials), ...checkModel(definition, trials)]),
    );
    return {
      findings: results.filter((result) => typeof result !== 'string'),
      notChecked: unique(results.filter((result) => typeof result === 'string')),
    };
  },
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
  typeof model === 'string' && !aliases.includes(model) && slipOf(model, aliases) ? { model } : undefined;

function standInRow(values: JsonObject): Row {
  const description = 'A stand-in.';
  return experiment(`skill with ${Object.entries(values).flat().join(' ')}`, {
    prompt: [`/${skillName}`],
    files: {
      [`workspace/.claude/skills/${skillName}/SKILL.md`]: fileWith({ description, ...values }),
      [`workspace/.claude/agents/${agent}.md`]: fileWith({ name: agent, description, model: agentModel }),
    },
  });
}

function checkFork(skill: Definition, session: Trial, trials: Trials): (Finding | string)[] {
  const { kind, file, text, values, lineOf, names } = skill;
  const [doubted, context] = [doubtedFork(skill), misspeltFork(skill)];
  // An agent that the session lacks has a finding of its own, or is another harness's.
  if (!doubted || !(context || listOf(session.observation.facts, 'agents')?.includes(String(values.agent)))) return [];
  const run = trials.get(standInRow(doubted).id);
  if (!run) return [couldNotAsk("Skills' subagents", trials)];
  if (isAskedFor(agentModel, run)) return [];
  const key = context ? 'context' : 'agent';
  const reason = context ? `"${context}" is no value of context` : 'agent has no effect without context: fork';
  return [
    {
      code: 'front-matter-key',
      file,
      line: lineOf(key),
      subject: key,
      message: `The ${kind} ${names[0]} runs in the main conversation, because ${reason}.`,
      evidence: 'Run with the same keys, a stand-in started no subagent.',
      fix: context ? 'Write context: fork.' : 'Write context: fork, or remove agent.',
      cause: key,
      ...(context && { edits: replaceWord(file, text, key, context, 'fork') }),
    },
  ];
}

function checkModel(skill: Definition, trials: Trials): (Finding | string)[] {
  const doubted = doubtedModel(skill);
  if (!doubted) return [];
  const run = trials.get(standInRow(doubted).id);
  if (!run) return [couldNotAsk("Skills' models", trials)];
  return isAskedFor(String(doubted.model), run) ? [unknownModel(skill)] : [];
}
