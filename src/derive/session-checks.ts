import type { Evidence, Observation } from '../harness/harness.js';
import { type Exchange, isMessage, mainThread } from '../model/server.js';
import { describeEnd } from '../process/spawn.js';
import { fallbackPrice, hasPrice } from '../protocol/anthropic-messages/pricing.js';
import { toolNames } from '../protocol/request.js';
import { groupBy, unique } from '../support/json.js';
import { plural, suggest } from '../support/text.js';
import { findRowWarnings } from './row-warnings.js';

/** Why a session's facts can't be trusted, the most telling cause first. */
export function findError({ ended, exchanges }: Evidence, observation: Observation): string | undefined {
  const conversations = exchanges.filter(({ thread }) => thread !== 'side');
  const threads = groupBy(conversations, ({ thread, brief }) => brief?.marker ?? thread);
  const fault = [...threads.values()].map((thread) => thread.at(-1)?.fault).find(Boolean);
  if (ended.cutShort) {
    const advice = ended.cutShort.startsWith('timed out') ? " If it needs longer, raise the row's timeout." : '';
    return `The session ${describeEnd(ended)}.${advice}${fault ? ` ${fault}` : ''}`;
  }
  if (fault ?? observation.error) return fault ?? observation.error;
  if (mainThread(exchanges).length > 0) return undefined;
  const reply = observation.facts.reply ? ` It replied: ${JSON.stringify(observation.facts.reply)}` : '';
  return `The session made no main request, so nothing was observed.${reply}`;
}

/** What the row asked for and didn't get, on any harness. */
export function findWarnings(evidence: Evidence, observation: Observation, live: boolean): string[] {
  const { row, exchanges } = evidence;
  const main = mainThread(exchanges);
  const offered = unique(main.flatMap(({ body }) => toolNames(body)));
  const unoffered = (row.tools ?? []).filter(
    (name) => !offered.includes(name) && !observation.indirectTools.includes(name),
  );
  const unstarted = Object.keys(row.children).filter((marker) =>
    exchanges.every(({ brief }) => brief?.marker !== marker),
  );
  const unplayed = live ? 0 : row.script.length - main.length;
  const hint = (name: string) => suggest(name, offered).replace(/ The nearest.*/, '');
  return [
    ...unoffered.map((name) => `The tool "${name}" is named in tools and was not offered.${hint(name)}`),
    ...unstarted.map((marker) => `No child got the brief marker ${marker}, so child.${marker}.* is not observed.`),
    ...(unplayed > 0 ? [`The session ended with ${plural(unplayed, 'turn')} of the script not played.`] : []),
    ...findRowWarnings(evidence, live ? 'live' : 'scripted'),
    ...(live ? liveWarnings(exchanges) : []),
  ];
}

function liveWarnings(exchanges: Exchange[]): string[] {
  const unpriced = unique(exchanges.filter(isMessage).map(({ body }) => String(body.model))).filter(
    (model) => !hasPrice(model),
  );
  return [
    ...exchanges.flatMap(({ fault }) => (fault ? `A request failed and the session went on: ${fault}` : [])),
    ...unpriced.map(
      (model) =>
        `No price is known for ${model}: it is counted at $${fallbackPrice.input} in and $${fallbackPrice.output} out for a million tokens.`,
    ),
  ];
}
