import * as z from 'zod';
import { type Call, callsIn, type Step, type Turn } from '../../core/script.js';
import { outcomeMatcher } from './expect.js';
import { convert, fields, filled, jsonMap, key, listOf, plain, refuse, text, texts } from './values.js';

const stepKeys = fields({
  tool: filled.optional().describe('Call this tool.'),
  input: key(jsonMap, "The tool call's input."),
  skill: texts.optional().describe('Call these skills. Where there is no skill tool, read their files.'),
  bash: filled.optional().describe("Run this command with the harness's shell tool."),
  read: filled.optional().describe('Read this file, relative to the working folder.'),
  write: filled.optional().describe('Write this file, relative to the working folder.'),
  text: text.optional().describe('What write puts in the file.'),
  agent: filled.optional().describe('Start a subagent with this brief, and wait for it. See children.'),
  type: filled.optional().describe("The subagent's type. Default: the harness's general one."),
  meanwhile: filled
    .optional()
    .describe("Run this shell command in the workspace before the turn's reply, as setup does."),
  say: text.optional().describe('Answer with this text.'),
  error: plain(z.int().min(400).max(599)).optional().describe('Answer the request with this HTTP status.'),
  tokens: plain(z.int().min(0)).optional().describe("The input tokens that this turn's reply reports."),
  id: convert(text, readStepId).optional().describe('Names the call, for the fact step.<id>.'),
  expect: outcomeMatcher.optional().describe("The call's outcome: short for step.<id> under the row's expect."),
});

type GivenStep = z.output<typeof stepKeys>;

const step = convert(stepKeys, toSteps).meta({ id: 'step' });

export const script: z.ZodType<Turn[]> = convert(listOf(listOf(step)), (turns) => checkIds(turns.map(toTurn))).meta({
  id: 'script',
});

function readStepId(id: string): string {
  return /^[\w-]+$/.test(id) ? id : refuse('an id holds only letters, digits, "_" and "-".');
}

function checkIds(turns: Turn[]): Turn[] {
  const names = callsIn(turns).map(({ name }) => name);
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  return twice === undefined ? turns : refuse(`two calls would both be step.${twice}. Give one another id.`);
}

function toTurn(steps: Step[][], index: number): Turn {
  const turn = steps.flat();
  if (turn.length === 0) refuse('a turn needs at least one step.', [index]);
  if (turn.filter((item) => !('meanwhile' in item)).length > 1 && turn.some((item) => 'error' in item))
    refuse('{error} is the whole answer to a request, so its turn has no other step.', [index]);
  return turn;
}

function toSteps(given: GivenStep): Step[] {
  const { input, text: content, type, id, expect, tokens, ...kinds } = given;
  const { length } = Object.keys(kinds);
  const { tool, write, agent, say, meanwhile, error } = kinds;
  if (length > 1 || (length === 0 && tokens === undefined) || (input !== undefined && !tool)) {
    refuse(
      'a step is one of {tool, input}, {skill}, {bash}, {read}, {write, text}, {agent}, {say}, {meanwhile}, {error} and {tokens}. For several in one turn, write a list of steps.',
    );
  }
  if ((write === undefined) !== (content === undefined))
    refuse('write and text go together: {write: PATH, text: TEXT}.');
  if (type !== undefined && !agent) refuse('type goes with agent: {agent: MARKER, type: NAME}.');
  const calls = toCalls(given);
  if ((id ?? expect) !== undefined && calls.length === 0) refuse('only a call takes id and expect.');
  if (id !== undefined && calls.length > 1) refuse('an id names one call, and this step makes several.');
  return [
    ...calls.map((call) => ({ ...call, ...(id !== undefined && { id }), ...(expect !== undefined && { expect }) })),
    ...(say === undefined ? [] : [{ say }]),
    ...(meanwhile === undefined ? [] : [{ meanwhile }]),
    ...(error === undefined ? [] : [{ error }]),
    ...(tokens === undefined ? [] : [{ tokens }]),
  ];
}

function toCalls({ agent, type, tool, input, bash, read, write, text: content = '', skill = [] }: GivenStep): Call[] {
  if (agent) return [{ agent, ...(type && { type }) }];
  if (tool) return [{ tool, input: input ?? {} }];
  if (bash) return [{ bash }];
  if (read) return [{ read }];
  return write ? [{ write, text: content }] : skill.map((name) => ({ skill: name }));
}
