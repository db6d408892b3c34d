import type { Protocol } from '../protocol.js';
import { newId, pathOf } from '../wire.js';
import { compactPath } from './compaction.js';
import { decode } from './decode.js';
import { answerOther, encodeError, encodeReply } from './encode.js';

export const openaiResponses: Protocol = {
  routeOf: (wire) =>
    wire.method === 'POST' && ['/v1/responses', compactPath].includes(pathOf(wire)) && wire.body.input !== undefined
      ? 'turn'
      : 'other',
  decode,
  // A provider's configuration can add x-api-key, which some gateways take.
  credentialHeaders: (key) => ({ authorization: `Bearer ${key}`, 'x-api-key': key }),
  newCallId: () => newId('call'),
  removeIds: (text) => text.replace(/\bmsg_\w{16,}/g, '<id>').replace(/\bcall_[0-9a-f]{24,}/g, 'call_<id>'),
  encodeReply,
  encodeError,
  answerOther,
};
