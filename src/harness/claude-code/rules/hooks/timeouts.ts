import type { Hook } from '../../config/declared.js';
import { placeOfKey, setIn } from './edits.js';
import { standInRule } from './stand-in-rule.js';

/** A round number that nobody would wait for in seconds. Whole hours up to a day, such as 18000, may be meant. */
const isInMilliseconds = ({ entry: { timeout } }: Hook): boolean =>
  typeof timeout === 'number' &&
  (timeout % 1000 === 0 ? timeout >= 1000 : timeout % 500 === 0 && timeout >= 2500 && timeout !== 4500) &&
  !(timeout % 3600 === 0 && timeout <= 86_400);

export const hookTimeouts = standInRule({
  code: 'hook-timeout',
  question: "The unit of a hook's timeout",
  isSuspect: isInMilliseconds,
  check(hook, _code, { printed }) {
    if (!printed('seconds')) return [];
    const timeout = Number(hook.entry.timeout);
    const seconds = Math.ceil(timeout / 1000);
    const wait = timeout < 7200 ? `${Math.round(timeout / 60)} minutes` : `${Math.round(timeout / 3600)} hours`;
    return [
      {
        code: 'hook-timeout',
        ...placeOfKey(hook, 'timeout'),
        subject: `${hook.event} ${hook.matcher ?? ''} ${hook.action}`.replace('  ', ' '),
        cause: 'milliseconds',
        message: `The ${hook.event} hook's timeout of ${timeout} is read as seconds, which is ${wait}.`,
        evidence: 'A stand-in with a timeout of 60 was still running after 200 ms, and ended by itself.',
        fix: `Write ${seconds}.`,
        edits: setIn(hook, [...hook.keys, 'timeout'], seconds),
      },
    ];
  },
});
