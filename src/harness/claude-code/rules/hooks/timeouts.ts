import { placeOfKey, setIn } from './edits.js';
import { standInRule } from './stand-in-rule.js';

/** A timeout that was written in milliseconds, and is read as seconds. */
export const hookTimeouts = standInRule({
  code: 'hook-timeout',
  question: "The unit of a hook's timeout",
  suspect: ({ entry: { timeout } }) => typeof timeout === 'number' && looksLikeMilliseconds(timeout) && timeout,
  check(hook, timeout, { printed }) {
    if (!printed('seconds')) return undefined;
    const seconds = Math.ceil(timeout / 1000);
    const wait = timeout < 7200 ? `${Math.round(timeout / 60)} minutes` : `${Math.round(timeout / 3600)} hours`;
    return {
      ...placeOfKey(hook, 'timeout'),
      subject: `${hook.event} ${hook.matcher ?? ''} ${hook.action}`.replace('  ', ' '),
      cause: 'milliseconds',
      message: `The ${hook.event} hook's timeout of ${timeout} is read as seconds, which is ${wait}.`,
      evidence: 'A stand-in with a timeout of 60 was still running after 200 ms, and ended by itself.',
      fix: `Write ${seconds}.`,
      edits: setIn(hook, [...hook.keys, 'timeout'], seconds),
    };
  },
});

/** Nobody would wait for such a round number of seconds. Whole hours up to a day, such as 18000, may be meant. */
function looksLikeMilliseconds(timeout: number): boolean {
  if (timeout % 3600 === 0 && timeout <= 86_400) return false;
  return timeout % 1000 === 0 ? timeout >= 1000 : timeout % 500 === 0 && timeout >= 2500 && timeout !== 4500;
}
