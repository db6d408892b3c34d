import type { Facts } from '../core/fact.js';
import type { Rewrite } from '../facts/normalise.js';
import type { Evidence, JudgedCall, Observation, Outcome } from '../harness/harness.js';
import { type Exchange, mainThread } from '../model/server.js';
import { answeredCalls, type Message, messagesOf, stringsIn, textOf, textsIn, toolNames } from '../protocol/request.js';
import { filterMap, type JsonObject, mapStrings, sha256 } from '../support/json.js';
import { occurrences } from '../support/text.js';

export interface Rewrites {
  /** Writes the cell's root as `$PROBE_ROOT`. */
  paths: Rewrite;
  /** Takes out ids and times. */
  prose: Rewrite;
}

/** The facts that the recorded requests give on any harness. There is at least one main request. */
export function requestFacts(evidence: Evidence, observation: Observation, { paths, prose }: Rewrites): Facts {
  const { row, exchanges, instructions } = evidence;
  const main = mainThread(exchanges);
  const [first, last] = [main[0]?.body ?? {}, main.at(-1)?.body ?? {}];
  const tools = (body: JsonObject) => toolNames(body).filter((name) => !observation.placeholderTools.includes(name));

  const threadFacts = (
    thread: Exchange[],
    own: Message[],
    isHeard: (message: Message, index: number) => boolean,
  ): Facts => {
    const latest = thread.at(-1)?.body ?? {};
    const heard =
      row.markers.length === 0
        ? []
        : [textOf(latest.system), ...stringsIn(latest.tools), ...textsIn(messagesOf(latest).filter(isHeard))].map(
            paths,
          );
    const count = (marker: string) => heard.reduce((sum, text) => sum + occurrences(text, marker), 0);
    return {
      'tools.offered': tools(thread[0]?.body ?? {}),
      ...filterMap(
        callFacts(observation.judgeCalls(answeredCalls(own))),
        (fact) => !observation.unobservable.includes(fact),
      ),
      ...Object.fromEntries(row.markers.map((marker) => [`markers.${marker}`, count(marker)])),
    };
  };

  const mainMessages = [...main.flatMap(({ body }) => messagesOf(body)), ...observation.printed];
  const facts: Facts = {
    ...threadFacts(main, mainMessages, ({ role }) => role !== 'assistant'),
    model: typeof first.model === 'string' ? first.model : null,
    'tools.finally': tools(last),
    'request.system': textOf(first.system),
    'request.bytes': Buffer.byteLength(
      JSON.stringify(mapStrings({ ...first, metadata: undefined }, (text) => prose(paths(text)))),
    ),
  };

  for (const marker of Object.keys(row.children)) {
    const thread = exchanges.filter(({ brief }) => brief?.marker === marker);
    if (thread.length === 0) continue;
    const briefAt = thread.at(-1)?.brief?.message ?? 0;
    const own = thread.flatMap(({ body, brief }) => messagesOf(body).slice((brief?.message ?? 0) + 1));
    const ofChild = threadFacts(thread, own, ({ role }, index) => role !== 'assistant' || index < briefAt);
    for (const [fact, value] of Object.entries(ofChild)) facts[`child.${marker}.${fact}`] = value;
  }

  if (instructions === undefined) return facts;
  const holdsThem = ({ body }: Exchange) =>
    [textOf(body.system), ...textsIn(messagesOf(body))].some((text) => text.includes(instructions.trim()));
  return {
    ...facts,
    'instructions.bytes': Buffer.byteLength(paths(instructions)),
    'instructions.sha256': sha256(paths(instructions)),
    'instructions.delivered': main.every(holdsThem),
  };
}

function callFacts(calls: JudgedCall[]): Facts {
  const names = (outcome: Outcome) => calls.filter((call) => call.outcome === outcome).map(({ name }) => name);
  const lastOfEach = [...new Map(calls.map((call) => [call.name, call])).values()];
  return {
    'calls.ok': names('ok'),
    'calls.refused': names('refused'),
    'calls.denied': names('denied'),
    'calls.failed': names('failed'),
    'calls.codes': calls.some(({ code }) => code === null) ? null : calls.flatMap(({ code }) => code ?? []),
    ...Object.fromEntries(
      lastOfEach.flatMap(({ name, code }) => (typeof code === 'number' ? [[`calls.code.${name}`, code]] : [])),
    ),
    ...Object.fromEntries(lastOfEach.map(({ name, result }) => [`calls.result.${name}`, result])),
  };
}
