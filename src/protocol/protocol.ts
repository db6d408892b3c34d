import type { Tokens } from '../core/cell.js';
import type { WireRequest } from '../core/recording.js';
import type { ModelRequest, ToolCall } from './request.js';

export interface WireResponse {
  status: number;
  headers: Record<string, string>;
  body: string;
}

/** One turn of the scripted model. */
export interface Reply {
  parts: ({ text: string } | ({ id: string } & ToolCall))[];
  /** The size of the request, as the reply reports it. */
  inputTokens?: number;
}

/** A model API. Nothing outside its folder reads or writes its JSON. */
export interface Protocol {
  /** `turn` asks the model for a reply, and `count` for a number of tokens. */
  routeOf(wire: WireRequest): 'turn' | 'count' | 'other';
  decode(wire: WireRequest): ModelRequest;
  /** The headers that can carry a credential, each with the value that it has for this key. None is recorded. */
  credentialHeaders(key: string): Record<string, string>;
  newCallId(): string;
  /** Takes this API's ids, which differ from run to run, out of prose. */
  removeIds(text: string): string;
  encodeReply(wire: WireRequest, reply: Reply): WireResponse;
  /** Unless `mayRetry` is set, the answer tells the client not to try again. */
  encodeError(status: number, message: string, mayRetry?: boolean): WireResponse;
  /** The scripted answer to a request that is no turn. */
  answerOther(wire: WireRequest): WireResponse;
}

/** The real API that live requests go to, and the account that pays. No property holds the secret. */
export interface Upstream {
  protocol: Protocol;
  /** The base URL with its path prefix, and no trailing slash. */
  url: string;
  /** The variable that the credential came from. */
  variable: string;
  /** How to set another credential. */
  advice: string;
  /** Adds the credential and the user's own headers. */
  authorise(headers: Headers): void;
  redact(text: string): string;
  newMeter(): Meter;
}

/** Reads a live response as it passes. */
export interface Meter {
  /** Takes whole lines of an event stream. */
  readEvents(lines: string): void;
  /** Takes a response that was not streamed. */
  readBody(text: string): void;
  readonly complete: boolean;
  readonly error?: string;
  /** Whether the error says that the account has no credit left. */
  readonly isOutOfCredit: boolean;
  readonly tokens: Tokens;
  /** The response's cost in US dollars. `caveat` is set where the price is a guess. */
  cost(model: string): { dollars: number; caveat?: string };
}
