import vm from 'node:vm';
import { codeOf, RunError } from './errors.js';

const limitMs = 2000;
let sandbox: vm.Context | undefined;

/** Runs a user's regex, and gives up on one that backtracks without end. Only `vm` can interrupt a match. */
export function withRegex<T>(source: string, flags: string, use: (regex: RegExp) => T): T {
  sandbox ??= vm.createContext();
  sandbox.work = () => use(new RegExp(source, flags));
  try {
    return vm.runInContext('work()', sandbox, { timeout: limitMs }) as T;
  } catch (error) {
    if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new RunError(
      `The regex /${source}/ was stopped at the limit of ${limitMs / 1000} s. Nested repeats such as (a+)+ are the usual cause.`,
    );
  } finally {
    sandbox.work = undefined;
  }
}
