import type { Row } from '../core/row.js';
import type {
  FailedTrial,
  FinishedTrials,
  Inspector,
  SessionPlan,
  SubjectSession,
  Survey,
  Trial,
  Trials,
} from '../harness/inspector.js';
import type { Subject } from '../harness/subject.js';
import { RunError } from '../support/errors.js';

interface TrialJob extends Pick<Trials, 'version' | 'consent'> {
  /** Whether the experiments of the inspector's witness run too. */
  isCompared?: boolean;
  /** A row that starts in the subject's copy. */
  copy(withPrograms: boolean): Row;
  /** Runs a row. Calls may overlap. It throws only if the machine is at fault, and then no check can be made. */
  run(row: Row): Promise<Trial | FailedTrial>;
}

/** A subject with its survey and all of its recordings. */
export interface RecordedSubject {
  inspector: Inspector;
  subject: Subject;
  survey: Survey;
  trials: FinishedTrials;
}

/** Runs the subject's sessions, and the experiments that the rules ask for as recordings come in. */
export async function runTrials(inspector: Inspector, survey: Survey, job: TrialJob) {
  const { version, consent } = job;
  const askers = [...inspector.rules, ...(job.isCompared && inspector.witness ? [inspector.witness] : [])];
  const ended = new Map<string, Trial | FailedTrial>();
  const started = new Set<string>();
  const running: Promise<unknown>[] = [];
  const failures: unknown[] = [];
  /** Why sessions ran without the subject's programs despite consent. */
  const fallbackReasons: string[] = [];
  const trials: Trials = {
    version,
    consent,
    sessions: [],
    inSubject(withPrograms) {
      if (withPrograms && !consent) throw new Error("A row asked for the subject's programs without consent.");
      return job.copy(withPrograms);
    },
    get: (id) => [ended.get(id)].find((outcome) => outcome !== undefined && 'evidence' in outcome),
    failureOf: (id) => [ended.get(id)].find((outcome) => outcome !== undefined && 'error' in outcome),
  };

  async function runSession({ id, row }: SessionPlan, withPrograms: boolean): Promise<SubjectSession> {
    const rowId = withPrograms ? id : `${id}, without programs`;
    const outcome = await job.run({ ...row(trials.inSubject(withPrograms), withPrograms), id: rowId });
    if ('evidence' in outcome) return { id, trial: outcome, ranPrograms: withPrograms };
    if (!withPrograms) throw new RunError(outcome.error);
    fallbackReasons.push(outcome.error);
    return runSession({ id, row }, false);
  }

  const track = <T>(work: Promise<T>, finish: (value: T) => void) =>
    running.push(work.then(finish).catch((error: unknown) => failures.push(error)));

  function askRules(): void {
    if (failures.length > 0) return;
    for (const row of askers.flatMap((asker) => asker.experiments?.(survey, trials) ?? [])) {
      if (started.has(row.id)) continue;
      started.add(row.id);
      track(job.run(row), (outcome) => {
        ended.set(row.id, outcome);
        askRules();
      });
    }
  }

  const plans = inspector.sessions(survey, consent);
  const sessions: SubjectSession[] = [];
  for (const [index, plan] of plans.entries())
    track(runSession(plan, consent), (session) => {
      sessions[index] = session;
      if (Object.keys(sessions).length < plans.length) return;
      trials.sessions = sessions;
      askRules();
    });
  track(Promise.resolve(), askRules);
  // The list grows while it is awaited. Every process has ended before anything is thrown.
  for (const work of running) await work;
  if (failures.length > 0) throw failures[0];
  return { trials: trials as FinishedTrials, fallbackReasons };
}
