import type { WireRequest } from '../../core/recording.js';
import type { JsonObject } from '../../support/json.js';
import type { Reply, WireResponse } from '../protocol.js';
import { encodeEvents, encodeJson, newId, retryHeaders } from '../wire.js';

type ContentBlock = { type: 'text'; text: string } | { type: 'tool_use'; id: string; name: string; input: JsonObject };

export function encodeReply({ body }: WireRequest, { parts, inputTokens = 1 }: Reply): WireResponse {
  const content = parts.map(
    (part): ContentBlock => ('text' in part ? { type: 'text', ...part } : { type: 'tool_use', ...part }),
  );
  const message = {
    id: newId('msg'),
    type: 'message',
    role: 'assistant',
    model: body.model ?? null,
    stop_sequence: null,
    usage: { input_tokens: inputTokens, output_tokens: 1 },
  };
  const stop_reason = content.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn';
  if (body.stream !== true) return encodeJson(200, { ...message, content, stop_reason });

  const events: JsonObject[] = [
    { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
    ...content.flatMap(blockEvents),
    { type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: 1 } },
    { type: 'message_stop' },
  ];
  return encodeEvents(events);
}

function blockEvents(block: ContentBlock, index: number): JsonObject[] {
  const empty: JsonObject = block.type === 'text' ? { ...block, text: '' } : { ...block, input: {} };
  const delta: JsonObject =
    block.type === 'text'
      ? { type: 'text_delta', text: block.text }
      : { type: 'input_json_delta', partial_json: JSON.stringify(block.input) };
  return [
    { type: 'content_block_start', index, content_block: empty },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ];
}

const errorTypes: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

export const encodeError = (status: number, message: string, mayRetry = false): WireResponse =>
  encodeJson(
    status,
    { type: 'error', error: { type: errorTypes[status] ?? 'api_error', message } },
    retryHeaders(mayRetry),
  );
