import type { WireRequest } from '../../core/recording.js';
import { isMap, type Json, type JsonObject, mapAt, mapStrings, mapsIn, textAt } from '../../support/json.js';
import type { Message, ModelRequest, Part } from '../request.js';
import { decodeTool, splitHeader } from '../wire.js';

// The request comes from another program, so nothing about its shape is taken on trust.

export function decode({ body, headers }: WireRequest): ModelRequest {
  const { system, messages, ...others } = body;
  const format = body.output_format ?? mapAt(body.output_config).format;
  return {
    model: textAt(body.model) ?? null,
    system: textsIn(system),
    tools: mapsIn(body.tools).map((tool) => decodeTool(String(tool.name), tool)),
    messages: mapsIn(messages).map(decodeMessage),
    betas: splitHeader(headers['anthropic-beta']),
    effort: fieldOf(body.output_config, 'effort'),
    thinking: fieldOf(body.thinking, 'type'),
    isStreamed: body.stream === true,
    wantsNoProse: format !== undefined || body.max_tokens === 1,
    otherFields: () => JSON.stringify(others),
    size: (rewrite) => Buffer.byteLength(JSON.stringify(mapStrings({ ...body, metadata: undefined }, rewrite))),
  };
}

export function decodeMessage({ role, content }: JsonObject): Message {
  const attached = blocksOf(content).flatMap(attachedIn);
  return {
    role: String(role),
    parts: blocksOf(content).flatMap(decodeBlock),
    ...(attached.length > 0 && { attached }),
  };
}

function attachedIn({ type, content, source }: JsonObject): string[] {
  if (type === 'tool_result') return blocksOf(content).flatMap(attachedIn);
  if (type === 'search_result') return textsIn(content);
  if (type !== 'document' || !isMap(source)) return [];
  if (typeof source.data !== 'string') return textsIn(source.content);
  return [source.type === 'base64' ? Buffer.from(source.data, 'base64').toString() : source.data];
}

function decodeBlock(block: JsonObject): Part[] {
  const { type, text, thinking, id, tool_use_id, name, input } = block;
  if (type === 'text' && typeof text === 'string') return [{ kind: 'text', text }];
  if (typeof thinking === 'string') return [{ kind: 'thinking', text: thinking }];
  if (type === 'tool_use') return [{ kind: 'call', id: String(id), name: String(name), input: mapAt(input) }];
  if (type !== 'tool_result') return [];
  return [{ kind: 'result', id: String(tool_use_id), texts: textsIn(block.content), isError: block.is_error === true }];
}

function fieldOf(map: Json | undefined, key: string): string | null {
  const value = mapAt(map)[key];
  return typeof value === 'string' || typeof value === 'number' ? String(value) : null;
}

/** Content is a string or a list of blocks. */
const blocksOf = (content: Json | undefined): JsonObject[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : mapsIn(content);

const textsIn = (content: Json | undefined): string[] =>
  blocksOf(content).flatMap(({ type, text }) => (type === 'text' && typeof text === 'string' ? [text] : []));
