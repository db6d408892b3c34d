import { isMap, type Json, type JsonObject, mapsIn } from '../support/json.js';

// Reading Messages API requests. They come from another program, so nothing about their shape is taken on trust.

export interface Message {
  role: string;
  blocks: JsonObject[];
}

export interface ToolCall {
  name: string;
  input: JsonObject;
}

/** A call and what the harness answered. */
export interface AnsweredCall extends ToolCall {
  id: string;
  result: string;
  isError: boolean;
}

/** Content is a string or a list of blocks. */
export const blocksOf = (content: Json | undefined): JsonObject[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : mapsIn(content);

export const textsOf = (blocks: JsonObject[]): string[] =>
  blocks.flatMap(({ type, text }) => (type === 'text' && typeof text === 'string' ? [text] : []));

export const textOf = (content: Json | undefined): string => textsOf(blocksOf(content)).join('\n');

export const toMessage = (message: JsonObject): Message => ({
  role: String(message.role),
  blocks: blocksOf(message.content),
});

export const messagesOf = (body: JsonObject): Message[] => mapsIn(body.messages).map(toMessage);

export const userTexts = (messages: Message[]): string[] =>
  messages.filter(({ role }) => role === 'user').flatMap(({ blocks }) => textsOf(blocks));

export const toolNames = (body: JsonObject): string[] => mapsIn(body.tools).map(({ name }) => String(name));

/** Every text that these messages put before the model, tool calls and results included. */
export const textsIn = (messages: Message[]): string[] =>
  messages
    .flatMap(({ blocks }) => blocks)
    .flatMap((block) => {
      if (block.type === 'tool_result') return textsOf(blocksOf(block.content));
      return block.type === 'tool_use' ? stringsIn(block.input) : stringsIn(block.text ?? block.thinking);
    });

export function stringsIn(value: Json | undefined): string[] {
  if (typeof value === 'string') return [value];
  return Array.isArray(value) || isMap(value) ? Object.values(value).flatMap(stringsIn) : [];
}

/** The calls that have a result, in the order they were made. The first sighting of each counts. */
export function answeredCalls(messages: Message[]): AnsweredCall[] {
  const uses = new Map<string, JsonObject>();
  const results = new Map<string, JsonObject>();
  for (const block of messages.flatMap(({ blocks }) => blocks)) {
    const [seen, id] = block.type === 'tool_use' ? [uses, block.id] : [results, block.tool_use_id];
    if (typeof id === 'string' && !seen.has(id)) seen.set(id, block);
  }
  return [...uses].flatMap(([id, { name, input }]) => {
    const answer = results.get(id);
    if (!answer) return [];
    return {
      id,
      name: String(name),
      input: isMap(input) ? input : {},
      result: textOf(answer.content),
      isError: answer.is_error === true,
    };
  });
}
