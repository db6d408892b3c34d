import path from 'node:path';
import { type Warning, warning } from '../core/codes.js';
import type { Turn } from '../core/script.js';
import { streams } from '../facts/extract.js';
import type { Evidence, Reading, RecordedRequest } from '../facts/session.js';
import { toolNames, userTexts } from '../protocol/request.js';
import { unique } from '../support/json.js';
import { nearest, plural } from '../support/text.js';
import { findUnwritableOrigin } from './origin.js';

const unreadableListing = warning(
  'source-missing',
  'Not observed: skills.offered. A skill listing seems to have been sent, in a form that probe does not know.',
);

/** Warns about what the row asked for and didn't get, on any harness. */
export const findSessionWarnings = (evidence: Evidence, reading: Reading): Warning[] => [
  ...(reading.skills ? [] : [unreadableListing]),
  ...(evidence.main.length > 0 ? findUnofferedTools(evidence, reading) : []),
  ...findUnplayedScripts(evidence),
  ...(evidence.main.length > 0 ? findMisreadPrompts(evidence) : []),
  ...findMisspeltSources(evidence),
  ...findUnwritableOrigin(evidence, reading),
  ...evidence.exchanges.flatMap(({ fault }) =>
    fault ? warning('request-failed', `A request failed and the session went on: ${fault}`) : [],
  ),
  ...evidence.exchanges.flatMap(({ priceCaveat }) => (priceCaveat ? warning('price-unknown', priceCaveat) : [])),
];

function findUnofferedTools({ row, main }: Evidence, { indirectTools }: Reading): Warning[] {
  const offered = unique(main.flatMap(toolNames));
  return (row.tools ?? [])
    .filter((name) => !offered.includes(name) && !indirectTools.includes(name))
    .map((name) => {
      const meant = nearest(name, offered);
      const hint = meant === undefined ? '' : ` Did you mean "${meant}"?`;
      return warning('tool-not-offered', `The tool "${name}" is named in tools and was not offered.${hint}`);
    });
}

function findUnplayedScripts({ row, main, requests, mode }: Evidence): Warning[] {
  const unplayed = (who: string, script: Turn[], own: RecordedRequest[]): Warning[] => {
    const left = mode === 'live' ? 0 : script.length - own.filter(({ exchange }) => !exchange.isWait).length;
    return left > 0
      ? [warning('script-unplayed', `${who} ended with ${plural(left, 'turn')} of the script not played.`)]
      : [];
  };
  return [
    ...Object.entries(row.children).flatMap(([marker, script]) => {
      const own = requests.filter(({ exchange }) => exchange.brief?.marker === marker);
      return own.length > 0
        ? unplayed(`The child ${marker}`, script, own)
        : warning(
            'child-not-started',
            `No child got the brief marker ${marker}, so child.${marker}.* is not observed.`,
          );
    }),
    ...unplayed('The session', row.script, main),
  ];
}

function findMisreadPrompts({ row, main }: Evidence): Warning[] {
  const heard = (requests: typeof main) => requests.flatMap(({ messages }) => userTexts(messages));
  const prompts = row.prompt.map((prompt) => prompt.trim());
  const additions = heard(main.slice(0, 1)).map((text) => text.replace(prompts[0] ?? '', '').trim());
  const spilled = Object.entries(row.flags).filter(([, value]) => value !== '' && additions.includes(value as string));
  const all = prompts.length > 1 ? heard(main) : undefined;
  const isLost = (prompt: string) => !prompt.startsWith('/') && all?.every((text) => !text.includes(prompt));
  return [
    ...spilled.map(([flag, value]) =>
      warning(
        'flag-value',
        `--${flag} takes no value, so it is on and "${value}" went into the prompt. Write true or false.`,
      ),
    ),
    ...prompts.flatMap((prompt, index) =>
      isLost(prompt)
        ? warning('prompt-lost', `Prompt ${index + 1} did not reach the model as written. A hook may have stopped it.`)
        : [],
    ),
  ];
}

const findMisspeltSources = ({ row, root, files }: Evidence): Warning[] =>
  Object.entries(row.extract).flatMap(([name, { from }]) => {
    const meant = streams.includes(from) || /[/.]/.test(from) ? undefined : nearest(from, streams);
    return meant !== undefined && files[path.resolve(root, from)] === null
      ? warning('extract-source', `extract.${name} reads "${from}", which is no file. Did you mean "${meant}"?`)
      : [];
  });
