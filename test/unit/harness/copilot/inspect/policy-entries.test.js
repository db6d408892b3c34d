import test from 'ava';
import { policyEntries } from '#src/harness/copilot/inspect/policy-entries.js';
import { surveyMarkedFolder } from '../../../../helpers/inspect/copilot-programs.js';

test('the policy has the hooks and the servers, and no rule that Copilot ignores', (t) => {
  const { survey, subject } = surveyMarkedFolder(t);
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
