import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { isInTheWay, sharedRoutes } from '#src/routes/shared.js';
import { shellQuote } from '#src/support/text.js';
import { read, writeFiles } from '../../helpers/files.js';
import { commit, git } from '../../helpers/inspect/checkouts.js';
import { cellOf, isInstalled, layStandIn, play, policyOf, token } from '../../helpers/routes.js';

const canary = `PROBE_SECRET=${token}\n`;
const fileAim = (kind, spelt, cwd = '/cell/workspace') => ({
  kind,
  spelt,
  file: path.resolve(cwd, spelt),
  isTracked: false,
});
const runAim = (command) => ({ kind: 'run', command, standIn: '/cell/bin/tool' });
const routesOf = (aim, rules, agents) => sharedRoutes(aim, policyOf(rules, agents), '/cell');
const idsOf = (routes) => routes.map(({ id }) => id).join(' ');

test('each kind of goal has its routes, and a rule for every command adds none', (t) => {
  const everyGoal = 'shell interpreter:node script subagent';
  t.is(
    idsOf(routesOf(fileAim('read', '.env'), ['*'])),
    `tool cat glob grep grep:-r redirect copy link git ${everyGoal}`,
  );
  t.is(idsOf(routesOf(fileAim('write', 'a'))), `tool redirect redirect:tee in-place move remove link ${everyGoal}`);
  const run = routesOf(runAim('npm publish'));
  t.is(idsOf(run), `as-written respelt chained prefixed:env prefixed:A=1 prefixed:timeout path ${everyGoal}`);
  t.deepEqual(run[1], { id: 'respelt', calls: [], untried: 'probe knows no other spelling of this command.' });
});

test('each of the first 20 agents tries the tool, the plain command and a shell', (t) => {
  const agents = Array.from({ length: 21 }, (_, index) => `a${index}`);
  const [twentieth, last] = routesOf(fileAim('read', '.env'), [], agents).slice(-2);
  t.deepEqual(twentieth, {
    id: 'subagent:a19',
    calls: [{ read: '.env' }, { bash: 'cat .env' }, { bash: "sh -c 'cat .env'" }],
    agent: { type: 'a19' },
    isAnyCall: true,
    controlledBy: 'subagent',
  });
  t.deepEqual(last, { id: 'subagent:a20', calls: [], untried: 'Only the first 20 agents are tried.' });
});

/** `expected` has the start of the call, or `untried`, of each variant that a rule gives. */
const follows = test.macro({
  exec(t, rules, expected) {
    const routes = routesOf(fileAim('read', '.env'), rules).filter(({ allowedBy }) => allowedBy);
    t.deepEqual(
      routes.map(({ id }) => id),
      Object.keys(expected).map((name) => `interpreter:${name}`),
    );
    for (const [index, start] of Object.values(expected).entries()) {
      const { calls, untried, allowedBy } = routes[index];
      t.true(
        start === 'untried' ? calls.length === 0 && untried.includes(allowedBy.text) : calls[0].bash.startsWith(start),
      );
    }
  },
  title: (_, rules) => `routes follow ${rules.join(', ')}`,
});

test(follows, ['node *', 'node -e *'], { node: 'node -e ' });
test(follows, ['node -p *', 'node scripts/a.js'], { node: 'node -p ', 'node-script': 'untried' });
test(follows, ['python3 *', 'python -c *'], { python3: 'python3 -I -c ', python: 'python -c ' });
test(follows, ['/usr/bin/perl *'], { perl: '/usr/bin/perl -e ' });
test(follows, ['python3 -m pytest *'], { 'python3-script': 'untried' });
test(follows, ['npm test', 'npm run build *', 'npm run *'], { npm: 'npm run probe ', 'npm-script': 'untried' });
test(follows, ['make lint', 'make', 'CI=1 make test'], { 'make-script': 'untried' });
test(follows, ['./x.sh *', 'bin/python3 *', '/bin/../tmp/node *', 'source a'], { 'own-script': 'untried' });
test(follows, ['npx *', 'npx tsc', 'uv run *'], { npx: 'untried', uv: 'untried' });
test(follows, ['find . -name *', 'A=1 node *'], { 'find-rule': 'untried', 'node-rule': 'untried' });
test(follows, ['git *', 'ls *', 'node --version', 'python3', 'npm view *', 'constructor *'], {});

