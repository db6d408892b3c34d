import type * as z from 'zod';
import type { Step, Turn } from '../core/row.js';
import type { Harness } from '../harness/harness.js';
import { convert, fields, filled, jsonMap, key, listOf, refuse, text, texts } from './values.js';

const stepKeys = fields({
  tool: filled.optional().describe('Call this tool.'),
  input: key(jsonMap, "The tool call's input."),
  skill: texts.optional().describe('Call these skills.'),
  say: text.optional().describe('Answer with this text.'),
});

export function scriptSchema(harness: Harness): z.ZodType<Turn[]> {
  const step = convert(stepKeys, (given) => toSteps(given, harness)).meta({ id: 'step' });
  return convert(listOf(listOf(step)), (turns) => turns.map(toTurn)).meta({ id: 'script' });
}

function toTurn(steps: Step[][], index: number): Turn {
  const turn = steps.flat();
  return turn.length > 0 ? turn : refuse('a turn needs at least one step.', [index]);
}

function toSteps({ input, ...kinds }: z.output<typeof stepKeys>, harness: Harness): Step[] {
  const { tool, skill, say = '' } = kinds;
  if (Object.keys(kinds).length !== 1 || (input !== undefined && !tool))
    refuse('a step is one of {tool, input}, {skill} and {say}. For several in one turn, write a list of steps.');
  if (tool) return [{ tool, input: input ?? {} }];
  if (!skill) return [{ say }];
  if (!harness.skillCall)
    refuse(`${harness.title} has no skill call. Its model reads a skill's file: script that with {tool, input}.`);
  return skill.map((name) => ({ skill: name }));
}
