import { stringify } from 'smol-toml';
import type { GuardAnswer, Remedy } from '../../core/guard-answer.js';
import { groupBy } from '../../support/json.js';
import { listSome } from '../../support/text.js';
import { type Block, code, jsonCode, line, list, nested, paragraph } from '../render/blocks.js';
import { describeGoal, hasOpenRoute } from './words.js';

/** What to change, whether that was proved, what stays open and what it costs. */
export function remedyBlocks(answer: GuardAnswer): Block[] {
  const { remedy, guards } = answer;
  if (!remedy)
    return hasOpenRoute(answer)
      ? [paragraph('probe knows no setting of this harness that closes the open routes.')]
      : [];
  const { settings, file, costs } = remedy;
  const goalOf = (name: string) => {
    const guard = guards.find((one) => one.name === name);
    return guard ? describeGoal(guard.goal) : name;
  };
  const left = [...groupBy(remedy.stillOpen, ({ guard }) => guard)].map(([name, open]) => ({
    goal: goalOf(name),
    ids: open.map(({ route }) => route).join(', '),
  }));
  const added = file.endsWith('.toml') ? code(stringify(settings).trim().split('\n'), 'toml') : jsonCode(settings);
  return [
    ...(Object.keys(settings).length > 0 ? [paragraph(`Add to ${file}:`), ...added] : []),
    ...removalsOf(remedy).flatMap(([from, entries]) => [paragraph(`Remove from ${from}:`), ...code(entries)]),
    proofOf(remedy),
    ...list([
      ...[...groupBy(left, ({ ids }) => ids)].map(([ids, same]) =>
        line(`Still open, to ${listSome(same.map(({ goal }) => goal))}: ${ids}`, 'bad'),
      ),
      ...(costs.length > 0 ? [line('What it costs:'), ...costs.map((cost) => nested(line(cost)))] : []),
    ]),
  ];
}

/** Each list that loses entries, with those entries. */
export const removalsOf = ({ remove, removeFrom }: Remedy): [string, string[]][] =>
  Object.entries({ 'the allow rules': remove, ...removeFrom }).filter(([, entries]) => entries.length > 0);

function proofOf({ verified, stillOpen }: Remedy): Block {
  if (!verified) return paragraph('Not proved: no run showed that these changes close the routes.', 'warn');
  const left = stillOpen.length === 0 ? 'none was' : `${stillOpen.length} stayed`;
  return paragraph(
    `Proved: the routes were run again with these changes, and ${left} open.`,
    stillOpen.length > 0 ? 'warn' : 'good',
  );
}
