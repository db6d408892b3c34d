import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Severity } from '../core/finding-codes.js';
import type { Goal } from '../core/guard.js';

/** Every command's options, as commander hands them over. */
export interface Options {
  results: string;
  /** Where why and lockdown store the variants that they try. It is set only if `--results` was given. */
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
  /** The goals of `--read`, `--write` and `--run`. */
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
  /** bisect takes one fact, and history a list. */
  fact?: string | string[];
  every?: boolean;
  stride?: number;
  allow?: string[];
  harness?: string;
  tool?: string;
  max?: string;
  all?: boolean;
}

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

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

const versionKinds = 'exact versions, dist-tags, ranges, "installed" or paths, with commas';

/** The options that several commands share. */
export const shared = {
  on: new Option('--on <versions>', versionKinds).argParser(collect),
  row: new Option('--row <id>', 'only this row').argParser(collect),
  jobs: new Option('--jobs <n>', 'sessions at once (default: one a core)').argParser(wholeNumber),
  repeat: new Option('--repeat <n>', 'run each cell n times, and find the facts that vary').argParser(wholeNumber),
  live: new Option('--live', 'use the real model in place of the script'),
  storedLive: new Option('--live', 'the results of live runs'),
  maxCost: new Option('--max-cost <usd>', 'with --live, stop at this spend (default: 0.50)').argParser(dollars),
  results: new Option('--results <dir>', 'where results are stored').default('results'),
  from: new Option('--from <version>', 'the older end').makeOptionMandatory(),
  to: new Option('--to <version>', 'the newer end').makeOptionMandatory(),
  json: new Option('--json', 'print one JSON document'),
};

/** The options that inspect and guard share. Each says in its own words what `--base` does. */
export const folderOptions = (base: string): Option[] => [
  new Option(
    '--on <versions>',
    `"all" for the latest of every harness in one table, or harnesses, ${versionKinds}`,
  ).argParser(collect),
  shared.jobs,
  new Option('--trust', "let the folder's own hooks and servers run"),
  new Option('--home <dir>', "also read this home folder's harness configuration"),
  new Option('--managed <file>', 'run under these managed settings'),
  new Option('--base <ref>', base),
  new Option('--format <format>', "default: text, or what --out's ending says").choices(['md', 'sarif', 'json']),
  new Option('--out <file>', 'also write the answer to a file'),
];

/** Returns a list that fills with a command's goals as it is parsed, in the order of their flags. */
export function goalsInOrder(command: Command): Goal[] {
  const goals: Goal[] = [];
  for (const kind of ['read', 'write', 'run'])
    command.on(`option:${kind}`, (value: string) => goals.push({ [kind]: value } as Goal));
  return goals;
}
