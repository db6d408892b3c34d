import { randomBytes } from 'node:crypto';
import type { Row, Step, Turn } from '../core/row.js';
import { messagesOf, type ToolCall } from '../protocol/request.js';
import type { JsonObject } from '../support/json.js';
import { type Exchange, isMessage, isTokenCount, type Responder, sendError, sendJson } from './server.js';

type Block = { type: 'text'; text: string } | ({ type: 'tool_use'; id: string } & ToolCall);

const done: Turn = [{ say: 'done' }];

/** A model that makes the calls a row lists. */
export function scriptedModel(
  { script, children }: Pick<Row, 'script' | 'children'>,
  skillCall?: (name: string) => ToolCall,
): Responder {
  let mainRequests = 0;

  function turnFor({ thread, brief, body }: Exchange): Turn | undefined {
    if (thread === 'main') return script[mainRequests++];
    if (!brief) return undefined;
    const taken = messagesOf(body)
      .slice(brief.message)
      .filter(({ role }) => role === 'assistant');
    return children[brief.marker]?.[taken.length];
  }

  function blockFor(step: Step): Block {
    if ('say' in step) return { type: 'text', text: step.say };
    const call = 'tool' in step ? { name: step.tool, input: step.input } : skillCall?.(step.skill);
    if (!call) throw new Error('This harness has no skill call.');
    return { type: 'tool_use', id: newId('toolu'), ...call };
  }

  return (exchange, response) => {
    if (isTokenCount(exchange)) return sendJson(response, 200, { input_tokens: 1 });
    if (exchange.method === 'HEAD') return void response.end();
    if (!isMessage(exchange))
      return sendError(response, 404, 'not_found_error', 'Only the Messages API is served here.');

    const content = (turnFor(exchange) ?? done).map(blockFor);
    const message = {
      id: newId('msg'),
      type: 'message',
      role: 'assistant',
      model: exchange.body.model ?? null,
      stop_sequence: null,
      usage: { input_tokens: 1, output_tokens: 1 },
    };
    const stop_reason = content.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn';
    if (exchange.body.stream !== true) return sendJson(response, 200, { ...message, content, stop_reason });

    const events: JsonObject[] = [
      { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
      ...content.flatMap(blockEvents),
      { type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: 1 } },
      { type: 'message_stop' },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  };
}

function blockEvents(block: Block, index: number): JsonObject[] {
  const [empty, delta]: [JsonObject, JsonObject] =
    block.type === 'text'
      ? [
          { ...block, text: '' },
          { type: 'text_delta', text: block.text },
        ]
      : [
          { ...block, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
        ];
  return [
    { type: 'content_block_start', index, content_block: empty },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ];
}

const newId = (prefix: string): string => `${prefix}_${randomBytes(12).toString('hex')}`;
