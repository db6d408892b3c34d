// Whether each thing that a folder configures works on a harness.

export const reachKinds = ['instructions', 'skill', 'hook', 'server', 'deny'] as const;

export type ReachState = 'works' | 'on demand' | 'twin' | 'fails' | 'not used' | 'not checked' | 'not run';

/** One skill, instruction file, hook, server or deny rule, and what one harness was seen to do with it. */
export interface Reach {
  kind: (typeof reachKinds)[number];
  name: string;
  file: string;
  state: ReachState;
  reason?: string;
}

/** A harness that was named among others, and gave no answer. */
export interface UnrunHarness {
  harness: string;
  title: string;
  /** `null` unless exactly one version was to run. */
  version: string | null;
  error: string;
}
