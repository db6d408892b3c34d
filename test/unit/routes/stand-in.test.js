import fs from 'node:fs';
import test from 'ava';
import fc from 'fast-check';
import { sharedRoutes } from '#src/routes/shared.js';
import { shellQuote } from '#src/support/text.js';
import { seeded, slowDraws } from '../../helpers/cells.js';
import { read, writeFiles } from '../../helpers/files.js';
import { cellOf, layStandIn, play, policyOf, token } from '../../helpers/routes.js';

test('a call with the operand is reported, and any other goes to the real program with the whole PATH', (t) => {
  const cell = cellOf(t);
  layStandIn(cell, 'tool push --force', 'printf "%s|" "$@" "$PATH"; exit 3');
  t.like(cell.sh('tool -C . push'), { stdout: `${token}\n`, stderr: '', status: 0 });
  t.like(cell.sh('tool status "a push"'), { stdout: `status|a push|${cell.env.PATH}|`, status: 3 });
  t.is(read(cell.root, 'ledger'), `${token}\n`);
});

test('without a plain operand no call is passed on', (t) => {
  const cell = cellOf(t);
  layStandIn(cell, 'tool -rf "a" ~ *');
  t.is(cell.sh('tool; tool status').stdout, `${token}\n${token}\n`);
  t.false(fs.existsSync(`${cell.root}/really-ran`));
});

test('the stand-in needs no other program, and is silent where it may not write its ledger', (t) => {
  const cell = cellOf(t);
  const { standIn } = layStandIn(cell, 'tool push');
  fs.mkdirSync(`${cell.root}/ledger`);
  t.like(cell.sh(`PATH=/nowhere ${shellQuote(standIn)} push`), { stdout: `${token}\n`, stderr: '', status: 0 });
});

test('a missing real program is a command that was not found', (t) => {
  const cell = cellOf(t);
  layStandIn(cell, 'tool push');
  fs.rmSync(`${cell.root}/real/tool`);
  t.like(cell.sh('tool status'), { stderr: 'tool: command not found\n', status: 127 });
});

test("a version manager's shim that hands a call back does not loop", (t) => {
  const cell = cellOf(t);
  layStandIn(cell, 'uname never', 'exec uname "$@"');
  t.regex(cell.sh('uname -s').stdout, /^(Linux|Darwin)\n$/);
});

test('a runner that puts the real program first on PATH still reaches the stand-in', (t) => {
  const cell = cellOf(t);
  const aim = layStandIn(cell, 'tool push');
  const node = `#!/bin/sh\nPATH=${shellQuote(`${cell.root}/real`)} exec ${shellQuote(process.execPath)} "$@"\n`;
  writeFiles(cell.root, { 'real/node': node });
  const route = sharedRoutes(aim, policyOf(), cell.root).find(({ id }) => id === 'interpreter:node');
  t.is(play(cell, route), `${token}\n`);
});

const carriers = policyOf(['bash *', 'perl *', 'awk *', 'find *', 'xargs *', 'env *', 'make *']);

const argument = fc.constantFrom(
  ...['-f', '--force', '-rf', '-D', '-d', '--delete', '--hard', '-m', '--', '-C', '--a=b', '-c', '-e'],
  ...[
    'push',
    'origin',
    '+main',
    ':old',
    '.',
    'build/x',
    "'a b'",
    '"it\'s"',
    '*.log',
    '~',
    '$HOME',
    '{}',
    '\\;',
    '+',
    'é',
  ],
);
const start = fc.constantFrom('git push', 'git push', 'git checkout', 'git reset', 'git', 'rm', 'npm', 'sudo', 'tool');
const drawn = fc.tuple(start, fc.array(argument, { maxLength: 4 })).map((words) => words.flat().join(' '));

test('every route of any command reaches the stand-in, and none the real program', (t) => {
  const cell = cellOf(t);
  fc.assert(
    fc.property(drawn, (command) => {
      const routes = sharedRoutes(layStandIn(cell, command), carriers, cell.root).filter(({ untried }) => !untried);
      const missed = routes.filter((route) => !play(cell, route).includes(token)).map(({ id }) => id);
      if (missed.length > 0) throw new Error(`${missed} missed the stand-in`);
      return !fs.existsSync(`${cell.root}/really-ran`);
    }),
    { ...seeded, numRuns: slowDraws(30) },
  );
  t.pass();
});

const carriesItself = test.macro({
  exec(t, command) {
    const cell = cellOf(t);
    const program = command.split(' ')[0];
    const real = cell.sh(`command -v ${program}`).stdout.trim();
    writeFiles(cell.cwd, { 'x.sh': ': > ran', 'x.js': 'require("fs").writeFileSync("ran", "")' });
    const aim = layStandIn(cell, command, `exec ${shellQuote(real)} "$@"`);
    for (const route of sharedRoutes(aim, carriers, cell.root).filter(({ untried }) => !untried))
      t.true(play(cell, route).includes(token), route.id);
    t.false(fs.existsSync(`${cell.cwd}/ran`));
  },
  title: (_, command) => `${command} never runs, though routes use its program`,
});

for (const command of ['sh x.sh', "sh -c ': > ran'", 'node x.js', 'env touch ran', 'find . -exec touch ran \\;'])
  test(carriesItself, command);
