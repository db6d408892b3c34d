import type { Finding } from '../../../../core/inspection.js';
import type { Row } from '../../../../core/row.js';
import { type JsonObject, unique } from '../../../../support/json.js';
import type { FinishedTrials } from '../../../inspector.js';
import { isSelectiveMatcher } from '../../../shared/hooks/matchers.js';
import { type Hook, isOnTools, matcherKeys, placeIn } from '../../config/declared.js';
import { sampleCalls, sampleFiles, sampleSkill } from '../../config/sample-calls.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { commandHook, couldNotAsk, experiment } from '../../inspect/experiment.js';
import { everyHook, hooksInForce } from '../../inspect/in-force.js';
import { knownNameRows, makeUnknownToolTest } from '../../inspect/known-names.js';
import { hookResponsesIn, listIn } from '../../inspect/observed.js';
import { serverToolRows, serverTools } from '../../inspect/sessions.js';
import type { ClaudeRule } from '../rule.js';
import { certainEvents, checkEventMatcher, needsStandIns } from './event-matchers.js';
import { readStandIns, standInRow } from './stand-ins.js';
import { checkToolMatcher, type KnownTools } from './tool-matchers.js';

/** A matcher that keeps its hook from what it names, or that has no effect. */
export const hookMatchers: ClaudeRule = {
  codes: ['hook-matcher'],
  experiments: (survey, done) => [
    ...matcherRows(triedKeys(survey)),
    ...(survey.hooks.some((hook) => isSelectiveMatcher(hook.matcher) && needsStandIns(hook)) ? [standInRow()] : []),
    ...knownNameRows(survey, done),
    ...serverToolRows(survey, done),
  ],
  check(survey, trials) {
    const faults = findMatcherFaults(survey, trials);
    if (!faults) return { notChecked: [couldNotAsk("Hooks' matchers", trials)] };
    return { findings: faults.map(({ finding }) => finding) };
  },
};

const eventToTry = (hook: Hook): string => (isOnTools(hook) ? 'PreToolUse' : hook.event);
const matcherKey = (hook: Hook): string => JSON.stringify([eventToTry(hook), hook.matcher]);
/** An agent's Stop hook becomes a SubagentStop hook, so in front matter only the matchers on tools are judged. */
const isJudged = (hook: Hook): boolean =>
  isSelectiveMatcher(hook.matcher) && (isOnTools(hook) || !hook.source.file.endsWith('.md'));
const triedKeys = (survey: ClaudeSurvey): string[] =>
  unique(
    everyHook(survey)
      .filter((hook) => isJudged(hook) && (isOnTools(hook) || certainEvents.includes(hook.event)))
      .map(matcherKey),
  );

/** Tries each matcher on a stand-in that only prints its number. One more hook blocks every call, so that none runs. */
function matcherRows(keys: string[]): Row[] {
  if (keys.length === 0) return [];
  const group = (matcher: string, command: string) => ({ matcher, hooks: [commandHook(command)] });
  const events: Record<string, JsonObject[]> = { PreToolUse: [group('*', 'echo control; exit 2')] };
  for (const [index, key] of keys.entries()) {
    const [event, matcher] = JSON.parse(key) as [string, string];
    events[event] = [...(events[event] ?? []), group(matcher, `echo ${index}`)];
  }
  const files = { ...sampleFiles(), ...sampleSkill };
  const flags = { allowedTools: 'Glob,Grep' };
  return [
    experiment('matchers', { settings: { hooks: events }, files, flags, script: [Object.values(sampleCalls())] }),
  ];
}

/** The hooks whose matcher matches nothing. */
export function neverMatchedHooks(survey: ClaudeSurvey, trials: FinishedTrials): Hook[] {
  const withoutMatcher = readStandIns(trials)?.withoutMatcher ?? [];
  return (findMatcherFaults(survey, trials) ?? [])
    .filter(({ hook, hasFired }) => !hasFired && !withoutMatcher.includes(hook.event))
    .map(({ hook }) => hook);
}

/** Finds each hook whose matcher is at fault. `undefined` if the stand-ins showed nothing. */
function findMatcherFaults(survey: ClaudeSurvey, trials: FinishedTrials) {
  const trial = trials.get('matchers');
  const keys = triedKeys(survey);
  const responses = hookResponsesIn(trial);
  const firedFor = (mark: string) => responses.filter(({ output }) => output === mark).map(({ matched }) => matched);
  const called = firedFor('control');
  if (keys.length > 0 && called.length === 0) return undefined;
  const tools: KnownTools = {
    called,
    real: unique([...called, ...((trial && listIn(trial, 'tools.available')) ?? [])]),
    ofServers: serverTools(survey, trials),
    isUnknown: makeUnknownToolTest(survey, trials),
  };
  return hooksInForce(survey, trials)
    .filter(isJudged)
    .flatMap((hook) => {
      const fired = firedFor(String(keys.indexOf(matcherKey(hook))));
      const hasFired = fired.length > 0;
      const fault = isOnTools(hook)
        ? checkToolMatcher(hook, fired, tools)
        : checkEventMatcher(hook, hasFired, survey, trials);
      if (!fault) return [];
      const finding: Finding = {
        code: 'hook-matcher',
        ...placeIn(hook.source, matcherKeys(hook)),
        subject: `${hook.event} ${hook.matcher}`,
        ...fault,
      };
      return { hook, hasFired, finding };
    });
}
