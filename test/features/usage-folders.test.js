import fs from 'node:fs';
import test from 'ava';
import { project } from '../helpers/cli.js';
import { writeFiles } from '../helpers/files.js';

const call = (name) => ({ message: { role: 'assistant', content: [{ type: 'toolCall', id: name, name }] } });

test('usage follows linked folders, and reads each transcript once', async (t) => {
  const { json, path } = project(t, { 'in/a.jsonl': call('read'), 'out/b.jsonl': call('bash') });
  const links = { one: '../out', two: '../out', back: '.', self: 'self', gone: 'nowhere', 'c.jsonl': 'a.jsonl' };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, path('in', name));
  t.like(await json(['usage', 'in']), {
    files: 2,
    problems: [],
    tools: [
      { name: 'bash', attempted: 1 },
      { name: 'read', attempted: 1 },
    ],
  });
});

test("usage finds pi's sessionDir: the variable, then the project's settings, then the user's", async (t) => {
  const { json, probe, path, home, folder } = project(t, { 'own/a.jsonl': call('ls'), 'named/a.jsonl': call('ls') });
  const args = ['usage', '--harness', 'pi'];
  writeFiles(home, { '.pi/agent/settings.json': '\uFEFF{"sessionDir": "~/kept"}\r\n', 'kept/a.jsonl': call('ls') });
  t.like(await json(args), { folder: `${home}/kept`, files: 1 });
  writeFiles(folder, { '.pi/settings.json': { sessionDir: 'own' } });
  t.like(await json(args), { folder: path('own'), files: 1 });
  t.like(await json(args, 0, { PI_CODING_AGENT_SESSION_DIR: 'named' }), { folder: path('named'), files: 1 });
  writeFiles(folder, { '.pi/settings.json': '{' });
  const { exitCode, stderr } = await probe(args);
  t.is(exitCode, 2);
  t.regex(stderr, /\.pi\/settings\.json could not be read for its sessionDir/);
});
