import type { ServerResponse } from 'node:http';
import type { Exchange, ModelCost } from '../core/recording.js';
import type { Meter, Upstream } from '../protocol/protocol.js';
import { readUpstream } from '../protocol/registry.js';
import { messageOf } from '../support/errors.js';
import { groupBy, sum } from '../support/json.js';
import { clip } from '../support/text.js';
import { type Responder, send } from './server.js';
import { openTransport, type Transport } from './transport.js';

const defaultMaxCost = 0.5;
/** The most model requests that one live session may make, retries and children included. */
const mostLiveRequests = 30;

// Headers that describe one hop. `fetch` decompresses, so the encoding is among them.
const hopHeaders =
  /^(host|connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect|content-length|(accept|content)-encoding)$/;

const rootCause = (error: unknown): unknown => (error instanceof Error && error.cause ? rootCause(error.cause) : error);

/** Opens a relay to the upstream, and through the proxies, that these variables name. */
export const openRelay = (env: NodeJS.ProcessEnv, maxCost?: number): Relay =>
  new Relay(readUpstream(env), openTransport(env), maxCost);

/** Passes sessions' requests on to the real API. One relay serves a whole command, and holds its spending limit. */
export class Relay {
  spent = 0;
  private rejection?: string;

  constructor(
    readonly upstream: Upstream,
    private readonly transport: Transport,
    readonly maxCost = defaultMaxCost,
  ) {}

  /** Why nothing more will be relayed, or `undefined` while the relay is open. */
  get closed(): string | undefined {
    if (this.rejection || this.spent < this.maxCost) return this.rejection;
    return `The spending limit of $${this.maxCost} is reached. Raise it with --max-cost.`;
  }

  forSession(): Responder {
    const { protocol } = this.upstream;
    let requests = 0;
    return async (exchange, response, raw) => {
      const route = protocol.routeOf(exchange);
      if (route === 'other') {
        return send(response, protocol.encodeError(404, 'Only turns and token counts are relayed.'));
      }
      if (route === 'turn') requests++;
      const tooMany = `The session passed the limit of ${mostLiveRequests} live requests (turns and retries).`;
      exchange.isOutage = requests <= mostLiveRequests;
      exchange.fault = this.closed ?? (requests > mostLiveRequests ? tooMany : undefined);
      if (exchange.fault) return send(response, protocol.encodeError(400, exchange.fault));

      const meter = this.upstream.newMeter();
      try {
        await this.pass(exchange, raw, response, meter);
      } catch (error) {
        const cause = this.upstream.redact(messageOf(rootCause(error)));
        const what = response.headersSent
          ? "The API's stream was cut"
          : `The API at ${this.upstream.url} gave no answer`;
        // A client may hang up as soon as it has read the last event.
        if (!meter.complete) exchange.fault = `${what}: ${cause}.`;
        if (response.headersSent) response.destroy();
        else send(response, protocol.encodeError(502, `${what}: ${cause}.`));
      }
      const { dollars, caveat } = meter.cost(String(protocol.decode(exchange).model));
      Object.assign(exchange, { tokens: meter.tokens, cost: dollars }, route === 'turn' && { priceCaveat: caveat });
      this.spent += dollars;
    };
  }

  /** Once a session has ended, puts the harness's own figure in the place of each guessed price. */
  settle(exchanges: Exchange[], costs: ModelCost[]): void {
    const modelOf = (exchange: Exchange) => String(this.upstream.protocol.decode(exchange).model);
    const guesses = exchanges.filter(({ priceCaveat }) => priceCaveat);
    for (const [model, guessed] of groupBy(guesses, modelOf)) {
      const own = costs.filter((cost) => cost.model === model);
      const guess = sum(guessed.map(({ cost }) => cost));
      // A figure that leaves out some requests, such as those of a hook, would let the limit be passed.
      const isWhole = sum(own.map((cost) => cost.outputTokens)) >= sum(guessed.map(({ tokens }) => tokens?.output));
      if (own.length === 0 || guess === 0 || !isWhole) continue;
      const dollars = sum(own.map((cost) => cost.dollars));
      for (const exchange of guessed) {
        exchange.cost = dollars * ((exchange.cost ?? 0) / guess);
        exchange.priceCaveat = undefined;
      }
      this.spent += dollars - guess;
    }
  }

  private async pass(exchange: Exchange, body: Buffer, response: ServerResponse, meter: Meter): Promise<void> {
    const { url, authorise, redact } = this.upstream;
    const headers = new Headers();
    for (const [name, value] of Object.entries(exchange.headers))
      if (!hopHeaders.test(name)) headers.set(name, String(value));
    authorise(headers);
    const hungUp = new AbortController();
    response.once('close', () => hungUp.abort());
    // A redirect would carry the secret to a host that the user didn't name.
    const answer = await this.transport(url + exchange.url, {
      method: 'POST',
      headers: [...headers],
      body,
      redirect: 'error',
      signal: hungUp.signal,
    });
    const passed = [...answer.headers]
      .filter(([name]) => !hopHeaders.test(name))
      .flatMap(([name, value]) => [name, redact(value)]);

    if (!answer.ok || !answer.body || !answer.headers.get('content-type')?.includes('event-stream')) {
      const text = redact(await answer.text());
      meter.readBody(text);
      if (answer.status === 400 && !meter.isOutOfCredit) exchange.isOutage = false;
      if (!answer.ok)
        exchange.fault = this.describeRefusal(
          answer.status,
          meter.error ?? clip(text.trim(), 200),
          this.upstream.protocol.routeOf(exchange) === 'turn',
        );
      response.writeHead(answer.status, passed).end(text);
      return;
    }

    response.writeHead(answer.status, passed).flushHeaders();
    let rest = '';
    // Whole lines go on at once; only a part line waits, so that a secret split between two chunks is still found.
    for await (const chunk of answer.body.pipeThrough(new TextDecoderStream())) {
      const end = chunk.lastIndexOf('\n') + 1;
      const lines = end > 0 ? redact(rest + chunk.slice(0, end)) : '';
      rest = end > 0 ? chunk.slice(end) : rest + chunk;
      meter.readEvents(lines);
      response.write(lines);
    }
    if (meter.error) exchange.fault = `The API's stream ended in an error (${meter.error}).`;
    else if (!meter.complete) exchange.fault = "The API's stream was cut before its last event.";
    response.end(redact(rest));
  }

  private describeRefusal(status: number, said: string, isFinal: boolean): string {
    const sentence = `The API answered ${status} (${said}).`;
    if (status === 429) return `${sentence} The rate limit is reached: try later, or with --jobs 1.`;
    if (status === 403)
      return `${sentence} The credential in ${this.upstream.variable} may have no access to this model.`;
    if (status !== 401 || !isFinal) return sentence;
    this.rejection = `${sentence} It rejected the credential in ${this.upstream.variable}. ${this.upstream.advice}`;
    return this.rejection;
  }
}
