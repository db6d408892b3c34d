import type { Protocol } from '../protocol.js';
import { encodeJson, newId, pathOf } from '../wire.js';
import { decode } from './decode.js';
import { encodeError, encodeReply } from './encode.js';

export const anthropicMessages: Protocol = {
  routeOf(wire) {
    const path = wire.method === 'POST' && pathOf(wire);
    if (path === '/v1/messages' && Array.isArray(wire.body.messages)) return 'turn';
    return path === '/v1/messages/count_tokens' ? 'count' : 'other';
  },
  decode,
  credentialHeaders: (key) => ({ 'x-api-key': key, authorization: `Bearer ${key}` }),
  newCallId: () => newId('toolu'),
  removeIds: (text) => text.replace(/\b(?:toolu|msg)_\w{16,}/g, '<id>'),
  encodeReply,
  encodeError,
  answerOther(wire) {
    if (this.routeOf(wire) === 'count') return encodeJson(200, { input_tokens: 1 });
    if (wire.method === 'HEAD') return { status: 200, headers: {}, body: '' };
    return encodeError(404, 'Only the Messages API is served here.');
  },
};
