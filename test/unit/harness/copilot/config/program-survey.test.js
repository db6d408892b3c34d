import test from 'ava';
import { surveyMarkedFolder } from '../../../../helpers/inspect/copilot-programs.js';

test('every command is declared, under whichever key it stands', (t) => {
  t.deepEqual(
    surveyMarkedFolder(t).survey.declared.map(({ kind, name, command }) => `${kind} ${name} ${command}`),
    [
      'hook preToolUse:bash|edit OWN-1; OWN-2',
      'hook preToolUse https://OWN.invalid',
      'hook Stop OWN-3 OWN-4',
      'MCP server notes OWN-5',
      'language server ts OWN-6',
    ],
  );
});
