import test from 'ava';
import { gapsRule } from '#src/harness/pi/rules/gaps.js';
import { settingsRule } from '#src/harness/pi/rules/settings.js';
import { inspectSaved } from '../../../helpers/inspections.js';

const inspect = (t, name, rule, files, more) => inspectSaved(t, name, { on: 'pi', rules: [rule], files, ...more });

test('settings in UTF-16 are a finding that names the encoding, if pi says that it drops such a file', async (t) => {
  const files = { '.pi/settings.json': Buffer.from('\uFEFF{}', 'utf16le') };
  const { brief, findings } = await inspect(t, 'settings', settingsRule, files);
  t.deepEqual(brief, ['settings-dropped .pi/settings.json:1']);
  t.regex(findings[0].fix, /UTF-16/);

  const edit = (recording) => ({ ...recording, ended: { ...recording.ended, stderr: '' } });
  const silent = await inspect(t, 'settings', settingsRule, files, { edit });
  t.deepEqual([silent.brief, silent.notChecked.length], [[], 1]);
});

test('extensions and servers that did not run are counted, and a package from npm is named', async (t) => {
  const { brief, gaps, notChecked } = await inspect(t, 'gaps', gapsRule, {
    '.pi/extensions/a.ts': '',
    '.pi/extensions/b/index.js': '',
    '.pi/mcp.json': { mcpServers: { docs: { command: 'true' } } },
    '.pi/settings.json': { packages: ['npm:far-away'] },
  });
  t.deepEqual([brief, gaps.notRun], [[], { extension: 2, 'MCP server': 1 }]);
  t.regex(notChecked.join('\n'), /fetched.*npm:far-away/);
});
