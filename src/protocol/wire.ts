import { randomBytes } from 'node:crypto';
import type { WireRequest } from '../core/recording.js';
import type { JsonObject } from '../support/json.js';
import type { WireResponse } from './protocol.js';
import { allStringsIn, type Tool } from './request.js';

// The parts of the wire format that the model APIs share.

export const pathOf = ({ url }: WireRequest): string => url.split('?')[0] ?? '';

export const newId = (prefix: string): string => `${prefix}_${randomBytes(12).toString('hex')}`;

export const encodeJson = (status: number, body: unknown, headers: Record<string, string> = {}): WireResponse => ({
  status,
  headers: { 'content-type': 'application/json', ...headers },
  body: JSON.stringify(body),
});

export const encodeEvents = (events: JsonObject[]): WireResponse => ({
  status: 200,
  headers: { 'content-type': 'text/event-stream' },
  body: events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''),
});

export const retryHeaders = (mayRetry: boolean): Record<string, string> =>
  mayRetry ? {} : { 'x-should-retry': 'false' };

export const decodeTool = (name: string, definition: JsonObject): Tool => ({
  name,
  json: () => JSON.stringify(definition),
  texts: () => allStringsIn(definition),
});

export const splitHeader = (value: string | string[] = ''): string[] => String(value).match(/[^\s,]+/g) ?? [];
