import vm from 'node:vm';
import { codeOf, RunError } from './errors.js';

const timeoutMs = 2000;
let context: vm.Context | undefined;

/** Runs a user's regex with a time limit, in case it backtracks endlessly. Only `vm` can interrupt a match. */
export function withRegex<T>(source: string, flags: string, use: (regex: RegExp) => T): T {
  context ??= vm.createContext();
  context.work = () => use(new RegExp(source, flags));
  try {
    return vm.runInContext('work()', context, { timeout: timeoutMs }) as T;
  } catch (error) {
    if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new RunError(
      `The regex /${source}/ was stopped at the limit of ${timeoutMs / 1000} s. Nested repeats such as (a+)+ are the usual cause.`,
    );
  } finally {
    context.work = undefined;
  }
}
