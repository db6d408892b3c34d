import { execFileSync } from 'node:child_process';
import { definitionsRule } from '#src/harness/copilot/rules/definitions.js';
import { gapsRule } from '#src/harness/copilot/rules/gaps.js';
import { instructionsRule } from '#src/harness/copilot/rules/instructions.js';
import { misplacedRule } from '#src/harness/copilot/rules/misplaced.js';
import { inspectSaved } from './inspections.js';
import { namedSkill } from './real-inspections.js';

const rules = [definitionsRule, instructionsRule, misplacedRule, gapsRule];
const prepare = (folder) => execFileSync('git', ['init', '-q', folder]);

/** Applies the rules on skills, agents and instructions to a saved recording. */
export const inspectProse = (t, name, files, more) =>
  inspectSaved(t, `prose-${name}`, { on: 'copilot', rules, files, prepare, ...more });

export const skill = (name, ...rest) => ({ [`.github/skills/${name}/SKILL.md`]: namedSkill(name, ...rest) });
export const scoped = (matter, text) => `---\n${matter}\n---\n${text}\n`;
