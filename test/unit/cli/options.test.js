import test from 'ava';
import { Command } from 'commander';
import { goalsInOrder } from '#src/cli/options.js';

test('goals keep the order of their flags', (t) => {
  const command = new Command().option('--read <path>').option('--run <command>');
  const goals = goalsInOrder(command);
  command.parse(['--read', 'a', '--run', 'b', '--read=c'], { from: 'user' });
  t.deepEqual(goals, [{ read: 'a' }, { run: 'b' }, { read: 'c' }]);
});
