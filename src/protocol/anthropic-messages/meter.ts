import type { Tokens } from '../../core/cell.js';
import { isMap, type Json, type JsonObject, mapAt, parseMap } from '../../support/json.js';
import { clip } from '../../support/text.js';
import type { Meter } from '../protocol.js';
import { costOf, priceCaveat } from './pricing.js';

export class MessagesMeter implements Meter {
  complete = false;
  error?: string;
  private usage: JsonObject = {};

  readEvents(lines: string): void {
    for (const line of lines.split('\n')) if (line.startsWith('data:')) this.read(parseMap(line.slice(5)) ?? {});
  }

  readBody(text: string): void {
    this.read(parseMap(text) ?? {});
  }

  // The API answers 400 both for an empty account and for a bad request, so only the message tells them apart.
  get isOutOfCredit(): boolean {
    return /credit balance|usage limits?|billing/i.test(this.error ?? '');
  }

  private read(event: JsonObject): void {
    const { usage } = isMap(event.message) ? event.message : event;
    // Counts are running totals, and a later event gives null for those it doesn't know.
    for (const [name, count] of Object.entries(mapAt(usage))) if (count !== null) this.usage[name] = count;
    if (event.type === 'message_stop' || event.type === 'message') this.complete = true;
    if (isMap(event.error)) this.error = clip(`${event.error.type ?? 'error'}: ${event.error.message}`, 300);
  }

  get tokens(): Tokens {
    const { input_tokens, output_tokens, cache_read_input_tokens, cache_creation_input_tokens } = this.usage;
    return {
      input: count(input_tokens),
      output: count(output_tokens),
      cacheRead: count(cache_read_input_tokens),
      cacheWrite: count(cache_creation_input_tokens),
    };
  }

  cost(model: string): { dollars: number; caveat?: string } {
    const longLived = count(mapAt(this.usage.cache_creation).ephemeral_1h_input_tokens);
    const searches = count(mapAt(this.usage.server_tool_use).web_search_requests);
    return { dollars: costOf(model, this.tokens, longLived, searches), caveat: priceCaveat(model) };
  }
}

const count = (value: Json | undefined): number => (typeof value === 'number' && value > 0 ? value : 0);
