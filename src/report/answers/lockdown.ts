import type { Lockdown } from '../../investigate/lockdown.js';
import type { Matrix } from '../../matrix/matrix.js';
import { type Block, heading, jsonCode, line, list, paragraph } from '../render/blocks.js';

const proof = '✓ Verified (scripted): each allowed skill ran, and a sweep found no other offered, callable or denied.';

export const lockdownBlocks = ({ name, harness }: Matrix, row: string, lockdowns: Lockdown[]): Block[] => [
  heading(`${name}: settings to add to row ${row}`, 1),
  ...lockdowns.flatMap(({ version, settings, callable, verified, warnings, reason, suggestion, error }) => [
    heading(`${harness.title} ${version}`),
    ...(error === undefined ? jsonCode(settings) : []),
    verified
      ? paragraph(`${proof} Callable: ${callable.join(', ') || 'none'}.`, 'good')
      : paragraph(`✗ Not verified. ${reason ?? error}`, 'bad'),
    ...(suggestion ? jsonCode(suggestion) : []),
    ...list(warnings.map((warning) => line(warning, 'warn'))),
  ]),
];
