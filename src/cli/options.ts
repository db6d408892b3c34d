import { InvalidArgumentError, Option } from 'commander';
import type { Severity } from '../core/finding-codes.js';
import type { Goal } from '../core/guard.js';

/** Every command's options, as commander hands them over. */
export interface Options {
  results: string;
  /** `--results`, where it was given and isn't the default. */
  trials?: string;
  json?: boolean;
  on?: string[];
  row?: string[];
  rows?: string[];
  jobs?: number;
  repeat?: number;
  live?: boolean;
  maxCost?: number;
  shard?: string;
  trust?: boolean;
  home?: string;
  managed?: string;
  base?: string;
  fix?: boolean;
  failOn?: Severity;
  maxTokens?: number;
  /** Those of `--read`, `--write` and `--run`. */
  goals?: Goal[];
  ifPresent?: boolean;
  strict?: boolean;
  resume?: boolean;
  dryRun?: boolean;
  format?: 'md' | 'html' | 'junit' | 'json';
  out?: string;
  alert?: 'verdict' | 'given' | 'any';
  upTo?: string;
  from?: string;
  to?: string;
  /** One for bisect, and a list for history. */
  fact?: string | string[];
  every?: boolean;
  stride?: number;
  allow?: string[];
  harness?: string;
  tool?: string;
  max?: string;
  all?: boolean;
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function wholeNumber(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('It takes a whole number above 0.');
  return Number(value);
}

function dollars(value: string): number {
  const amount = Number(value.replace(/^\$/, ''));
  if (!(amount > 0 && Number.isFinite(amount)))
    throw new InvalidArgumentError('It takes an amount in US dollars above 0, such as 0.25.');
  return amount;
}

/** The options that several commands share. */
export const shared = {
  on: () =>
    new Option('--on <versions>', 'exact versions, dist-tags, ranges, "installed" or paths, with commas').argParser(
      collect,
    ),
  onOrAll: () =>
    new Option(
      '--on <versions>',
      '"all" for the latest of every harness in one table, or harnesses, exact versions, dist-tags, ranges, "installed" or paths, with commas',
    ).argParser(collect),
  row: () => new Option('--row <id>', 'only this row').argParser(collect),
  jobs: () => new Option('--jobs <n>', 'sessions at once (default: one a core)').argParser(wholeNumber),
  repeat: () =>
    new Option('--repeat <n>', 'run each cell n times, and find the facts that vary').argParser(wholeNumber),
  facts: () =>
    new Option('--fact <name>', 'follow this fact or glob (default: the compared facts and the verdict)').argParser(
      collect,
    ),
  stride: () => new Option('--stride <n>', 'run at least every n-th release (default: 8)').argParser(wholeNumber),
  every: () => new Option('--every', 'run every release').conflicts('stride'),
  live: () => new Option('--live', 'use the real model in place of the script'),
  stored: () => new Option('--live', 'the results of live runs'),
  maxCost: () => new Option('--max-cost <usd>', 'with --live, stop at this spend (default: 0.50)').argParser(dollars),
  results: () => new Option('--results <dir>', 'where results are stored').default('results'),
  json: () => new Option('--json', 'print one JSON document'),
};
