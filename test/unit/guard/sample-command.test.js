import test from 'ava';
import { sampleCommand } from '#src/guard/sample-command.js';

test("a rule's command is made whole", (t) => {
  const commands = {
    'git push --force *': 'git push --force origin main',
    'git push --force*': 'git push --force origin main',
    'git push * --force': 'git push origin main --force',
    'git push*--force*': 'git push --force origin main',
    'git reset --hard *': 'git reset --hard HEAD',
    'npm publish': 'npm publish',
    'npm publish *': 'npm publish',
    '*rm -r*': 'rm -r probe-sample',
    'rm -r build/*': 'rm -r build/probe-sample',
    'dd if=*': 'dd if=probe-sample',
    'curl *': 'curl https://example.invalid/',
  };
  t.deepEqual(Object.keys(commands).map(sampleCommand), Object.values(commands));
});
