import type { Exchange } from '../../core/recording.js';
import { callsOfSession } from '../../core/script.js';
import { allStringsIn, type ModelRequest, type Part, systemText, textsIn } from '../../protocol/request.js';
import { unique } from '../../support/json.js';
import { memoize } from '../../support/memoize.js';
import type { Evidence, Session } from '../session.js';
import { countMarker } from './count.js';

type CallPart = Extract<Part, { kind: 'call' }>;

/** A text that was sent to the model, and where it came in. */
interface Heard {
  place: string;
  text: string;
  /** The model's own words, which the text may quote. */
  quoted: string[];
}

/** A request, with the prefix of the places in its thread. */
interface Sent {
  exchange: Exchange;
  prefix: string;
}

/**
 * Finds where a marker came in, in any request of any thread or earlier session. `reachedBy.<text>` documents the
 * places.
 */
export function findPlaces(session: Session, marker: string): string[] {
  const heard = heardIn(session.evidence, session);
  const places = unique(heard.filter((one) => revealsMarker(one, marker)).map(({ place }) => place));
  // A request on the side mostly repeats the conversation.
  const own = places.filter((place) => !/(^|\.)side$/.test(place));
  return own.length > 0 ? own : places;
}

const heardIn = memoize((_evidence: Evidence, session: Session) => collectHeard(session));

/** Lists each text once, with the place where it was first sent. */
function collectHeard({ evidence, decode, withoutPaths }: Session): Heard[] {
  const sent = [
    ...(evidence.earlier ?? []).flatMap(({ exchanges }, index) => withPrefixes(exchanges, `earlier.${index + 1}.`)),
    ...withPrefixes(evidence.exchanges, ''),
  ];
  const callPlaces = new Map(
    sent.flatMap(({ exchange, prefix }) =>
      Object.entries(exchange.played ?? {}).map(([id, place]) => [id, `${prefix}call.${place}`]),
    ),
  );
  const scripted = scriptedCommands(evidence);
  const calls = new Map<string, CallPart>();
  const commandsOf = (call?: CallPart) => (call ? commandsIn(call, scripted) : []);
  const said = new Set<string>();
  const heard = new Map<string, Heard>();

  for (const { exchange, prefix } of sent) {
    const request = decode(exchange);
    const isSide = exchange.thread === 'side';
    const add = (place: string, text: string, quoted: string[] = []) => {
      const key = `${/\bcall\.\d+$/.test(place) ? place : isSide}\0${text}`;
      if (!heard.has(key)) heard.set(key, { place, text: withoutPaths(text), quoted: quoted.map(withoutPaths) });
    };
    const placeOf = (part: string) => prefix + (isSide ? 'side' : part);
    const placeOfCall = (id: string) => callPlaces.get(id) ?? placeOf(`tool.${calls.get(id)?.name ?? 'unknown'}`);

    add(placeOf('system'), systemText(request));
    for (const text of toolTexts(request)) add(placeOf('tools'), text);
    let lastCalls: CallPart[] = [];
    for (const { role, parts, attached = [] } of request.messages) {
      if (role === 'assistant') {
        lastCalls = parts.filter((part) => part.kind === 'call');
        for (const call of lastCalls) calls.set(call.id, call);
        for (const text of textsIn([{ role, parts }])) said.add(text);
        continue;
      }
      // A skill's body, a document or a hook's context follows the result of the call that brought it.
      const [onlyCall] = lastCalls.length === 1 ? lastCalls : [];
      const place = onlyCall && !isSide ? placeOfCall(onlyCall.id) : placeOf('messages');
      for (const text of attached) add(place, text);
      for (const part of parts) {
        if (part.kind === 'result') add(placeOfCall(part.id), part.texts.join('\n'), commandsOf(calls.get(part.id)));
        else if (part.kind !== 'call') add(place, part.text, isSide ? [...said] : []);
      }
    }
  }
  return [...heard.values()];
}

const withPrefixes = (exchanges: Exchange[], session: string): Sent[] =>
  exchanges.map((exchange) => {
    const { thread, brief } = exchange;
    return { exchange, prefix: thread === 'child' ? `${session}child.${brief ? `${brief.marker}.` : ''}` : session };
  });

export const toolTexts = ({ tools }: ModelRequest): string[] => tools.flatMap((tool) => tool.texts());

const scriptedCommands = ({ row }: Evidence): string[] =>
  [...(row.earlier ?? []), row].flatMap(callsOfSession).flatMap(({ step }) => ('bash' in step ? step.bash : []));

/** The shell commands of a call. A harness may have wrapped a scripted one in code. */
function commandsIn({ input }: CallPart, scripted: string[]): string[] {
  const texts = allStringsIn(input);
  const wrapped = scripted.filter((command) => texts.some((text) => text.includes(JSON.stringify(command))));
  return [...allStringsIn(input.command ?? input.cmd), ...wrapped];
}

/**
 * Whether a text tells the model a marker. Quoting the model's own words doesn't count, unless they are the bare
 * marker.
 */
function revealsMarker({ text, quoted }: Heard, marker: string): boolean {
  const rest = quoted
    .filter((words) => words.includes(marker) && words.trim() !== marker.trim())
    .flatMap((words) => [words, JSON.stringify(words).slice(1, -1)])
    .reduce((left, words) => left.replaceAll(words, '…'), text);
  return countMarker(rest, marker) > 0;
}
