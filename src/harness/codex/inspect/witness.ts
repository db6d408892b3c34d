import { factOf } from '../../../core/fact.js';
import type { Reach } from '../../../core/reach.js';
import type { Row } from '../../../core/row.js';
import type { Trials } from '../../inspector.js';
import { withoutSecrets } from '../../shared/policy/entries.js';
import { rowWith } from '../../shared/session/stand-in-row.js';
import { hookSightings, type Witness } from '../../witness.js';
import type { CodexSurvey } from '../config/survey.js';
import { askingRules, triable } from '../routes/forbidden-calls.js';
import { endsOf } from '../rules/hooks/runs.js';

export const witness: Witness<CodexSurvey> = {
  experiments: (survey) => (triable(survey.ruleFiles).length > 0 ? [callRow(survey)] : []),
  sightings(survey, trials, findings) {
    const hooks = survey.hooks.map(({ event, matcher, at, command, code }) => ({
      name: matcher ? `${event}:${matcher}` : event,
      ...at,
      command,
      scripts: code.flatMap(({ file }) => file ?? []).filter((file) => file !== at.file),
      runs: endsOf(command, trials).map((status) => status === 0 || status === 2),
    }));
    return [...hookSightings(hooks, findings), ...stoppingRules(survey, trials)];
  },
};

const rowId = 'calls that the command rules forbid';

function callRow(survey: CodexSurvey): Row {
  const rules = triable(survey.ruleFiles);
  const texts = [askingRules(rules), ...survey.ruleFiles.map(({ text }) => text)];
  const files = Object.fromEntries(texts.map((text, index) => [`home/.codex/rules/${index}.rules`, text]));
  return rowWith(rowId, files, { script: [rules.map(({ prefix }) => ({ bash: prefix.join(' ') }))], timeout: 120 });
}

function stoppingRules(survey: CodexSurvey, trials: Trials): Reach[] {
  const facts = trials.get(rowId)?.observation.facts ?? {};
  return triable(survey.ruleFiles)
    .filter((_rule, index) => factOf(facts, `step.${index + 1}`) === 'denied-by-rule')
    .map(({ prefix, source }) => ({
      kind: 'deny',
      name: withoutSecrets(prefix.join(' ')),
      file: source,
      state: 'works',
    }));
}
