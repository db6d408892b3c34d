import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Exchange } from '../core/recording.js';
import type { Protocol, WireResponse } from '../protocol/protocol.js';
import { messageOf } from '../support/errors.js';
import { filterMap, parseMap } from '../support/json.js';
import { formatSize } from '../support/size.js';

export type Responder = (exchange: Exchange, response: http.ServerResponse, raw: Buffer) => void | Promise<void>;

interface ServerOptions {
  protocol: Protocol;
  /** Sorts a turn's request into its thread. */
  place: (exchange: Exchange) => Pick<Exchange, 'thread' | 'brief'>;
  respond: Responder;
  /** If set, a request without this key is turned away and not recorded. */
  key?: string;
}

export interface ModelServer {
  url: string;
  exchanges: Exchange[];
  /** Set once the session has sent more than can be recorded. */
  overflow?: string;
  close(): Promise<void>;
}

const mostRequests = 1000;
const mostBytes = 64_000_000;

/** Starts a model API on loopback for one session. It records every request whole. */
export async function startServer({ protocol, place, respond, key }: ServerOptions): Promise<ModelServer> {
  const pending = new Set<Promise<void>>();
  const credentials = protocol.credentialHeaders(key ?? '');
  let bytes = 0;

  async function handle(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const { method = '', url = '', headers } = request;
    if (key !== undefined && !Object.entries(credentials).some(([name, value]) => headers[name] === value)) {
      return send(response, protocol.encodeError(401, 'This relay serves only the session it was started for.'));
    }
    const chunks: Buffer[] = [];
    for await (const chunk of request as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (bytes <= mostBytes) chunks.push(chunk);
    }
    if (bytes > mostBytes || state.exchanges.length >= mostRequests) {
      state.overflow = `sent more than ${mostRequests} requests or ${formatSize(mostBytes)} and was stopped`;
      return send(response, protocol.encodeError(400, `The session ${state.overflow}.`));
    }
    const raw = Buffer.concat(chunks);
    const kept = filterMap(headers, (name) => !Object.hasOwn(credentials, name));
    const exchange: Exchange = { method, url, headers: kept, body: parseMap(raw.toString()) ?? {}, thread: 'side' };
    if (protocol.routeOf(exchange) === 'turn') Object.assign(exchange, place(exchange));
    state.exchanges.push(exchange);
    await respond(exchange, response, raw);
  }

  const server = http.createServer({ noDelay: true }, (request, response) => {
    const handling = handle(request, response)
      .catch((error: unknown) => {
        if (response.headersSent) response.destroy();
        else send(response, protocol.encodeError(500, messageOf(error)));
      })
      .finally(() => pending.delete(handling));
    pending.add(handling);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const state: ModelServer = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    exchanges: [],
    async close() {
      server.close();
      server.closeAllConnections();
      await Promise.all(pending);
    },
  };
  return state;
}

export function send(response: http.ServerResponse, { status, headers, body }: WireResponse): void {
  response.writeHead(status, headers).end(body);
}
