import type { Mode } from '../core/cell.js';
import type { Row } from '../core/row.js';
import { streams } from '../facts/extract.js';
import { holds } from '../facts/matchers.js';
import type { Evidence } from '../harness/harness.js';
import { expectationsOf } from '../matrix/expectations.js';
import { mainThread } from '../model/server.js';
import { messagesOf, userTexts } from '../protocol/request.js';
import { suggest } from '../support/text.js';

/** Warns of what is valid in a row and can hardly have been meant. */
export function findRowWarnings(evidence: Evidence, mode: Mode): string[] {
  const { row, version } = evidence;
  const expected = Object.entries(expectationsOf(row, version, mode))
    .filter(([, matcher]) => !holds(matcher, null))
    .map(([fact]) => fact);
  return [
    ...promptSlips(evidence),
    ...sourceSlips(evidence),
    ...expected.flatMap((fact) => unaskedFor(fact, row) ?? []),
  ];
}

function promptSlips({ row, exchanges }: Evidence): string[] {
  const main = mainThread(exchanges);
  const heard = (some: typeof main) => some.flatMap(({ body }) => userTexts(messagesOf(body)));
  const prompts = row.prompt.map((prompt) => prompt.trim());
  const additions = heard(main.slice(0, 1)).map((text) => text.replace(prompts[0] ?? '', '').trim());
  const strays = Object.entries(row.flags).filter(([, value]) => value !== '' && additions.includes(value as string));
  const all = prompts.length > 1 ? heard(main) : undefined;
  const isLost = (prompt: string) => !prompt.startsWith('/') && all?.every((text) => !text.includes(prompt));
  return [
    ...strays.map(
      ([flag, value]) =>
        `--${flag} takes no value, so it is on and "${value}" went into the prompt. Write true or false.`,
    ),
    ...prompts.flatMap((prompt, index) =>
      isLost(prompt) ? `Prompt ${index + 1} did not reach the model as written. A hook may have stopped it.` : [],
    ),
  ];
}

const sourceSlips = ({ row, files }: Evidence): string[] =>
  Object.entries(row.extract).flatMap(([name, { from }]) => {
    const hint = suggest(from, streams);
    const isMisspelt = !streams.includes(from) && !/[/.]/.test(from) && hint.includes('Did you mean');
    return isMisspelt && files.read(from) === undefined
      ? `extract.${name} reads "${from}", which is no file.${hint}`
      : [];
  });

/** Why an expected fact can't be what the row means, whatever the harness does. */
function unaskedFor(fact: string, row: Row): string | undefined {
  const [, child, family = fact, name = ''] = /^(?:child\.([\w-]+)\.)?(?:(markers|extract)\.(.+))?/s.exec(fact) ?? [];
  const lacks = (key: string, wanted: string, given: string[]) =>
    given.includes(wanted)
      ? undefined
      : `${fact} is expected, and the row's ${key} has no "${wanted}".${suggest(wanted, given)}`;
  const ofChild = child === undefined ? undefined : lacks('children', child, Object.keys(row.children));
  if (ofChild) return ofChild;
  if (family === 'markers') return lacks(family, name, row.markers);
  if (family === 'extract') return lacks(family, name, Object.keys(row.extract));
  if (['skills.callable', 'skills.denied'].includes(fact) && !row.sweep) return `${fact} needs sweep: true.`;
  if (['files.changed', 'git.commits'].includes(fact) && row.cwd.split('/')[0] !== 'workspace')
    return `${fact} looks at workspace/ alone, and the session starts in ${row.cwd}.`;
  return undefined;
}
