import type { Warning } from '../../../core/codes.js';
import { listOf } from '../../../core/fact.js';
import { rootVariable } from '../../../core/row.js';
import { textsOf } from '../../../protocol/request.js';
import { type JsonObject, mapAt, unique } from '../../../support/json.js';
import type { FinishedTrials, Trial, Trials } from '../../inspector.js';
import { fromCell, type Start } from '../../subject.js';
import { sourcesOf } from '../read/sources.js';

// What one session showed, in the forms that the rules compare.

export const eventsOf = ({ evidence }: Trial) => sourcesOf(evidence).events;

/** The value of a fact that is a list. It is `null` if the session doesn't show it. */
export const listIn = ({ observation }: Trial, fact: string): string[] | null => listOf(observation.facts, fact);

export const warningsIn = (trial: Trial | undefined, code?: Warning['code']): Warning[] =>
  (trial?.observation.warnings ?? []).filter((warning) => !code || warning.code === code);

export const isListingOverBudget = (trial: Trial): boolean => warningsIn(trial, 'listing-over-budget').length > 0;

/** The skills and commands that the init event or the skill listing names. */
export const skillNamesIn = (trial: Trial): string[] => [
  ...eventsOf(trial).inventory.names,
  ...(trial.reading.skills ?? []).map(({ name }) => name),
];

/** The agents of all of the subject's sessions. */
export const loadedAgents = ({ sessions }: Trials): string[] =>
  unique(sessions.flatMap(({ trial }) => listIn(trial, 'agents') ?? []));

/** The instruction files in the first request. `undefined` if the request couldn't be read for them. */
export const loadedFiles = (where: Start, { sessions: [{ trial }] }: FinishedTrials): string[] | undefined =>
  listIn(trial, 'memory.loaded')?.flatMap((file) => fromCell(where, file) ?? []);

/** Whether a request went to the API with exactly this model name. */
export const requestedModel = (trial: Trial, model: string): boolean =>
  JSON.stringify(trial.evidence.requests).includes(`"model":${JSON.stringify(model)}`);

/** The end of each hook's run. Its `name` is such as `PreToolUse:Bash`, where `Bash` is what the matcher `matched`. */
export const hookResponsesIn = (trial: Trial | undefined) =>
  (trial ? eventsOf(trial).all : [])
    .filter(({ subtype }) => subtype === 'hook_response')
    .map(({ hook_name, stdout, stderr, outcome }) => {
      const name = String(hook_name);
      const [event = '', ...rest] = name.split(':');
      return { name, event, matched: rest.join(':'), output: String(stdout ?? '').trim(), stderr, outcome };
    });

/** The answer to the row's control request. It is empty on a release that doesn't know the request. */
export function controlAnswerIn(trial: Trial | undefined): JsonObject {
  const event = trial && eventsOf(trial).all.find(({ type }) => type === 'control_response');
  return mapAt(mapAt(event?.response).response);
}

/** All the text of the first request that the harness or the subject wrote for the model. */
export function toolAndMessageText({ evidence }: Trial): string {
  const [sent] = evidence.main;
  return [...(sent?.tools ?? []).flatMap((tool) => tool.texts()), ...(sent?.messages ?? []).flatMap(textsOf)].join(
    '\n',
  );
}

/** What the first request tells the model of an agent. */
export interface AgentEntry {
  description: string;
  /** The agent's tools as the request words them, such as `All tools`. */
  tools?: string;
}

export function agentEntry(request: string, name: string): AgentEntry | undefined {
  const list = request.slice(Math.max(0, request.search(/^Available agent types/m)));
  const label = `\n- ${name}: `;
  const start = list.indexOf(label);
  const [, description, tools] = /^(.*?) \(Tools: ([^\n]*)\)$/ms.exec(list.slice(start + label.length)) ?? [];
  return start === -1 || description === undefined ? undefined : { description, tools };
}

/** Spells the cell's root in a text as warnings do. */
export const withRootVariable = (text: string, { evidence }: Trial): string =>
  text.replaceAll(evidence.root, () => rootVariable);
