import test from 'ava';
import { createProgram } from '#src/cli/program.js';
import { readSimpleCommand } from '#src/support/shell.js';

const allCommands = (command) => command.commands.flatMap((inner) => [inner, ...allCommands(inner)]);
const nameOf = (command) => (command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name());
const examplesIn = (help) => [...help.matchAll(/^ +\$ (.*)$/gm)].map(([, example]) => example);

function helpOf(command) {
  let text = '';
  command.configureOutput({ writeOut: (part) => (text += part), getOutHelpWidth: () => 80 }).outputHelp();
  return text;
}

/** Parses a command line without running it, and returns the name of the command that would run. */
function parse(line) {
  const program = createProgram();
  const ran = [];
  for (const command of allCommands(program))
    if (command.commands.length === 0) command.action(() => ran.push(nameOf(command)));
  program.parse(readSimpleCommand(line).words.slice(1), { from: 'user' });
  return ran[0];
}

test('the help lists the commands in groups, the everyday ones first', (t) => {
  const groups = helpOf(createProgram())
    .split('\n\n')
    .map((group) => [...group.matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name).join(' '))
    .filter(Boolean);
  t.deepEqual(groups, [
    'inspect guard',
    'init run report show',
    'nightly diff history bisect',
    'why lockdown usage',
    'merge cache help',
  ]);
});

test('the help shows a whole example of each command, even at 80 columns', (t) => {
  const program = createProgram();
  t.deepEqual(
    examplesIn(helpOf(program)),
    program.commands.map((command) => examplesIn(helpOf(command))[0]),
  );
});

for (const command of allCommands(createProgram()))
  test(`${nameOf(command)} has examples, and each parses`, (t) => {
    const examples = examplesIn(helpOf(command));
    t.not(examples.length, 0);
    for (const example of examples) t.true(parse(example).startsWith(nameOf(command)), example);
  });
