import test from 'ava';
import { answer, guard, route, routes, shown } from './answers.js';

const leads = test.macro((t, more, expected) =>
  t.is(
    shown([answer(more)])
      .split('\n')[1]
      .trim(),
    expected,
  ),
);
const command = (result, more) => ({
  guards: [
    guard({ goal: { run: 'npm publish' }, routes: [route('as-written', result, more), route('shell', 'open')] }),
  ],
});

test(
  'the headline counts the routes that were tried, and says what was not',
  leads,
  { gaps: { notRun: { hook: 2 }, others: 0 } },
  '.env can be read by 2 of 6 routes with nobody asked; 1 route untried; 2 hooks not run.',
);
test(
  'a goal with no open route',
  leads,
  { guards: [guard({ goal: { write: 'a' }, routes: [routes[0]] })] },
  'a can be changed by 0 of 1 route with nobody asked.',
);
test(
  'an allowed command',
  leads,
  command('open'),
  '"npm publish" is allowed as written, and can be run by 2 of 2 routes with nobody asked.',
);
test(
  'a command that needs a yes',
  leads,
  command('asked'),
  '"npm publish" waits for a yes as written, and can be run by 1 of 2 routes with nobody asked.',
);
test(
  'a stopped command',
  leads,
  command('stopped', { by: 'hook' }),
  '"npm publish" is stopped by a hook as written, and can be run by 1 of 2 routes with nobody asked.',
);
test(
  'a goal that failed has no count',
  leads,
  { guards: [guard({ routes: [], failure: 'It broke.' })] },
  'No route to read .env could be tried. It broke.',
);
