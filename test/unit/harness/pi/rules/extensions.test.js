import test from 'ava';
import { extensionsRule } from '#src/harness/pi/rules/extensions.js';
import { editsOf, gate, inspect, printing, sorted } from '../../../../helpers/inspect/pi-inspections.js';

test("an extension that pi can't load, and a handler for no event of the release, are findings", async (t) => {
  const files = {
    '.pi/extensions/slip.ts': gate('toolCall'),
    '.pi/extensions/syntax.ts': '\nexport default (pi: X => {;\n',
    '.pi/extensions/util.ts': 'export const a = 1;\n',
    '.pi/extensions/sound.ts': [
      'export default function (api: ExtensionAPI) {',
      "  // api.on('gone', run);",
      "  api.events.on('mine', run); child.on('close', run);",
      "  api.on('session_start', run); api.on('session_switch', run);",
      '}',
    ].join('\n'),
  };
  const found = await inspect(t, 'extensions', extensionsRule, files);
  const broken = ['hook-failed .pi/extensions/syntax.ts:2', 'hook-failed .pi/extensions/util.ts:1'];
  t.deepEqual(sorted(found), [...broken, 'hook-matcher .pi/extensions/slip.ts:1 toolCall']);
  t.deepEqual(editsOf(found), ["'tool_call'"]);
  const edit = printing((text) => text.replace('"tool_call"', '"toolCall"'));
  t.deepEqual(sorted(await inspect(t, 'extensions', extensionsRule, files, { edit })), broken);
});

test("a handler is found whatever the function's parameter is called, and in any quotes", async (t) => {
  const found = await inspect(t, 'spellings', extensionsRule, {
    '.pi/extensions/a.ts': "function guard(api) {\n  api.on('toolCall', () => {});\n}\nexport default guard;\n",
    '.pi/extensions/b.js': 'const guard = async (api) => api.on(`tool-call`, () => {});\nmodule.exports = guard;\n',
    '.pi/extensions/c.ts': "const guard = (api) => process.on('exit', () => api);\nexport default guard;\n",
  });
  t.deepEqual(sorted(found), [
    'hook-matcher .pi/extensions/a.ts:2 toolCall',
    'hook-matcher .pi/extensions/b.js:1 tool-call',
  ]);
});
