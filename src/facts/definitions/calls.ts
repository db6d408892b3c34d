import { bookkeeping, type FactGroup, given, onRequest, unsupported } from '../definition.js';
import type { CallOutcome, JudgedCall } from '../session.js';

const ofCalls = { perThread: true, followsModel: true } as const;

export const callFacts: FactGroup = {
  title: 'Calls',
  notes: `A call goes by its skill's name as called, or else by its tool's name.

A sweep calls every name that the row knows, every name that it knows without its \`settings\` and \`env\`, and the row's
own skills on disk. It uses sessions of its own, always scripted, and changes no other fact. It needs a harness with a
skill tool.`,
  definitions: [
    {
      ...given,
      ...ofCalls,
      name: 'calls.ok',
      type: 'list',
      doc: 'The calls that ran',
      derive: ({ thread }) => namesOf(thread.calls, 'ok'),
    },
    {
      ...given,
      ...ofCalls,
      name: 'calls.refused',
      type: 'list',
      doc: 'Refused at validation, or no such tool',
      derive: ({ thread }) => namesOf(thread.calls, 'refused'),
    },
    {
      ...given,
      ...ofCalls,
      name: 'calls.denied',
      type: 'list',
      doc: 'Stopped by a permission or hook. Unsupported where the harness reports that as any other error',
      derive: ({ thread, reading }) => (reading.tellsDenials ? namesOf(thread.calls, 'denied') : unsupported),
    },
    {
      ...given,
      ...ofCalls,
      name: 'calls.failed',
      type: 'list',
      doc: 'Ran and gave an error',
      derive: ({ thread }) => namesOf(thread.calls, 'failed'),
    },
    {
      ...bookkeeping,
      ...ofCalls,
      name: 'calls.codes',
      type: 'list',
      doc: 'The validation codes of the refusals. `null` if a refused skill call logged none',
      derive({ thread: { calls }, reading }) {
        if (!reading.hasCodes) return unsupported;
        return calls.some(({ code }) => code === null) ? null : calls.flatMap(({ code }) => code ?? []);
      },
    },
    {
      ...bookkeeping,
      ...ofCalls,
      name: 'calls.code.<name>',
      type: 'number',
      doc: 'The code of the last call by that name',
      deriveMembers({ thread, reading }) {
        if (!reading.hasCodes) return unsupported;
        const coded = lastOfEach(thread.calls).filter(({ code }) => typeof code === 'number');
        return Object.fromEntries(coded.map(({ name, code = null }) => [name, code]));
      },
    },
    {
      ...onRequest,
      ...ofCalls,
      name: 'calls.result.<name>',
      type: 'text',
      doc: 'The result of the last call by that name',
      deriveMembers: ({ thread }) =>
        Object.fromEntries(lastOfEach(thread.calls).map(({ name, result }) => [name, result])),
    },
    {
      ...given,
      name: 'skills.callable',
      type: 'list',
      doc: 'With `sweep`: names that ran, with or without an error of their own',
      derive: ({ swept }) => (swept ? [...namesOf(swept, 'ok'), ...namesOf(swept, 'failed')] : null),
    },
    {
      ...given,
      name: 'skills.denied',
      type: 'list',
      doc: 'With `sweep`: names that passed validation and were stopped by a permission or hook',
      derive: ({ swept }) => (swept ? namesOf(swept, 'denied') : null),
    },
  ],
};

const namesOf = (calls: JudgedCall[], outcome: CallOutcome): string[] =>
  calls.filter((call) => call.outcome === outcome).map(({ name }) => name);

const lastOfEach = (calls: JudgedCall[]): JudgedCall[] => [...new Map(calls.map((call) => [call.name, call])).values()];
