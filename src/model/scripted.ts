import { isDeepStrictEqual } from 'node:util';
import type { Exchange } from '../core/recording.js';
import type { Row } from '../core/row.js';
import { type Call, callsIn, isCall, type Turn } from '../core/script.js';
import type { Protocol, Reply } from '../protocol/protocol.js';
import type { Message, ModelRequest, ToolCall } from '../protocol/request.js';
import { type Responder, send } from './server.js';

/** What a script needs from outside the model. */
export interface ScriptHooks {
  /** Writes a step as a call of one of the tools that a harness has. */
  spell(call: Call, request: ModelRequest): ToolCall;
  /** Runs a `meanwhile` command while this request waits for its reply. */
  runMeanwhile?(command: string, exchange: Exchange): Promise<void>;
  /** Asked before each turn of the main thread, counted from 0. Returning false ends the script. */
  mayPlay?(turn: number, request: ModelRequest): boolean;
  /** Set if the harness retries a request that failed. */
  retries?: true;
  /** Returns a call that waits, if a subagent that one of these calls started is still at work. */
  waitForAgents?(callIds: string[], request: ModelRequest): ToolCall | undefined;
}

/** Returns a model that makes the calls a row lists. It notes on each exchange what it played. */
export function scriptedModel(
  protocol: Protocol,
  row: Pick<Row, 'script' | 'children'>,
  hooks: ScriptHooks,
): Responder {
  let mainRequests = 0;
  let hasEnded = false;
  const agentCalls: string[] = [];
  const waits = new Set<string>();
  const isWait = ({ parts }: Message) => parts.some((part) => part.kind === 'call' && waits.has(part.id));
  let failed: { status: number; request: ModelRequest } | undefined;

  /** Returns the script that a request's thread plays, and how many of its turns came before. */
  function positionOf({ thread, brief }: Exchange, { messages }: ModelRequest): [Turn[], number] {
    if (thread === 'main') return [row.script, mainRequests++];
    const own = messages.slice(brief?.message).filter((one) => one.role === 'assistant' && !isWait(one));
    return [(brief && row.children[brief.marker]) ?? [], own.length];
  }

  return async (exchange, response) => {
    if (protocol.routeOf(exchange) !== 'turn') return send(response, protocol.answerOther(exchange));
    const request = protocol.decode(exchange);
    const fail = (status: number) => {
      exchange.scriptedError = status;
      failed = { status, request };
      send(response, protocol.encodeError(status, errorMessage(status, request), true));
    };
    if (failed && (isResent(request, failed.request) || (hooks.retries && isSame(request, failed.request))))
      return fail(failed.status);

    // One wait for each subagent is enough, and a wait that the harness refuses is then not made for ever.
    const mayWait = exchange.thread !== 'side' && waits.size < agentCalls.length;
    const wait = mayWait ? hooks.waitForAgents?.(agentCalls, request) : undefined;
    if (wait) {
      const id = protocol.newCallId();
      waits.add(id);
      exchange.isWait = true;
      return send(response, protocol.encodeReply(exchange, { parts: [{ id, ...wait }] }));
    }

    const [script, index] = positionOf(exchange, request);
    if (exchange.thread === 'main') hasEnded ||= hooks.mayPlay?.(index, request) === false;
    const turn = hasEnded ? [] : (script[index] ?? []);
    for (const step of turn) if ('meanwhile' in step) await hooks.runMeanwhile?.(step.meanwhile, exchange);
    const reply: Reply = { parts: [] };
    let place = callsIn(script.slice(0, index)).length;
    for (const step of turn) {
      if ('error' in step) return fail(step.error);
      if ('tokens' in step) reply.inputTokens = step.tokens;
      if ('say' in step) reply.parts.push({ text: step.say });
      if (!isCall(step)) continue;
      const id = protocol.newCallId();
      exchange.played = { ...exchange.played, [id]: ++place };
      if ('agent' in step) agentCalls.push(id);
      reply.parts.push({ id, ...hooks.spell(step, request) });
    }
    if (reply.parts.length === 0) reply.parts.push({ text: 'done' });
    send(response, protocol.encodeReply(exchange, reply));
  };
}

/** A client whose stream fails may send the same request again without streaming. That is no new turn. */
const isResent = (request: ModelRequest, failed: ModelRequest): boolean =>
  failed.isStreamed &&
  !request.isStreamed &&
  request.model === failed.model &&
  request.messages.length === failed.messages.length;

const isSame = (request: ModelRequest, failed: ModelRequest): boolean =>
  isDeepStrictEqual(request.messages, failed.messages);

// A harness knows a missing model by the message, so a 404 is worded as the real API words that.
const errorMessage = (status: number, { model }: ModelRequest): string =>
  status === 404 ? `model: ${model}` : 'The script answers with this error.';
