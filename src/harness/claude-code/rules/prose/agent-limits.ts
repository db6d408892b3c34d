import { factOf } from '../../../../core/fact.js';
import type { Finding } from '../../../../core/inspection.js';
import { unique } from '../../../../support/json.js';
import { slipOf } from '../../../../support/text.js';
import { sentenceAbout } from '../../../guarding.js';
import type { Trial } from '../../../inspector.js';
import { replaceWord } from '../../../shared/prose/front-matter.js';
import { toolsInList } from '../../config/declared.js';
import { agentsIn, type Definition } from '../../config/definitions.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { couldNotAsk } from '../../inspect/experiment.js';
import { knownNameRows, limitsTools, makeUnknownToolTest } from '../../inspect/known-names.js';
import { listIn } from '../../inspect/observed.js';
import { type ClaudeRule, onlySlipOf } from '../rule.js';
import { agentRows, childNamer } from './agent-stand-ins.js';
import { findingOn } from './front-matter.js';

/** An agent that doesn't get the tools or the model that it names. */
export const agentLimits: ClaudeRule = {
  codes: ['agent-tool-unknown', 'agent-model-unknown'],
  experiments: (survey, done) => [...agentRows(survey), ...knownNameRows(survey, done)],
  check(survey, trials) {
    const started = trials.get('agents');
    const isUnknownTool = makeUnknownToolTest(survey, trials);
    const agents = agentsIn(survey.definitions);
    const isUnanswered = trials.failureOf('agents') || (agents.some(limitsTools) && !isUnknownTool);
    const notChecked = isUnanswered ? [couldNotAsk("Agents' tools", trials)] : [];
    if (!started) return { notChecked };
    const childOf = childNamer(agents);
    const withUnresolvedModel = agents.filter((agent) => {
      const model = factOf(started.observation.facts, `${childOf(agent)}.model`);
      return typeof model === 'string' && model === agent.values.model && !/claude/.test(model);
    });
    const ids = withUnresolvedModel.map(modelOf).filter((model) => mayBeId(model, survey));
    const ofIds = sentenceAbout(
      ids,
      (list) => `Agents' models ${list}: only your provider or gateway knows such an id.`,
    );
    return {
      findings: [
        ...agents.flatMap((agent) => checkTools(agent, childOf(agent), started, isUnknownTool)),
        ...withUnresolvedModel.filter((agent) => !ids.includes(modelOf(agent))).map(unknownModelFinding),
      ],
      notChecked: [...notChecked, ...ofIds],
    };
  },
};

/** Each key that lists tools -> what an unknown tool does there. */
const effects = { tools: 'and gets no such tool', disallowedTools: 'which takes nothing away' };

function checkTools(
  agent: Definition,
  child: string,
  started: Trial,
  isUnknownTool?: (name: string) => boolean,
): Finding[] {
  const { file, text, values, names } = agent;
  const real = unique([...(listIn(started, 'tools.available') ?? []), 'Glob', 'Grep']);
  const tools = listIn(started, `${child}.tools.available`);
  const got = tools
    ? `Started, it got ${tools.length > 8 ? `${tools.length} tools` : tools.join(', ') || 'no tool'}.`
    : 'It could not be started.';
  return Object.entries(effects).flatMap(([key, effect]): Finding | [] => {
    const written = toolsInList(values[key]);
    const unknown = written.filter((name) => isUnknownTool?.(name) && !tools?.includes(name) && !/^none$/i.test(name));
    if (unknown.length === 0) return [];
    const meant = unknown
      .flatMap((name) => (/^(shell|terminal|run)/i.test(name) ? 'Bash' : slipOf(name, real)) ?? [])
      .filter((tool) => !written.includes(tool));
    const edits = unknown.flatMap((name) => {
      const only = onlySlipOf(name, real);
      return (only && !written.includes(only) && replaceWord(file, text, key, name, only)) || [];
    });
    return {
      ...findingOn(agent, 'agent-tool-unknown', key, unknown.join()),
      message: `The agent ${names[0]} names ${unknown.join(', ')} under ${key}, ${effect}.`,
      evidence: `${got} Asked, Claude Code knows no such tool.`,
      fix: meant.length > 0 ? `Did you mean ${meant.join(', ')}?` : 'Name a tool that this release has, or remove it.',
      cause: `${key} ${unknown.join()}`,
      ...(key === 'disallowedTools' && meant.length > 0 && { severity: 'error' }),
      ...(edits.length === unknown.length && { edits }),
    };
  });
}

export const modelAliases = ['haiku', 'sonnet', 'opus', 'inherit'];

const modelOf = ({ values }: Definition): string => String(values.model);

/** A provider may take any id. A plain word or a mangled alias counts as one only if the settings name a gateway. */
function mayBeId(model: string, { settings }: ClaudeSurvey): boolean {
  if (/\s/.test(model) || slipOf(model, modelAliases)) return false;
  const hasGateway = settings.some(({ text }) => /ANTHROPIC_\w*BASE_URL|CLAUDE_CODE_USE_|"modelOverrides"/.test(text));
  return hasGateway || !/^([a-z]+|(haiku|sonnet|opus)[-\d.]+)$/i.test(model);
}

export function unknownModelFinding(agent: Definition): Finding {
  const { kind, file, text } = agent;
  const model = modelOf(agent);
  const meant = slipOf(model, modelAliases);
  return {
    ...findingOn(agent, 'agent-model-unknown', 'model', model),
    message: `The model "${model}" is no alias that Claude Code knows.`,
    evidence: `Started, the ${kind} asked the API for the model "${model}".`,
    fix: meant ? `Did you mean ${meant}?` : 'Write haiku, sonnet, opus, inherit or a full model id.',
    cause: model,
    ...(meant && { edits: replaceWord(file, text, 'model', model, meant) }),
  };
}
