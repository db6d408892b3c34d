import type { WireRequest } from '../../core/recording.js';
import { isMap, type Json, type JsonObject, mapAt, mapStrings, mapsIn, parseMap, textAt } from '../../support/json.js';
import { type Message, type ModelRequest, type Part, textsOf } from '../request.js';
import { decodeTool, splitHeader } from '../wire.js';
import { asksToCompact, compactionRole } from './compaction.js';
import { declaredTools, fullName } from './tools.js';

// The request comes from another program, so nothing about its shape is taken on trust.

export function decode(wire: WireRequest): ModelRequest {
  const { body, headers } = wire;
  const { instructions, input, ...others } = body;
  const items = typeof input === 'string' ? [{ role: 'user', content: input }] : mapsIn(input);
  const messages = joinTurns(items.flatMap(decodeItem));
  // The developer's messages before the conversation are the system prompt, with or without `instructions`.
  const start = messages.findIndex(({ role }) => role !== 'developer' && role !== 'system');
  const opening = messages.splice(0, start === -1 ? messages.length : start);
  if (asksToCompact(wire)) messages.push({ role: compactionRole, parts: [] });
  const { format } = mapAt(body.text);
  return {
    model: textAt(body.model) ?? null,
    system: [...textsIn(instructions).filter(Boolean), ...opening.flatMap(textsOf)],
    tools: declaredTools(body).map(({ name, definition }) => decodeTool(name, definition)),
    messages,
    betas: splitHeader(headers['openai-beta']),
    effort: textAt(mapAt(body.reasoning).effort) ?? null,
    thinking: null,
    isStreamed: body.stream === true,
    wantsNoProse: isMap(format) && format.type !== 'text',
    otherFields: () => JSON.stringify(others),
    size(rewrite) {
      const withoutIds = items.map((item) => ({ ...item, id: undefined }));
      const stable = { ...body, input: withoutIds, prompt_cache_key: undefined, client_metadata: undefined };
      return Buffer.byteLength(JSON.stringify(mapStrings(stable, rewrite)));
    },
  };
}

/** Decodes an input item as a message. A freeform call's text is its `input`, and no result is marked as an error. */
export function decodeItem(item: JsonObject): Message[] {
  const { type = 'message', role, content, output } = item;
  const id = String(item.call_id);
  const asText = (text: string): Part => ({ kind: 'text', text });
  if (type === 'message') return [{ role: String(role), parts: textsIn(content).map(asText) }];
  if (type === 'agent_message') return [{ role: 'user', parts: textsIn(content).map(asText) }];
  if (type === 'reasoning')
    return [{ role: 'assistant', parts: textsIn(item.summary).map((text) => ({ kind: 'thinking', text })) }];
  if (/_output$/.test(String(type)))
    return [{ role: 'user', parts: [{ kind: 'result', id, texts: textsIn(output), isError: false }] }];
  if (!/_call$/.test(String(type))) return [];
  const name = fullName(item.name ?? String(type).replace(/_call$/, ''), item.namespace);
  const given = typeof item.arguments === 'string' ? parseMap(item.arguments) : item.arguments;
  const input = type === 'custom_tool_call' ? { input: item.input ?? '' } : mapAt(given);
  return [{ role: 'assistant', parts: [{ kind: 'call', id, name, input }] }];
}

/** Joins the items that make up one turn of the model. */
function joinTurns(messages: Message[]): Message[] {
  const joined: Message[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (last?.role === 'assistant' && message.role === 'assistant') last.parts.push(...message.parts);
    else joined.push(message);
  }
  return joined;
}

/** Content is a string or a list of blocks. What the scripted model wrote as `encrypted_content` is plain text. */
const textsIn = (content: Json | undefined): string[] =>
  (typeof content === 'string'
    ? [content]
    : mapsIn(content).map((block) => block.text ?? block.encrypted_content)
  ).filter((text) => typeof text === 'string');
