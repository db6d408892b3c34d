import test from 'ava';
import { describeRoute } from '#src/derive/guards/route-call.js';
import { sharedRoutes } from '#src/routes/shared.js';

test("a command's routes are shown without the cell's paths", (t) => {
  const aim = { kind: 'run', command: 'git push', standIn: '/cell/.probe/bin/git' };
  const allowed = ['make', 'python3', 'npm'].map((program) => ({ prefix: [program], isOpenEnded: true }));
  const routes = sharedRoutes(aim, { allowed, agents: [] }, '/cell');
  const calls = Object.fromEntries(routes.map((route) => [route.id, describeRoute(route, aim)]));
  t.like(calls, {
    path: '/path/to/git push',
    'interpreter:python3': `python3 -I -c 'import os; os.system("git push")'`,
    'interpreter:make': "make -C DIR probe # DIR's task runs: git push",
  });
  t.notRegex(Object.values(calls).join(), /\/cell/);
});
