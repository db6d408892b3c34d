import type { Rule } from '../../inspector.js';
import { findInstructionFaults } from '../../shared/prose/instruction-faults.js';
import { sentFiles } from '../../shared/prose/items.js';
import { isMemoryKnown } from '../../shared/session/memory.js';
import { instructionNames, type PiSurvey } from '../config/survey.js';

/** An import that pi doesn't expand, and an instruction file that another hides. */
export const instructionsRule: Rule<PiSurvey> = {
  codes: ['import-broken', 'shadowed'],
  check(survey, { sessions: [{ trial }] }) {
    if (!isMemoryKnown(trial)) return {};
    const sent = sentFiles(survey, trial, 'memory');
    return { findings: findInstructionFaults({ title: 'pi', names: instructionNames, survey, sent, trial }) };
  },
};
