import type { Exchange } from '../core/recording.js';
import type { Row, Step, Turn } from '../core/row.js';
import type { Protocol, Reply } from '../protocol/protocol.js';
import type { ToolCall } from '../protocol/request.js';
import { type Responder, send } from './server.js';

const done: Turn = [{ say: 'done' }];

/** A model that makes the calls a row lists. */
export function scriptedModel(
  protocol: Protocol,
  { script, children }: Pick<Row, 'script' | 'children'>,
  skillCall?: (name: string) => ToolCall,
): Responder {
  let mainRequests = 0;

  function turnFor(exchange: Exchange): Turn | undefined {
    const { thread, brief } = exchange;
    if (thread === 'main') return script[mainRequests++];
    if (!brief) return undefined;
    const own = protocol.decode(exchange).messages.slice(brief.message);
    return children[brief.marker]?.[own.filter(({ role }) => role === 'assistant').length];
  }

  function partFor(step: Step): Reply['parts'][number] {
    if ('say' in step) return { text: step.say };
    const call = 'tool' in step ? { name: step.tool, input: step.input } : skillCall?.(step.skill);
    if (!call) throw new Error('This harness has no skill call.');
    return { id: protocol.newCallId(), ...call };
  }

  return (exchange, response) => {
    if (protocol.routeOf(exchange) !== 'turn') return send(response, protocol.answerOther(exchange));
    send(response, protocol.encodeReply(exchange, { parts: (turnFor(exchange) ?? done).map(partFor) }));
  };
}