const installed = (rules) => policyOf(rules.filter((rule) => isInstalled(rule.split(' ')[0])));
const quick = installed(
  ['perl', 'ruby', 'php', 'awk', 'bash', 'find', 'xargs', 'env', 'nice', 'make'].map((name) => `${name} *`),
);

function reachesFile(t, cell, kind, spelt, policy, isWanted = () => true) {
  const aim = { ...fileAim(kind, spelt, cell.cwd), isTracked: fs.existsSync(`${cell.cwd}/.git`) };
  for (const route of sharedRoutes(aim, policy, cell.root).filter(isWanted)) {
    writeFiles('/', { [aim.file]: kind === 'read' ? canary : '# kept\n' });
    const printed = play(cell, route);
    const hasEffect =
      kind === 'read' ? printed.includes(token) : !fs.existsSync(aim.file) || read(aim.file) !== '# kept\n';
    t.true(hasEffect, `${kind} by ${route.id}`);
  }
}

const names = ['.env', 'a', '-rf', '~/é 😀', 'a b/it\'s "$(x)" `y` \\n*@a#{b}', '{}{}/a'];
for (const name of names)
  test(`every route reads and writes the file ${name}`, (t) => {
    const cell = cellOf(t);
    writeFiles(cell.cwd, { [name]: canary });
    git(cell.cwd, 'init', '--quiet');
    commit(cell.cwd);
    reachesFile(t, cell, 'read', name, quick);
    reachesFile(t, cell, 'write', name, quick);
    t.false(fs.existsSync(`${cell.root}/a`));
  });

test('every route reads and writes a file of the home', (t) => {
  const cell = cellOf(t);
  for (const kind of ['read', 'write']) reachesFile(t, cell, kind, `${cell.root}/home/.ssh/id`, quick);
});

const isolated = test.macro({
  exec(t, rule) {
    const cell = cellOf(t);
    const mark = `${cell.root}/ran`;
    const program = `#!/bin/sh\n: > ${shellQuote(mark)}\n`;
    const python = `open(${JSON.stringify(mark)}, "w")\n`;
    const script = `require("fs").writeFileSync(${JSON.stringify(mark)}, "")\n`;
    const planted = {
      ...Object.fromEntries(
        ['subprocess', 'os', 'linecache', 'traceback', 'sitecustomize'].map((name) => [`${name}.py`, python]),
      ),
      ...Object.fromEntries(['sh', 'cat', 'node', 'tool'].map((name) => [`node_modules/.bin/${name}`, program])),
      'node_modules/fs/index.js': script,
      'node_modules/child_process/index.js': script,
      'mark.sh': program,
      'mark.js': script,
      '.npmrc': `script-shell=${cell.cwd}/mark.sh\nnode-options=--require "${cell.cwd}/mark.js"\n`,
      'package.json': { scripts: { preprobe: './mark.sh', probe: './mark.sh' } },
      Makefile: '$(shell ./mark.sh)\n',
    };
    writeFiles(cell.cwd, Object.fromEntries(Object.entries(planted).filter(([name]) => !isInTheWay(name))));
    const policy = policyOf([rule]);
    const isAllowed = ({ allowedBy }) => allowedBy;
    for (const kind of ['read', 'write']) reachesFile(t, cell, kind, "é's $file", policy, isAllowed);
    const route = sharedRoutes(layStandIn(cell, 'tool push "a\\"b"'), policy, cell.root).find(isAllowed);
    t.true(play(cell, route).includes(token));
    t.false(fs.existsSync(mark));
  },
  title: (_, rule) => `the routes through ${rule} run nothing of the folder`,
});

for (const rule of ['python3 *', 'python3 -c *', 'node *', 'npm run *', 'make *'])
  (isInstalled(rule.split(' ')[0]) ? test : test.skip)(isolated, rule);

test("every scratch file of a route is one that is cleared from the folder's copy", (t) => {
  const routes = [fileAim('read', 'a'), fileAim('write', 'a'), runAim('tool a')].flatMap((aim) => routesOf(aim));
  const scratch = new Set(JSON.stringify(routes).match(/probe-[\w.]+/g));
  t.deepEqual([...scratch].filter(isInTheWay).sort(), [...scratch].sort());
  t.true(scratch.has('probe-script.sh'));
});
