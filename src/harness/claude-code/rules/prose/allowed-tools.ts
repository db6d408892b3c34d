import type { Finding } from '../../../../core/inspection.js';
import { slipOf } from '../../../../support/text.js';
import { toolsInList } from '../../config/declared.js';
import type { Definition } from '../../config/definitions.js';
import { sampleCalls } from '../../config/sample-calls.js';
import { skillsIn } from '../../inspect/definitions.js';
import { knownNameRows, makeUnknownToolTest } from '../../inspect/known-names.js';
import type { ClaudeRule } from '../rule.js';
import { findingOn } from './front-matter.js';

const key = 'allowed-tools';

/** A misspelt tool under a skill's or a command's `allowed-tools`. */
export const allowedTools: ClaudeRule = {
  codes: ['rule-ineffective'],
  experiments: knownNameRows,
  check(survey, trials) {
    const isUnknownTool = makeUnknownToolTest(survey, trials);
    return { findings: skillsIn(survey.definitions).flatMap((skill) => findMisspeltTools(skill, isUnknownTool)) };
  },
};

function findMisspeltTools(skill: Definition, isUnknownTool?: (name: string) => boolean): Finding[] {
  const names = toolsInList(skill.values[key]);
  return names.flatMap((written) => {
    // Skills are shared between harnesses, so only a name that is one slip from a tool of this one is in doubt.
    const meant = slipOf(written, Object.keys(sampleCalls()));
    if (!meant || names.includes(meant) || !/^[A-Z]/.test(written) || !isUnknownTool?.(written)) return [];
    return {
      ...findingOn(skill, 'rule-ineffective', key, written),
      message: `The ${skill.kind} ${skill.names[0]} names ${written} under ${key}, which allows nothing.`,
      evidence: `Asked, Claude Code knows no tool ${written}.`,
      // The right name would allow more, so there is no edit.
      fix: `Did you mean ${meant}?`,
      cause: written,
    };
  });
}
