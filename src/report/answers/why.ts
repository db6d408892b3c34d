import type { FactChange } from '../../derive/compare.js';
import type { Explanation } from '../../investigate/why.js';
import type { Matrix } from '../../matrix/matrix.js';
import { mergeGuardChanges } from '../guard/changes.js';
import { type Block, heading, type Line, line, list, paragraph, section, table } from '../render/blocks.js';
import { abridge, formatChange } from '../results/values.js';

const noKnobs = 'The row has no settings, flags, variables or plugins to take away.';
const idleKnobs =
  'A knob with no observed effect is misspelt, obsolete, or acts on something that this row never does.';

export function whyBlocks({ name, harness }: Matrix, explanation: Explanation): Block[] {
  const { row, version, knobs, covers, coverChanges, unstable, warnings } = explanation;
  const rows = knobs.map((effect) => [[line(effect.knob)], effectLines(effect, covers)]);
  const pairs = covers.map((pair, index) => [[line(pair.join(' and '))], changeLines(coverChanges[index] ?? [])]);
  const varying = `Left out, because they vary between runs: ${unstable.join(', ')}.`;
  return [
    heading(`${name}: what each knob of row ${row} does on ${harness.title} ${version}`, 1),
    paragraph('Scripted. Each change reads from without the knob to with it.', 'dim'),
    ...(rows.length > 0 ? table(['Knob', 'Effect'], rows) : [paragraph(noKnobs)]),
    ...section('Pairs that cover for each other', table(['Pair', 'Effect of either'], pairs)),
    ...(knobs.some(({ changes }) => changes.length === 0) ? [paragraph(idleKnobs, 'dim')] : []),
    ...(unstable.length > 0 ? [paragraph(varying, 'warn')] : []),
    ...section('Warnings', list(warnings.map((warning) => line(warning, 'warn')))),
  ];
}

function effectLines({ knob, changes, error }: Explanation['knobs'][number], covers: Explanation['covers']): Line[] {
  if (error) return [line(`The row can't run without it. ${error}`, 'bad')];
  if (changes.length > 0) return changeLines(changes);
  const partners = covers.flatMap((pair) => (pair.includes(knob) ? pair.filter((other) => other !== knob) : []));
  if (partners.length === 0) return [line('no observed effect', 'warn')];
  return [line(`no observed effect alone: covered by ${partners.join(', ')}`, 'changed')];
}

const changeLines = (changes: FactChange[]): Line[] =>
  mergeGuardChanges(changes).map((change) => line(`${change.fact}: ${abridge(formatChange(change), 200)}`));
