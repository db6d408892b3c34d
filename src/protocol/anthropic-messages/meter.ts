import type { Tokens } from '../../core/cell.js';
import { isMap, type Json, type JsonObject, parseMap } from '../../support/json.js';
import { clip } from '../../support/text.js';
import { costOf } from './pricing.js';

/** Reads a response as it passes: what it used, and whether it was whole. */
export class Meter {
  complete = false;
  error?: string;
  private usage: JsonObject = {};

  /** Whole lines of an event stream. */
  readEvents(lines: string): void {
    for (const line of lines.split('\n')) if (line.startsWith('data:')) this.read(parseMap(line.slice(5)) ?? {});
  }

  /** One event, or a response that was not streamed. */
  read(event: JsonObject): void {
    const { usage } = isMap(event.message) ? event.message : event;
    // Counts are running totals, and a later event gives null for those it doesn't know.
    for (const [name, count] of Object.entries(isMap(usage) ? usage : {})) if (count !== null) this.usage[name] = count;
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

  cost(model: string): number {
    const { cache_creation } = this.usage;
    return costOf(model, this.tokens, isMap(cache_creation) ? count(cache_creation.ephemeral_1h_input_tokens) : 0);
  }
}

const count = (value: Json | undefined): number => (typeof value === 'number' && value > 0 ? value : 0);
