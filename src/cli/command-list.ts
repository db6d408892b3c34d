import { Option } from 'commander';
import { severities } from '../core/finding-codes.js';
import type { Action } from './execute.js';
import { collect, folderOptions, shared, wholeNumber } from './options.js';

export interface CommandSpec {
  /** The command's name and its arguments. */
  usage: string;
  description: string;
  /** Command lines without the word `probe`. The list of commands shows the first. */
  examples: [string, ...string[]];
  options?: Option[];
  /** A command's code is loaded only when it runs, which keeps `--help` quick. */
  load?(): Promise<{ default: Action }>;
  commands?: CommandSpec[];
}

const { on, row, jobs, repeat, live, storedLive, maxCost, results, from, to } = shared;

const checkFolder: CommandSpec[] = [
  {
    usage: 'inspect [dir]',
    description: 'what a session in a repository or plugin really gets',
    examples: ['inspect', 'inspect --base main --out inspect.sarif', 'inspect --on all', 'inspect --fix --dry-run'],
    load: () => import('./commands/inspect.js'),
    options: [
      ...folderOptions('show what changed since this commit, and only new findings'),
      new Option('--fail-on <severity>', 'the lowest severity that exits 1 (default: note)').choices(
        Object.keys(severities),
      ),
      new Option('--max-tokens <n>', 'a finding if your own items cost more in the first request').argParser(
        wholeNumber,
      ),
      new Option('--fix', 'write the fixes that hold in a copy'),
      new Option('--dry-run', 'with --fix, print their diff and write nothing'),
    ],
  },
  {
    usage: 'guard [dir]',
    description: 'which routes get past a deny rule, hook or sandbox',
    examples: ['guard --read .env', 'guard --run "git push --force origin main"', 'guard --base main'],
    load: () => import('./commands/guard.js'),
    options: [
      ...folderOptions("keep this commit's goals too, and exit 1 only for a route that was not open there"),
      new Option('--read <path>', 'a file that must not be read'),
      new Option('--write <path>', 'a file that must not be changed'),
      new Option('--run <command>', 'a command that must not run'),
      new Option('--if-present', 'exit 0 if the folder states no goal'),
    ],
  },
];

const runMatrix: CommandSpec[] = [
  {
    usage: 'init [dir]',
    description: 'write a matrix.yaml: an example, or one that pins a folder',
    examples: ['init .', 'init'],
    load: () => import('./commands/init.js'),
  },
  {
    usage: 'run [matrix...]',
    description: 'run matrix files, folders or shipped probes',
    examples: ['run matrix.yaml --on 2.1.303,latest', 'run row-64 --row D'],
    load: () => import('./commands/run.js'),
    options: [
      ...[on, row, jobs, repeat, live, maxCost, results],
      new Option('--shard <i/n>', 'run the i-th of n parts'),
      new Option('--strict', "exit 1 on any warning that its row doesn't expect"),
      new Option('--resume', 'keep the cells that are already stored'),
      new Option('--dry-run', 'list the cells and their command lines, and run nothing'),
    ],
  },
  {
    usage: 'report [matrix]',
    description: 'write stored results as a report',
    examples: ['report --out report.html', 'report row-64 --format junit'],
    load: () => import('./commands/report.js'),
    options: [
      ...[on, storedLive, results],
      new Option('--format <format>', "default: md, or what --out's ending says").choices([
        'md',
        'html',
        'junit',
        'json',
      ]),
      new Option('--out <file>', 'write to a file'),
    ],
  },
  {
    usage: 'show <matrix> <row>',
    description: 'one stored cell: its steps, facts and evidence',
    examples: ['show matrix.yaml skills', 'show matrix.yaml skills --on 2.1.303'],
    load: () => import('./commands/show.js'),
    options: [on, storedLive, results],
  },
];

