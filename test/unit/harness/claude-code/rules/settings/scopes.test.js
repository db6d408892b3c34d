import test from 'ava';
import { scopes } from '#src/harness/claude-code/rules/settings/scopes.js';
import { pretty } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

const options = {
  rules: [scopes],
  files: {
    '.claude/settings.json': pretty({
      allowManagedHooksOnly: true,
      allowManagedMcpServersOnly: false,
      skipDangerousModePermissionPrompt: true,
      model: 'haiku',
      permissions: { defaultMode: 'bypassPermissions' },
      env: { CLAUDE_CODE_ENABLE_TELEMETRY: '1', MAX_THINKING_TOKENS: '2000' },
    }),
    '.claude/settings.local.json': pretty({ sandbox: { enabled: false, network: { allowManagedDomainsOnly: true } } }),
  },
  home: { '.claude/settings.json': pretty({ skipDangerousModePermissionPrompt: true, claudeMd: 'Use tabs.' }) },
};
const expected = [
  'setting-ignored .claude/settings.json:10 env.CLAUDE_CODE_ENABLE_TELEMETRY',
  'setting-ignored .claude/settings.json:2 allowManagedHooksOnly',
  'setting-ignored .claude/settings.json:4 skipDangerousModePermissionPrompt',
  'setting-ignored .claude/settings.json:7 permissions.defaultMode',
  'setting-ignored .claude/settings.local.json:5 sandbox.network.allowManagedDomainsOnly',
  'setting-ignored ~/.claude/settings.json:3 claudeMd',
];

test.serial('a key or a value is found only in a file that may not set it', async (t) => {
  t.deepEqual((await inspectSaved(t, 'scopes', options)).brief.sort(), expected);
});

test.serial('the same are found on a release that lists every key as effective', async (t) => {
  const listAll = (line) => {
    const event = JSON.parse(line);
    const answer = event.response.response;
    answer.effective = Object.assign({}, ...answer.sources.map(({ settings }) => settings));
    return JSON.stringify(event);
  };
  const edit = ({ ended, ...recording }) => ({
    ...recording,
    ended: { ...ended, stdout: ended.stdout.replace(/^\{"type":"control_response".*/gm, listAll) },
  });
  const { brief, findings } = await inspectSaved(t, 'scopes', { ...options, edit });
  t.deepEqual(brief.sort(), expected);
  t.regex(findings[0].evidence, /doesn't say which keys/);
});
