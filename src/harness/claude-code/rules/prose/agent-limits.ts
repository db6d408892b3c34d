import { factOf, listOf } from '../../../../core/fact.js';
import type { Finding } from '../../../../core/inspection.js';
import { unique } from '../../../../support/json.js';
import { isSlip, listSome, slipOf } from '../../../../support/text.js';
import type { Rule, Trial } from '../../../inspector.js';
import { replaceWord } from '../../../shared/prose/front-matter.js';
import { toolsInList } from '../../config/declared.js';
import { agentsIn, type Definition } from '../../config/definitions.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { couldNotAsk } from '../../inspect/experiment.js';
import { unknownToolTest, vocabularyRows } from '../../inspect/vocabulary.js';
import { agentRows, childNamer } from './agent-stand-ins.js';

/** Whether each agent gets the tools and the model that it names. */
export const agentLimits: Rule<ClaudeSurvey> = {
  codes: ['agent-tool-unknown', 'agent-model-unknown'],
  experiments: (survey, done) => [...agentRows(survey), ...vocabularyRows(survey, done)],
  check(survey, trials) {
    const [started, isUnknownTool] = [trials.get('agents'), unknownToolTest(survey, trials)];
    const agents = agentsIn(survey.definitions);
    const namesTools = agents.some(({ values }) => values.tools || values.disallowedTools);
    const isUnanswered = trials.failureOf('agents') || (namesTools && !isUnknownTool);
    const notChecked = isUnanswered ? [couldNotAsk("Agents' tools", trials)] : [];
    if (!started) return { notChecked };
    const childOf = childNamer(agents);
    const passedOn = agents.filter((agent) => {
      const model = factOf(started.observation.facts, `${childOf(agent)}.model`);
      return typeof model === 'string' && model === agent.values.model && !/claude/.test(model);
    });
    const ids = unique(passedOn.map(modelOf).filter((model) => mayBeId(model, survey)));
    return {
      findings: [
        ...agents.flatMap((agent) => checkTools(agent, childOf(agent), started, isUnknownTool)),
        ...passedOn.filter((agent) => !ids.includes(modelOf(agent))).map(unknownModel),
      ],
      notChecked: [
        ...notChecked,
        ...(ids.length > 0 ? [`Agents' models ${listSome(ids)}: only your provider or gateway knows such an id.`] : []),
      ],
    };
  },
};

/** The key -> what a tool that the release lacks does there. */
const effects = { tools: 'and gets no such tool', disallowedTools: 'which takes nothing away' };

function checkTools(
  agent: Definition,
  child: string,
  started: Trial,
  isUnknownTool?: (name: string) => boolean,
): Finding[] {
  const { file, text, values, lineOf, names } = agent;
  const { facts } = started.observation;
  const real = unique([...(listOf(facts, 'tools.available') ?? []), 'Glob', 'Grep']);
  const tools = listOf(facts, `${child}.tools.available`);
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
      const [only, second] = real.filter((tool) => isSlip(name, tool));
      return (only && !second && !written.includes(only) && replaceWord(file, text, key, name, only)) || [];
    });
    return {
      code: 'agent-tool-unknown',
      file,
      line: lineOf(key),
      subject: unknown.join(),
      message: `The agent ${names[0]} names ${unknown.join(', ')} under ${key}, ${effect}.`,
      evidence: `${got} Asked, Claude Code knows no such tool.`,
      fix: meant.length > 0 ? `Did you mean ${meant.join(', ')}?` : 'Name a tool that this release has, or remove it.',
      cause: `${key} ${unknown.join()}`,
      ...(key === 'disallowedTools' && meant.length > 0 && { severity: 'error' }),
      ...(edits.length === unknown.length && { edits }),
    };
  });
}

export const aliases = ['haiku', 'sonnet', 'opus', 'inherit'];

/** Whether a request went to the API with this very name as its model. */
export const isAskedFor = (model: string, { evidence }: Trial): boolean =>
  JSON.stringify(evidence.requests).includes(`"model":${JSON.stringify(model)}`);

const modelOf = ({ values }: Definition): string => String(values.model);

/** A provider or a gateway may take any id. A plain word or a mangled alias is none, unless the settings name a gateway. */
function mayBeId(model: string, { settings }: ClaudeSurvey): boolean {
  if (/\s/.test(model) || slipOf(model, aliases)) return false;
  const hasGateway = settings.some(({ text }) => /ANTHROPIC_\w*BASE_URL|CLAUDE_CODE_USE_|"modelOverrides"/.test(text));
  return hasGateway || !/^([a-z]+|(haiku|sonnet|opus)[-\d.]+)$/i.test(model);
}

export function unknownModel(agent: Definition): Finding {
  const { kind, file, text, lineOf } = agent;
  const model = modelOf(agent);
  const meant = slipOf(model, aliases);
  return {
    code: 'agent-model-unknown',
    file,
    line: lineOf('model'),
    subject: model,
    message: `The model "${model}" is no alias that Claude Code knows.`,
    evidence: `Started, the ${kind} asked the API for the model "${model}".`,
    fix: meant ? `Did you mean ${meant}?` : 'Write haiku, sonnet, opus, inherit or a full model id.',
    cause: model,
    ...(meant && { edits: replaceWord(file, text, 'model', model, meant) }),
  };
}
