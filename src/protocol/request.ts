import type { JsonObject } from '../support/json.js';

// The neutral form of a request to a model. Each protocol decodes its wire format into this.

export interface ToolCall {
  name: string;
  input: JsonObject;
}

export type Part =
  | { kind: 'text' | 'thinking'; text: string }
  | ({ kind: 'call'; id: string } & ToolCall)
  | { kind: 'result'; id: string; texts: string[]; isError: boolean };

export interface Message {
  role: string;
  parts: Part[];
  /** The texts of the documents and search results in it, and in its results. */
  attached?: string[];
}

export interface Tool {
  name: string;
  /** Its whole definition, as compact JSON. */
  json(): string;
  /** Every text in that definition. */
  texts(): string[];
}

export interface ModelRequest {
  model: string | null;
  system: string[];
  tools: Tool[];
  messages: Message[];
  /** The names of the beta features that it asks for. */
  betas: string[];
  effort: string | null;
  /** The type of thinking, such as `adaptive`. */
  thinking: string | null;
  isStreamed: boolean;
  /** Whether it asks for JSON or a single token, as no turn of a conversation does. */
  wantsNoProse: boolean;
  /** The fields besides the system prompt and the messages, as one line of JSON. */
  otherFields(): string;
  /** The size of the body without its session ids, once every text in it is rewritten. */
  size(rewrite: (text: string) => string): number;
}

export const emptyRequest: ModelRequest = {
  model: null,
  system: [],
  tools: [],
  messages: [],
  betas: [],
  effort: null,
  thinking: null,
  isStreamed: false,
  wantsNoProse: false,
  otherFields: () => '',
  size: () => 0,
};

/** A call and what the harness answered. */
export interface AnsweredCall extends ToolCall {
  id: string;
  result: string;
  isError: boolean;
}

export const systemText = ({ system }: ModelRequest): string => system.join('\n');

export const toolNames = ({ tools }: ModelRequest): string[] => tools.map(({ name }) => name);

export const textsOf = ({ parts }: Message): string[] =>
  parts.flatMap((part) => (part.kind === 'text' ? part.text : []));

export const userTexts = (messages: Message[]): string[] =>
  messages.filter(({ role }) => role === 'user').flatMap(textsOf);

/** Every text that these messages put before the model, calls and results included. */
export const textsIn = (messages: Message[]): string[] =>
  messages
    .flatMap(({ parts }) => parts)
    .flatMap((part) => {
      if (part.kind === 'result') return part.texts;
      return part.kind === 'call' ? allStringsIn(part.input) : part.text;
    });

export function allStringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(allStringsIn) : [];
}

/** The calls that have a result, in the order they were made. The first sighting of each counts. */
export function answeredCalls(messages: Message[]): AnsweredCall[] {
  const calls = new Map<string, ToolCall>();
  const results = new Map<string, Extract<Part, { kind: 'result' }>>();
  for (const part of messages.flatMap(({ parts }) => parts)) {
    if (part.kind === 'call' && !calls.has(part.id)) calls.set(part.id, part);
    if (part.kind === 'result' && !results.has(part.id)) results.set(part.id, part);
  }
  return [...calls].flatMap(([id, { name, input }]) => {
    const answer = results.get(id);
    return answer ? { id, name, input, result: answer.texts.join('\n'), isError: answer.isError } : [];
  });
}