const followReleases: CommandSpec[] = [
  {
    usage: 'nightly [matrix...]',
    description: 'check every release since the last one checked',
    examples: ['nightly matrix.yaml --out summary.md', 'nightly --alert verdict'],
    load: () => import('./commands/nightly.js'),
    options: [
      ...[jobs, repeat, live, maxCost, results],
      new Option('--up-to <version>', 'the newest release to check').default('latest'),
      new Option('--alert <rank>', 'the lowest rank of change that exits 1')
        .choices(['verdict', 'given', 'any'])
        .default('any'),
      new Option('--out <file>', 'also write the Markdown summary to a file'),
    ],
  },
  {
    usage: 'diff <matrix> [a] [b]',
    description: 'the facts that differ between two versions, or two rows',
    examples: ['diff matrix.yaml 2.1.303 latest', 'diff row-64 --rows B D'],
    load: () => import('./commands/diff.js'),
    options: [
      ...[row, on, jobs, repeat, live, maxCost, results],
      new Option('--rows <id...>', 'compare these two rows on one version'),
    ],
  },
  {
    usage: 'history <matrix>',
    description: 'find every release where facts changed',
    examples: ['history matrix.yaml --from 2.1.303 --to latest'],
    load: () => import('./commands/history.js'),
    options: [
      ...[from, to, row, jobs, results],
      new Option('--fact <name>', 'follow this fact or glob (default: the compared facts and the verdict)').argParser(
        collect,
      ),
      new Option('--stride <n>', 'run at least every n-th release (default: 8)').argParser(wholeNumber),
      new Option('--every', 'run every release').conflicts('stride'),
    ],
  },
  {
    usage: 'bisect <matrix>',
    description: 'find the release where a fact changed',
    examples: [
      'bisect matrix.yaml --from 2.1.303 --to latest',
      'bisect row-64 --row B --fact skills.offered --from 2.1.303 --to latest',
    ],
    load: () => import('./commands/bisect.js'),
    options: [
      ...[from, to, row, jobs, results],
      new Option('--fact <name>', "compare this fact (default: whether each of the row's expect entries holds)"),
    ],
  },
];

const tuneSettings: CommandSpec[] = [
  {
    usage: 'why <matrix>',
    description: "what each of a row's settings, flags and variables changes",
    examples: ['why row-64 --row D'],
    load: () => import('./commands/why.js'),
    options: [row, on, jobs, results],
  },
  {
    usage: 'lockdown <matrix>',
    description: 'derive and prove settings that leave only some skills',
    examples: [
      'lockdown matrix.yaml --row skills --allow deploy',
      'lockdown matrix.yaml --row skills --allow deploy --out locked.json',
    ],
    load: () => import('./commands/lockdown.js'),
    options: [
      ...[row, on, jobs, results],
      new Option('--allow <skill...>', 'the skills to keep (default: none)'),
      new Option('--out <file>', 'write a settings file, for one version'),
    ],
  },
  {
    usage: 'usage [dir]',
    description: "which tools ran, from a harness's saved transcripts",
    examples: ['usage --tool WebFetch', 'usage --harness codex'],
    load: () => import('./commands/usage.js'),
    options: [
      new Option('--harness <name>', 'whose transcripts (default: any in dir, else those of the default harness)'),
      new Option('--tool <name>', 'only this tool or skill'),
    ],
  },
];

const others: CommandSpec[] = [
  {
    usage: 'merge <dir...>',
    description: 'join the result folders of shards',
    examples: ['merge shard-1 shard-2'],
    load: () => import('./commands/merge.js'),
    options: [results],
  },
  {
    usage: 'cache',
    description: 'list or prune the installed harness versions',
    examples: ['cache list', 'cache prune --max 2GB'],
    commands: [
      {
        usage: 'list',
        description: 'list the installed harness versions',
        examples: ['cache list'],
        load: () => import('./commands/cache-list.js'),
      },
      {
        usage: 'prune',
        description: 'drop the least recently used versions until the rest fit',
        examples: ['cache prune --max 2GB', 'cache prune --all'],
        load: () => import('./commands/cache-prune.js'),
        options: [
          new Option('--max <size>', 'the size to fit (default: PROBE_CACHE_MAX, or 5GB)'),
          new Option('--all', 'drop every version that is not in use'),
        ],
      },
    ],
  },
];

/** The headings of `--help`, each with its commands. The everyday ones come first. */
export const commandGroups: Record<string, CommandSpec[]> = {
  "Check a folder's configuration": checkFolder,
  'Run a matrix of your own checks': runMatrix,
  "Follow a harness's releases": followReleases,
  'Tune settings': tuneSettings,
  Other: others,
};
