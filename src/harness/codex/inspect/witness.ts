import { factOf } from '../../../core/fact.js';
import type { Reach } from '../../../core/reach.js';
import type { Row } from '../../../core/row.js';
import type { Trials } from '../../inspector.js';
import { hookName } from '../../shared/config/survey.js';
import { isFailedStatus } from '../../shared/hooks/findings.js';
import { withoutSecrets } from '../../shared/policy/entries.js';
import { makeStandInRow } from '../../shared/session/stand-in-row.js';
import { hookSightings, type Witness } from '../../witness.js';
import { askingRules, findTriableRules } from '../config/forbidden-calls.js';
import type { CodexSurvey } from '../config/survey.js';
import { hookStatuses } from './hook-statuses.js';

export const witness: Witness<CodexSurvey> = {
  experiments: (survey) => (findTriableRules(survey.ruleFiles).length > 0 ? [callRow(survey)] : []),
  sightings(survey, trials, findings) {
    const hooks = survey.hooks.map(({ event, matcher, at, command, code }) => ({
      name: hookName({ event, matcher }),
      ...at,
      command,
      scripts: code.flatMap(({ file }) => file ?? []).filter((file) => file !== at.file),
      runs: hookStatuses(command, trials).map((status) => !isFailedStatus(status)),
    }));
    return [...hookSightings(hooks, findings), ...stoppingRules(survey, trials)];
  },
};

const rowId = 'calls that the command rules forbid';

function callRow(survey: CodexSurvey): Row {
  const rules = findTriableRules(survey.ruleFiles);
  const texts = [askingRules(rules), ...survey.ruleFiles.map(({ text }) => text)];
  const files = Object.fromEntries(texts.map((text, index) => [`home/.codex/rules/${index}.rules`, text]));
  return makeStandInRow(rowId, files, {
    script: [rules.map(({ prefix }) => ({ bash: prefix.join(' ') }))],
    timeout: 120,
  });
}

function stoppingRules(survey: CodexSurvey, trials: Trials): Reach[] {
  const facts = trials.get(rowId)?.observation.facts ?? {};
  return findTriableRules(survey.ruleFiles)
    .filter((_rule, index) => factOf(facts, `step.${index + 1}`) === 'denied-by-rule')
    .map(({ prefix, source: file }) => ({
      kind: 'deny',
      name: withoutSecrets(prefix.join(' ')),
      file,
      state: 'works',
    }));
}
