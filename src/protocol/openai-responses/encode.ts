import type { WireRequest } from '../../core/recording.js';
import { type JsonObject, textAt } from '../../support/json.js';
import type { Reply, WireResponse } from '../protocol.js';
import type { ToolCall } from '../request.js';
import { encodeEvents, encodeJson, newId, pathOf, retryHeaders } from '../wire.js';
import { asksToCompact, compactedOutput } from './compaction.js';
import { type DeclaredTool, declaredTools } from './tools.js';

export function encodeReply(wire: WireRequest, { parts, inputTokens = 1 }: Reply): WireResponse {
  const { body } = wire;
  const tools = declaredTools(body);
  const turn = parts.map(
    (part): JsonObject =>
      'text' in part
        ? { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: part.text }] }
        : { call_id: part.id, ...encodeCall(part, tools) },
  );
  const texts = parts.flatMap((part) => ('text' in part ? part.text : []));
  const output = asksToCompact(wire) ? compactedOutput(wire, texts.join('\n')) : turn;
  const usage = { input_tokens: inputTokens, output_tokens: 1, total_tokens: inputTokens + 1 };
  const response = { id: newId('resp'), object: 'response', status: 'completed', output, usage };
  if (body.stream !== true) return encodeJson(200, response);

  const events = [
    { type: 'response.created', response: { id: response.id } },
    ...output.map((item, output_index) => ({ type: 'response.output_item.done', output_index, item })),
    { type: 'response.completed', response },
  ];
  return encodeEvents(events);
}

function encodeCall({ name, input }: ToolCall, tools: DeclaredTool[]): JsonObject {
  const tool = tools.find((declared) => declared.name === name);
  // A tool that the request doesn't declare may be a deferred one, whose namespace only its name tells.
  const [, namespace, bare = name] = tool
    ? [name, tool.namespace, String(tool.definition.name ?? name)]
    : (/^(.+)__(.+)$/.exec(name) ?? []);
  const names = { name: bare, ...(namespace && namespace !== 'functions' && { namespace }) };
  const type = tool?.definition.type;
  if (type === 'tool_search') return { type: 'tool_search_call', execution: 'client', arguments: input };
  if (type !== 'custom') return { type: 'function_call', ...names, arguments: JSON.stringify(input) };
  return { type: 'custom_tool_call', ...names, input: textAt(input.input) ?? JSON.stringify(input) };
}

/** The web tool searches through the API, and finds nothing. */
export const answerOther = (wire: WireRequest): WireResponse =>
  pathOf(wire) === '/v1/alpha/search'
    ? encodeJson(200, { output: 'No results.' })
    : encodeError(404, 'Only the Responses API is served here.');

export function encodeError(status: number, message: string, mayRetry = false): WireResponse {
  const type = status === 429 ? 'rate_limit_error' : status >= 500 ? 'server_error' : 'invalid_request_error';
  return encodeJson(status, { error: { message, type, param: null, code: null } }, retryHeaders(mayRetry));
}
