import test from 'ava';
import { rewritePrograms } from '#src/harness/copilot/config/rewrite.js';
import { surveyMarkedFolder } from '../../../../helpers/inspect/copilot-programs.js';

test('an inert copy keeps the matchers and the faults, and names nothing of the user', (t) => {
  const texts = rewritePrograms(surveyMarkedFolder(t).survey, false);
  t.notRegex(JSON.stringify(texts), /OWN/);
  t.regex(texts['.github/hooks/a.json'].text, /^\{\/\/.*\n.*"matcher":"bash\|edit".*,\}$/);
});
