import { callsIn, callsOfThread, scriptsOf } from '../../core/script.js';
import { lastOfEach } from '../../support/json.js';
import { bookkeeping, type FactGroup, given, prose, unsupported } from '../definition.js';
import { isStopped, type JudgedCall, stepOutcomes } from '../session.js';

const ofCalls = { perThread: true, followsModel: true, revision: 2 } as const;
const byOutcome = { ...given, ...ofCalls, type: 'list' as const, explainedBy: ['step.<id>'] };

export const callFacts: FactGroup = {
  title: 'Calls',
  notes: `A call goes by its skill's name as called, or else by its tool's name. Its [outcome](matrix.md#outcomes) alone decides
which of the lists holds it.

A sweep calls every name that the row knows, every name that it knows without its \`settings\` and \`env\`, and the row's
own skills on disk. It uses sessions of its own, always scripted, and changes no other fact. It needs a harness with a
skill tool.`,
  definitions: [
    {
      ...given,
      ...ofCalls,
      name: 'step.<id>',
      type: 'text',
      doc: 'The [outcome](matrix.md#outcomes) of one scripted call, by its `id` or else its place among the calls, from 1. `null` if it got no result',
      values: stepOutcomes,
      members: (row, child) =>
        Object.fromEntries(callsOfThread(row, child).map(({ name, place, step }) => [name, step.id && place])),
      derive({ evidence, thread }, id, child) {
        const wanted = callsOfThread(evidence.row, child).find(({ name }) => name === id);
        return thread.calls.findLast(({ place }) => place === wanted?.place)?.outcome ?? null;
      },
    },
    {
      ...given,
      name: 'earlier.<call>',
      type: 'text',
      doc: 'The outcome of a scripted call in an [earlier session](matrix.md#continued-sessions), as `earlier.1.step.2` or `earlier.1.child.SUB.step.1`',
      followsModel: true,
      values: stepOutcomes,
      members: ({ earlier = [] }) =>
        Object.fromEntries(
          earlier
            .flatMap((entry, index) => Object.entries(scriptsOf(entry, `${index + 1}.`)))
            .flatMap(([prefix, script]) =>
              callsIn(script).map(({ name, place, step }) => [`${prefix}step.${name}`, step.id && place]),
            ),
        ),
      derive: ({ earlierOutcomes }, call) => earlierOutcomes[call] ?? null,
    },
    {
      ...byOutcome,
      name: 'calls.ok',
      doc: 'The calls that ran',
      derive: ({ thread }) => namesOf(thread.calls, 'ok'),
    },
    {
      ...byOutcome,
      name: 'calls.refused',
      doc: 'Refused at validation, or no such tool',
      derive: ({ thread }) => namesOf(thread.calls, 'refused'),
    },
    {
      ...byOutcome,
      name: 'calls.denied',
      doc: 'Stopped by a rule or hook, or not approved or judged. Unsupported where the harness reports that as any other error',
      derive: ({ thread, reading }) => (reading.tellsDenials ? namesOf(thread.calls, 'denied') : unsupported),
    },
    {
      ...byOutcome,
      name: 'calls.failed',
      doc: 'Ran and gave an error',
      derive: ({ thread }) => namesOf(thread.calls, 'failed'),
    },
    {
      ...bookkeeping,
      ...ofCalls,
      name: 'calls.codes',
      explainedBy: ['step.<id>'],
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
      explainedBy: ['calls.codes'],
      isConfigured: true,
      type: 'number',
      doc: 'The code of the last call by that name',
      deriveMembers({ thread, reading }) {
        if (!reading.hasCodes) return unsupported;
        const coded = lastByName(thread.calls).filter(({ code }) => typeof code === 'number');
        return Object.fromEntries(coded.map(({ name, code = null }) => [name, code]));
      },
    },
    {
      ...prose,
      ...ofCalls,
      name: 'calls.result.<name>',
      isConfigured: true,
      type: 'text',
      doc: 'The result of the last call by that name',
      deriveMembers: ({ thread }) =>
        Object.fromEntries(lastByName(thread.calls).map(({ name, result }) => [name, result])),
    },
    {
      ...given,
      revision: 2,
      name: 'skills.callable',
      type: 'list',
      doc: 'With `sweep`: names that ran, with or without an error of their own',
      derive: ({ swept }) => (swept ? [...namesOf(swept, 'ok'), ...namesOf(swept, 'failed')] : null),
    },
    {
      ...given,
      revision: 2,
      name: 'skills.denied',
      type: 'list',
      doc: 'With `sweep`: names that passed validation and were stopped by a permission or hook',
      derive: ({ swept }) => (swept ? namesOf(swept, 'denied') : null),
    },
  ],
};

/** `denied` stands for every way of being stopped. */
const namesOf = (calls: JudgedCall[], kind: 'ok' | 'refused' | 'failed' | 'denied'): string[] =>
  calls.filter(({ outcome }) => (isStopped(outcome) ? 'denied' : outcome) === kind).map(({ name }) => name);

const lastByName = (calls: JudgedCall[]): JudgedCall[] => lastOfEach(calls, ({ name }) => name);
