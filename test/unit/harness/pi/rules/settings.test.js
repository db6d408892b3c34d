import test from 'ava';
import { settingsRule } from '#src/harness/pi/rules/settings.js';
import { inspect, printing } from '../../../../helpers/inspect/pi-inspections.js';

test('settings in UTF-16 are a finding that names the encoding, if pi says that it drops such a file', async (t) => {
  const files = { '.pi/settings.json': Buffer.from('\uFEFF{}', 'utf16le') };
  const { brief, findings } = await inspect(t, 'settings', settingsRule, files);
  t.deepEqual(brief, ['settings-dropped .pi/settings.json:1']);
  t.regex(findings[0].fix, /UTF-16/);

  const edit = printing(() => '');
  const silent = await inspect(t, 'settings', settingsRule, files, { edit });
  t.deepEqual([silent.brief, silent.notChecked.length], [[], 1]);
});

test('a trailing comma in a list is found on its line', async (t) => {
  const files = { '.pi/settings.json': '{\n  "skills": ["a",]\n}\n' };
  const { brief } = await inspect(t, 'settings', settingsRule, files, { edit: (recording) => recording });
  t.deepEqual(brief, ['settings-dropped .pi/settings.json:2']);
});
