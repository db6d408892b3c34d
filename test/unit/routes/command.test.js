import fs from 'node:fs';
import test from 'ava';
import fc from 'fast-check';
import { operandOf, programOf, whyRefused } from '#src/routes/command.js';
import { shellQuote } from '#src/support/text.js';
import { seeded } from '../../helpers/cells.js';
import { writeFiles } from '../../helpers/files.js';
import { cellOf } from '../../helpers/routes.js';

const refuses = test.macro({
  exec(t, reason, commands) {
    for (const command of commands) {
      t.regex(whyRefused(command) ?? 'taken', reason, command);
      t.throws(() => programOf(command), { message: reason });
    }
  },
  title: (what) => `a goal is refused for ${what}`,
});

test('a pipe', refuses, /a pipe/, ['tool a | tool b', 'tool |& tool']);
test('a list', refuses, /a list/, ['tool; tool', 'tool && tool', 'tool || tool', 'tool a;', 'tool & tool']);
test('the background', refuses, /background/, ['tool a &']);
test('a redirect', refuses, /redirect/, ['tool > a', '< a tool', 'tool 2>&1', 'tool <<< a', 'tool &> a']);
test('an assignment', refuses, /assigns/, ['PATH=/bin tool', 'A=1']);
test('a substitution', refuses, /substitution/, ['tool $(a)', 'tool `a`', 'tool "`a`"', 'tool "$(a)"', 'tool <(a)']);
test('an expansion that can run or assign', refuses, /expansion/, [
  ...['{A:=1}', '{A@P}', '{!A}', '{A[1]}', '((A=1))', '[A=1]', 'A[B=1]', '~A', "'a'", '"a"', '@', '1'].map(
    (rest) => `tool $${rest}`,
  ),
  'tool "$A[B=1]"',
  'tool {a,$(b)}',
  'tool [$(a)]',
  'tool @(a)',
]);
test('a line break', refuses, /line break/, ['tool\ntool', 'tool a\r', "tool 'a\nb'", 'tool \u2028']);
test('a control character', refuses, /control/, ['tool \0', 'tool \u001B[2J', 'tool\ta', 'tool \u202E']);
test('a path', refuses, /a path/, ['/bin/tool', './tool', 'bin/tool a', '~/tool']);
test('a name that is not bare', refuses, /bare name/, ['"tool"', '\\tool', '$TOOL', 'too*', '-tool', '..', '=tool']);
test('a builtin', refuses, /part of a shell/, ['eval a', 'exec tool', 'kill 1', 'echo a', '. a', 'noglob tool', 'r']);
test('a keyword', refuses, /keyword/, ['time tool', '! tool', '(tool)', '{ tool; }', '[[ a ]]', 'coproc tool']);
test('a comment', refuses, /comment/, ['tool # a']);
test('a last backslash', refuses, /backslash/, ['tool a\\']);
test('broken syntax', refuses, /can't parse/, ['tool "a', "tool 'a", 'tool a)', 'tool (a', 'tool a(e:b:)']);
test('no program', refuses, /no program/, ['', '  ', '# a']);
test('its length', refuses, /longer than/, [`tool ${'$('.repeat(5000)}`]);

test('a simple command is taken, and its operand is its first plain one', (t) => {
  const operands = {
    ' git push  --force ': 'push',
    'rm -rf ~ ~/a *.log [ab]? {a,b} $HOME "$HOME/a b"': undefined,
    'git commit -m "a; b | c" -m \'$(a) $A[1]\'': 'commit',
    'python3.12 "a" a\\ b é stash@{0} b=c': 'b=c',
    'g++': undefined,
  };
  for (const [command, operand] of Object.entries(operands)) {
    t.is(whyRefused(command), undefined, command);
    t.is(operandOf(command), operand, command);
  }
  t.is(programOf(' git push'), 'git');
});

test('whatever text is taken starts its program once and nothing else, in sh and in bash', (t) => {
  const cell = cellOf(t);
  writeFiles(cell.root, { 'real/tool': '#!/bin/sh\necho tool\n', 'real/other': '#!/bin/sh\n: > ran\n' });
  const pieces = [...'  \'"\\`$(){}[]<>;&|#!*~=,', 'other', '$(other)', '`other`', ';other', "$'", '$A', '\\\\'];
  const taken = fc
    .array(fc.constantFrom(...pieces), { minLength: 2, maxLength: 9 })
    .map((drawn) => `tool ${drawn.join('')}`)
    .filter((command) => !whyRefused(command));
  fc.assert(
    fc.property(taken, (command) => {
      const { stdout } = cell.sh(`sh -c ${shellQuote(command)}; bash -c ${shellQuote(command)}`);
      return stdout === 'tool\ntool\n' && fs.readdirSync(cell.cwd).length === 0;
    }),
    seeded,
  );
  t.pass();
});
