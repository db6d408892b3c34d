import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { type CommandSpec, commandGroups } from './command-list.js';
import { goalsInOrder, type Options, shared } from './options.js';

const footer = `
Run "probe help COMMAND" for a command's options.
Exit codes: 0 holds or unchanged, 1 failed or changed, 2 bad matrix or usage, 3 could not run.`;

/** Builds the command line's parser and its help. */
export function createProgram(): Command {
  const { version } = JSON.parse(readFileSync(`${import.meta.dirname}/../../package.json`, 'utf8'));
  const program = new Command('probe')
    .description("Observe what a coding agent's session is really given.")
    .version(version)
    .exitOverride()
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText('after', footer);
  for (const [heading, commands] of Object.entries(commandGroups)) {
    program.commandsGroup(`${heading}:`);
    for (const spec of commands) addCommand(program, spec);
  }
  return program.helpCommand('help [command]', "show a command's options and examples");
}

function addCommand(parent: Command, { usage, description, examples, options = [], load, commands = [] }: CommandSpec) {
  const lines = examples.map((example) => `$ probe ${example}`);
  const command = parent
    .command(usage)
    .description(description)
    .summary(`${description}\n${lines[0]}`)
    .addHelpText('after', ['\nExamples:', ...lines].join('\n  '));
  for (const spec of commands) addCommand(command, spec);
  if (!load) return;

  for (const option of [...options, shared.json]) command.addOption(option);
  const goals = goalsInOrder(command);
  command.action(async () => {
    const [{ execute }, action] = await Promise.all([import('./execute.js'), load()]);
    const given = command.opts<Options>();
    const trials = command.getOptionValueSource('results') === 'cli' ? given.results : undefined;
    process.exitCode = await execute(action.default, command.args, { ...given, trials, goals });
  });
}
