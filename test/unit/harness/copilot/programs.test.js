import test from 'ava';
import { rewritePrograms, surveyPrograms } from '#src/harness/copilot/config/program-survey.js';
import { policyEntries } from '#src/harness/copilot/inspect/policy-entries.js';
import { programRules } from '#src/harness/copilot/rules/programs/index.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { folderWith } from '../../../helpers/files.js';

const hooks = {
  preToolUse: [
    { matcher: 'bash|edit', bash: 'OWN-1', linux: 'OWN-2', osx: 'OWN-2', cwd: 'OWN', env: { BASH_ENV: 'OWN' } },
    { type: 'http', url: 'https://OWN.invalid' },
  ],
  Stop: [{ hooks: [{ exec: 'OWN-3', args: ['OWN-4'] }] }],
};
const files = {
  '.github/hooks/a.json': `// OWN\n${JSON.stringify({ hooks }).slice(0, -1)},}`,
  '.claude/settings.json': JSON.stringify({ statusLine: { command: 'OWN' }, permissions: { deny: ['Read(.env)'] } }),
  '.mcp.json': JSON.stringify({ notes: { command: 'OWN-5' } }),
  '.github/lsp.json': JSON.stringify({ lspServers: { ts: { bash: 'OWN-6' } } }),
};

function surveyOf(t) {
  const { subject } = openCheckout(folderWith(t, files), {});
  return { subject, survey: { start: '', files: subject.files, ...surveyPrograms(subject) } };
}

test('every command is declared, under whichever key it stands', (t) => {
  t.deepEqual(
    surveyOf(t).survey.declared.map(({ kind, name, command }) => `${kind} ${name} ${command}`),
    [
      'hook preToolUse:bash|edit OWN-1; OWN-2',
      'hook preToolUse https://OWN.invalid',
      'hook Stop OWN-3 OWN-4',
      'MCP server notes OWN-5',
      'language server ts OWN-6',
    ],
  );
});

test('an inert copy keeps the matchers and the faults, and names nothing of the user', (t) => {
  const texts = rewritePrograms(surveyOf(t).survey, false);
  t.notRegex(JSON.stringify(texts), /OWN/);
  t.regex(texts['.github/hooks/a.json'].text, /^\{\/\/.*\n.*"matcher":"bash\|edit".*,\}$/);
});

test('the policy has the hooks and the servers, and no rule that Copilot ignores', (t) => {
  const { survey, subject } = surveyOf(t);
  const entries = (dropped) =>
    policyEntries(survey, subject, dropped).map(({ kind, name, strictness }) => `${kind} ${name} ${strictness}`);
  const servers = ['server notes -1', 'server ts -1'];
  t.deepEqual(entries([]), [
    'hook preToolUse:bash 2',
    'hook preToolUse:edit 2',
    'hook preToolUse 2',
    'hook Stop 2',
    ...servers,
  ]);
  t.deepEqual(entries(['.github/hooks/a.json']), servers);
});

test('without consent, no experiment names a program or an address of the user', (t) => {
  const rows = programRules.flatMap((rule) => rule.experiments(surveyOf(t).survey, { consent: false }));
  t.is(rows.length, 2);
  t.notRegex(JSON.stringify(rows), /OWN/);
});
