import type { Ended } from '../core/recording.js';
import { signalGroup } from './orphans.js';

const killDelayMs = 500;

export interface Limits {
  seconds: number;
  signal?: AbortSignal;
  /** Polled while the process runs. Return a reason to stop it. */
  watch?: () => string | undefined;
}

interface Supervisor {
  stop(reason: string | undefined): void;
  isStopped(): boolean;
  /** Call this once the process has exited. It returns why the process had no ordinary end, if it had none. */
  finish(killedBy?: string | null): Pick<Ended, 'cutShort' | 'timedOut'>;
}

/** Stops a process group at its timeout, on an interruption, or for a reason that `watch` gives. */
export function supervise(pid: number, { seconds, signal, watch }: Limits): Supervisor {
  let cutShort: string | undefined;
  const timers: NodeJS.Timeout[] = [];
  const stop = (reason: string | undefined) => {
    if (reason === undefined || cutShort !== undefined) return;
    cutShort = reason;
    signalGroup(pid, 'SIGTERM');
    timers.push(setTimeout(() => signalGroup(pid, 'SIGKILL'), killDelayMs));
  };
  const interrupt = () => stop('was interrupted');
  signal?.addEventListener('abort', interrupt);
  const timeout = `timed out after ${seconds} s`;
  timers.push(setTimeout(() => stop(timeout), seconds * 1000));
  if (watch) timers.push(setInterval(() => stop(watch()), 100));
  return {
    stop,
    isStopped: () => cutShort !== undefined,
    finish(killedBy) {
      signal?.removeEventListener('abort', interrupt);
      for (const timer of timers) clearTimeout(timer);
      return {
        cutShort: cutShort ?? (killedBy ? `was killed by ${killedBy}` : undefined),
        ...(cutShort === timeout && { timedOut: true }),
      };
    },
  };
}
