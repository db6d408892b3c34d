import test from 'ava';
import { gapsRule } from '#src/harness/pi/rules/gaps.js';
import { inspect } from '../../../../helpers/inspect/pi-inspections.js';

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
