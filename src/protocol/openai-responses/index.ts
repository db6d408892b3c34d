import type { Protocol } from '../protocol.js';
import { decode } from './decode.js';
import { encodeError, encodeReply, newId } from './encode.js';

export const openaiResponses: Protocol = {
  routeOf: ({ method, url, body }) =>
    method === 'POST' && url.split('?')[0] === '/v1/responses' && body.input !== undefined ? 'turn' : 'other',
  decode,
  // A provider's configuration can add x-api-key, which some gateways take.
  credentialHeaders: (key) => ({ authorization: `Bearer ${key}`, 'x-api-key': key }),
  newCallId: () => newId('call'),
  removeIds: (text) => text.replace(/\bmsg_\w{16,}/g, '<id>').replace(/\bcall_[0-9a-f]{24,}/g, 'call_<id>'),
  encodeReply,
  encodeError,
  answerOther: () => encodeError(404, 'Only the Responses API is served here.'),
};
