import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Tokens } from '../core/cell.js';
import { messageOf } from '../support/errors.js';
import { filterMap, type JsonObject, parseMap } from '../support/json.js';
import { formatSize } from '../support/size.js';
import type { Brief, Thread } from './threads.js';

/** One request, as it is recorded. */
export interface Exchange {
  method: string;
  url: string;
  /** Without the credential. */
  headers: http.IncomingHttpHeaders;
  body: JsonObject;
  thread: Thread;
  brief?: Brief;
  /** Why it got no whole, good answer. */
  fault?: string;
  /** Whether the fault lies with the API or the account, and not with what the harness sent. */
  isOutage?: boolean;
  tokens?: Tokens;
  cost?: number;
}

export type Responder = (exchange: Exchange, response: http.ServerResponse, raw: Buffer) => void | Promise<void>;

export interface ServerOptions {
  /** Sorts a Messages request into its thread. */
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

export const mainThread = (exchanges: Exchange[]): Exchange[] => exchanges.filter(({ thread }) => thread === 'main');

const pathOf = ({ url }: Exchange): string => url.split('?')[0] ?? '';
export const isMessage = (exchange: Exchange): boolean =>
  exchange.method === 'POST' && pathOf(exchange) === '/v1/messages' && Array.isArray(exchange.body.messages);
export const isTokenCount = (exchange: Exchange): boolean =>
  exchange.method === 'POST' && pathOf(exchange) === '/v1/messages/count_tokens';

/** A Messages API on loopback for one session. It records every request whole. */
export async function startServer({ place, respond, key }: ServerOptions): Promise<ModelServer> {
  const pending = new Set<Promise<void>>();
  let bytes = 0;

  async function handle(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const { method = '', url = '', headers } = request;
    if (key !== undefined && headers['x-api-key'] !== key && headers.authorization !== `Bearer ${key}`) {
      return sendError(response, 401, 'authentication_error', 'This relay serves only the session it was started for.');
    }
    const chunks: Buffer[] = [];
    for await (const chunk of request as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (bytes <= mostBytes) chunks.push(chunk);
    }
    if (bytes > mostBytes || state.exchanges.length >= mostRequests) {
      state.overflow = `sent more than ${mostRequests} requests or ${formatSize(mostBytes)} and was stopped`;
      return sendError(response, 400, 'invalid_request_error', `The session ${state.overflow}.`);
    }
    const raw = Buffer.concat(chunks);
    const kept = filterMap(headers, (name) => name !== 'x-api-key' && name !== 'authorization');
    const exchange: Exchange = { method, url, headers: kept, body: parseMap(raw.toString()) ?? {}, thread: 'side' };
    if (isMessage(exchange)) Object.assign(exchange, place(exchange));
    state.exchanges.push(exchange);
    await respond(exchange, response, raw);
  }

  const server = http.createServer({ noDelay: true }, (request, response) => {
    const handling = handle(request, response)
      .catch((error: unknown) => {
        if (response.headersSent) response.destroy();
        else sendError(response, 500, 'api_error', messageOf(error));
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

export function sendJson(response: http.ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export function sendError(response: http.ServerResponse, status: number, type: string, message: string): void {
  response.setHeader('x-should-retry', 'false');
  sendJson(response, status, { type: 'error', error: { type, message } });
}
