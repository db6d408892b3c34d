import type { Finding } from '../../../../core/inspection.js';
import { slipOf } from '../../../../support/text.js';
import type { Rule } from '../../../inspector.js';
import { toolsInList } from '../../config/declared.js';
import type { Definition } from '../../config/definitions.js';
import { sampleCalls } from '../../config/sample-calls.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { unknownToolTest, vocabularyRows } from '../../inspect/vocabulary.js';

const key = 'allowed-tools';

/** A misspelt tool under a skill's or a command's `allowed-tools`. */
export const allowedTools: Rule<ClaudeSurvey> = {
  codes: ['rule-ineffective'],
  experiments: vocabularyRows,
  check(survey, trials) {
    const isUnknownTool = unknownToolTest(survey, trials);
    const findings = survey.definitions.flatMap((definition) =>
      slipsIn(definition)
        .filter(({ written }) => /^[A-Z]/.test(written) && isUnknownTool?.(written))
        .map(
          ({ written, meant }): Finding => ({
            code: 'rule-ineffective',
            file: definition.file,
            line: definition.lineOf(key),
            subject: written,
            message: `The ${definition.kind} ${definition.names[0]} names ${written} under ${key}, which allows nothing.`,
            evidence: `Asked, Claude Code knows no tool ${written}.`,
            // The right name would allow more, so there is no edit.
            fix: `Did you mean ${meant}?`,
            cause: written,
          }),
        ),
    );
    return { findings };
  },
};

/** Skills are shared between harnesses, so only a name that is one slip from a tool of this one is in doubt. */
function slipsIn({ kind, values }: Definition): { written: string; meant: string }[] {
  const names = kind === 'agent' ? [] : toolsInList(values[key]);
  return names.flatMap((written) => {
    const meant = slipOf(written, Object.keys(sampleCalls()));
    return meant === undefined || names.includes(meant) ? [] : { written, meant };
  });
}
