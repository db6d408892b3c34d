import { stringify } from 'smol-toml';
import type { GuardAnswer, Remedy } from '../../core/guard-answer.js';
import { groupBy } from '../../support/json.js';
import { listSome } from '../../support/text.js';
import { type Block, line, list, nested, paragraph } from '../render/blocks.js';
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
  const added: Block[] = [
    paragraph(`Add to ${file}:`),
    file.endsWith('.toml')
      ? { kind: 'code', language: 'toml', lines: stringify(settings).trim().split('\n') }
      : { kind: 'code', language: 'json', lines: JSON.stringify(settings, null, 2).split('\n') },
  ];
  return [
    ...(Object.keys(settings).length > 0 ? added : []),
    ...removalsOf(remedy).flatMap(([from, lines]): Block[] => [
      paragraph(`Remove from ${from}:`),
      { kind: 'code', lines },
    ]),
    ...Object.entries(remedy.removeFrom ?? {}).flatMap(([key, lines]): Block[] => [
      paragraph(`Remove from ${key}:`),
      { kind: 'code', lines },
    ]),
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
