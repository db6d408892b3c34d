import type { Protocol } from '../protocol.js';
import { decode } from './decode.js';
import { encodeError, encodeReply, newId } from './encode.js';

export const openaiResponses: Protocol = {
  routeOf: ({ method, url, body }) =>
    method === 'POST' && url.split('?')[0] === '/v1/responses' && body.input !== undefined ? 'turn' : 'other',
  decode,
  newCallId: () => newId('call'),
  encodeReply,
  encodeError,
  answerOther: () => encodeError(404, 'Only the Responses API is served here.'),
};
