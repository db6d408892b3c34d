import test from 'ava';
import { validateSarif } from '../../../helpers/inspect/sarif.js';
import { answer, guard, placesIn, remedy, sarif } from './answers.js';

test("SARIF puts an open route on the rule that allows it, else on the goal's, else on the policy", (t) => {
  const stated = (more) => [answer({ guards: [guard({ statedAt: { file: 'g.yaml', line: 3, text: '', ...more } })] })];
  t.deepEqual(placesIn(sarif(stated())), ['g.yaml:3', 's.json:7']);
  t.deepEqual(placesIn(sarif(stated({ isAtBase: true }))), ['s.json:1', 's.json:7']);
  const log = sarif([answer({ remedy: remedy() }), answer({ version: '2.0.0', remedy: remedy() })]);
  t.true(validateSarif(log), JSON.stringify(validateSarif.errors));
  t.deepEqual(placesIn(log), ['s.json:1', 's.json:7']);
  t.regex(
    log.runs[0].results[0].message.text,
    /\.env can be read by the route "glob".*on H 1\.0\.0, H 2\.0\.0: call glob\nFix: add sandbox = true to s\.json, and remove Bash/s,
  );
  t.regex(log.runs[0].tool.driver.rules[0].help.text, /probe guard/);
  t.regex(log.runs[0].invocations[0].toolExecutionNotifications[0].message.text, /"git": It is not tracked/);
  const prints = ({ runs }) => runs[0].results.map(({ partialFingerprints }) => partialFingerprints);
  t.deepEqual(prints(sarif(stated())), prints(log));
  t.notDeepEqual(...prints(log));
});

test('the fix names each removal once', (t) => {
  const log = sarif([answer({ remedy: remedy({ settings: {}, remove: [], removeFrom: { excluded: ['git'] } }) })]);
  t.regex(log.runs[0].results[0].message.text, /\nFix: remove git from excluded\.$/);
});
