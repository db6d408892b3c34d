import { readFileSync } from 'node:fs';
import { Command, Option } from 'commander';
import { severities } from '../core/finding-codes.js';
import type { Goal, GoalKind } from '../core/guard.js';
import type { Action } from './execute.js';
import { type Options, shared, wholeNumber } from './options.js';

/** The commands and their options. Each command's code is loaded only when it runs, which keeps `--help` quick. */
export function createProgram(): Command {
  const { version } = JSON.parse(readFileSync(`${import.meta.dirname}/../../package.json`, 'utf8')) as {
    version: string;
  };
  const program = new Command('probe')
    .description("Observe what a coding agent's session is really given.")
    .version(version)
    .exitOverride()
    .addHelpText(
      'after',
      '\nExit codes: 0 holds or unchanged, 1 failed or changed, 2 bad matrix or usage, 3 could not run.',
    );

  // The goals keep the order of their flags.
  const goals: Goal[] = [];
  const addGoal = (kind: GoalKind) => (value: string) => goals.push({ [kind]: value } as Goal);

  const add = (
    usage: string,
    description: string,
    load: () => Promise<{ default: Action }>,
    options: (keyof typeof shared)[],
    parent = program,
  ) => {
    const command = parent.command(usage).description(description);
    for (const name of [...options, 'json' as const]) command.addOption(shared[name]());
    return command.action(async () => {
      const [{ execute }, action] = await Promise.all([import('./execute.js'), load()]);
      const options = command.opts<Options>();
      const trials = command.getOptionValueSource('results') === 'cli' ? options.results : undefined;
      process.exitCode = await execute(action.default, command.args, { ...options, trials, goals });
    });
  };

  const addOnFolder = (usage: string, description: string, load: () => Promise<{ default: Action }>, base: string) =>
    add(usage, description, load, ['onOrAll', 'jobs'])
      .option('--trust', "let the folder's own hooks and servers run")
      .option('--home <dir>', "also read this home folder's harness configuration")
      .option('--managed <file>', 'run under these managed settings')
      .option('--base <ref>', base)
      .addOption(
        new Option('--format <format>', "default: text, or what --out's ending says").choices(['md', 'sarif', 'json']),
      )
      .option('--out <file>', 'also write the answer to a file');

  addOnFolder(
    'inspect [dir]',
    'what a session in a repository, plugin or marketplace really gets',
    () => import('./commands/inspect.js'),
    'show what changed since this commit, and only new findings',
  )
    .addOption(
      new Option('--fail-on <severity>', 'the lowest severity that exits 1 (default: note)').choices(
        Object.keys(severities),
      ),
    )
    .option('--max-tokens <n>', 'a finding if your own items cost more in the first request', wholeNumber)
    .option('--fix', 'write the fixes that hold in a copy')
    .option('--dry-run', 'with --fix, print their diff and write nothing');
  addOnFolder(
    'guard [dir]',
    'which routes get past a deny rule, hook or sandbox',
    () => import('./commands/guard.js'),
    "keep this commit's goals too, and exit 1 only for a route that was not open there",
  )
    .option('--read <path>', 'a file that must not be read', addGoal('read'))
    .option('--write <path>', 'a file that must not be changed', addGoal('write'))
    .option('--run <command>', 'a command that must not run', addGoal('run'))
    .option('--if-present', 'exit 0 if the folder states no goal');
  add('run [matrix...]', 'run matrix files, folders or shipped probes', () => import('./commands/run.js'), [
    'on',
    'row',
    'jobs',
    'repeat',
    'live',
    'maxCost',
    'results',
  ])
    .option('--shard <i/n>', 'run the i-th of n parts')
    .option('--strict', "exit 1 on any warning that its row doesn't expect")
    .option('--resume', 'keep the cells that are already stored')
    .option('--dry-run', 'list the cells and their command lines, and run nothing');
  add('report [matrix]', 'write stored results as a report', () => import('./commands/report.js'), [
    'on',
    'stored',
    'results',
  ])
    .addOption(
      new Option('--format <format>', "default: md, or what --out's ending says").choices([
        'md',
        'html',
        'junit',
        'json',
      ]),
    )
    .option('--out <file>', 'write to a file');
  add('show <matrix> <row>', 'one stored cell: command line, facts, evidence', () => import('./commands/show.js'), [
    'on',
    'stored',
    'results',
  ]);
  add(
    'diff <matrix> [a] [b]',
    'the facts that differ between two versions, or two rows',
    () => import('./commands/diff.js'),
    ['row', 'on', 'jobs', 'repeat', 'live', 'maxCost', 'results'],
  ).option('--rows <id...>', 'compare these two rows on one version');
  add('nightly [matrix...]', 'check every release since the last one checked', () => import('./commands/nightly.js'), [
    'jobs',
    'repeat',
    'live',
    'maxCost',
    'results',
  ])
    .option('--up-to <version>', 'the newest release to check', 'latest')
    .addOption(
      new Option('--alert <rank>', 'the lowest rank of change that exits 1')
        .choices(['verdict', 'given', 'any'])
        .default('any'),
    )
    .option('--out <file>', 'also write the Markdown summary to a file');
  add('history <matrix>', 'find every release where facts changed', () => import('./commands/history.js'), [
    'row',
    'facts',
    'stride',
    'every',
    'jobs',
    'results',
  ])
    .requiredOption('--from <version>', 'the older end')
    .requiredOption('--to <version>', 'the newer end');
  add('bisect <matrix>', 'find the release where a fact changed', () => import('./commands/bisect.js'), [
    'row',
    'jobs',
    'results',
  ])
    .requiredOption('--from <version>', 'the older end')
    .requiredOption('--to <version>', 'the newer end')
    .option('--fact <name>', "compare this fact (default: whether each of the row's expect entries holds)");
  add('why <matrix>', "what each of a row's settings, flags and variables changes", () => import('./commands/why.js'), [
    'row',
    'on',
    'jobs',
    'results',
  ]);
  add(
    'lockdown <matrix>',
    'derive and prove settings that leave only some skills',
    () => import('./commands/lockdown.js'),
    ['row', 'on', 'jobs', 'results'],
  )
    .option('--allow <skill...>', 'the skills to keep (default: none)')
    .option('--out <file>', 'write a settings file, for one version');
  add(
    'init [dir]',
    'write a matrix.yaml: an example, or one that guards a folder on each harness it has files for',
    () => import('./commands/init.js'),
    [],
  );
  add('usage [dir]', "which tools ran, from a harness's saved transcripts", () => import('./commands/usage.js'), [])
    .option('--harness <name>', 'whose transcripts (default: any in dir, else those of the default harness)')
    .option('--tool <name>', 'only this tool or skill');
  add('merge <dir...>', 'join the result folders of shards', () => import('./commands/merge.js'), ['results']);

  const cache = program.command('cache').description('the installed harness versions');
  add('list', 'list them', () => import('./commands/cache-list.js'), [], cache);
  add('prune', 'drop the least recently used until the rest fit', () => import('./commands/cache-prune.js'), [], cache)
    .option('--max <size>', 'the size to fit (default: PROBE_CACHE_MAX, or 5GB)')
    .option('--all', 'drop every version that is not in use');
  return program;
}
