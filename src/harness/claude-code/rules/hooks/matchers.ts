import { listOf } from '../../../../core/fact.js';
import type { Finding } from '../../../../core/inspection.js';
import type { Row } from '../../../../core/row.js';
import { type JsonObject, unique } from '../../../../support/json.js';
import { slipOf } from '../../../../support/text.js';
import type { FinishedTrials, Rule } from '../../../inspector.js';
import { fits, type Hook, isOnTools, matcherKeys, toolsInMatcher } from '../../config/declared.js';
import { sampleCalls, sampleFiles, sampleSkill } from '../../config/sample-calls.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { couldNotAsk, experiment } from '../../inspect/experiment.js';
import { serverToolRows, serverTools } from '../../inspect/sessions.js';
import { unknownToolTest, vocabularyRows } from '../../inspect/vocabulary.js';
import { sourcesOf } from '../../read/sources.js';
import { setIn } from './edits.js';
import { certainEvents, checkEventMatcher, needsStandIns } from './event-matchers.js';
import { everyHook, hooksInForce, readStandIns, standInRows } from './stand-ins.js';

/** A matcher that keeps its hook from what it names, or that has no effect. */
export const hookMatchers: Rule<ClaudeSurvey> = {
  codes: ['hook-matcher'],
  experiments: (survey, done) => [
    ...matcherRows(everyHook(survey)),
    ...standInRows(survey.hooks.some((hook) => isSelective(hook) && needsStandIns(hook))),
    ...vocabularyRows(survey, done),
    ...serverToolRows(survey, done),
  ],
  check(survey, trials) {
    const checked = checkMatchers(survey, trials);
    return checked ? { findings: checked.findings } : { notChecked: [couldNotAsk("Hooks' matchers", trials)] };
  },
};

const isSelective = ({ matcher }: Hook): boolean => matcher !== undefined && !/^(\.?\*|\.\+|)$/.test(matcher);
const eventToTry = (hook: Hook): string => (isOnTools(hook) ? 'PreToolUse' : hook.event);
const keyOf = (hook: Hook): string => JSON.stringify([eventToTry(hook), hook.matcher]);
/** An agent's Stop hook becomes one of SubagentStop, so only the matchers on tools are judged in front matter. */
const isInFrontMatter = ({ source }: Hook): boolean => source.file.endsWith('.md');
const triable = (hooks: Hook[]): Hook[] =>
  hooks.filter(
    (hook) => isSelective(hook) && (isOnTools(hook) || (certainEvents.includes(hook.event) && !isInFrontMatter(hook))),
  );

/** Tries each matcher on a stand-in that only prints its number. One more hook blocks every call, so that none runs. */
function matcherRows(hooks: Hook[]): Row[] {
  const keys = unique(triable(hooks).map(keyOf));
  if (keys.length === 0) return [];
  const group = (matcher: string, command: string) => ({ matcher, hooks: [{ type: 'command', command }] });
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

/** The hooks whose matcher keeps them from what it names. `undefined` if the stand-ins showed nothing. */
export function checkMatchers(
  survey: ClaudeSurvey,
  trials: FinishedTrials,
): { findings: Finding[]; neverRun: Hook[] } | undefined {
  const trial = trials.get('matchers');
  const keys = unique(triable(everyHook(survey)).map(keyOf));
  const [isUnknownTool, mcpTools] = [unknownToolTest(survey, trials), serverTools(survey, trials)];
  const responses = (trial ? sourcesOf(trial.evidence).events.all : []).filter(
    ({ subtype }) => subtype === 'hook_response',
  );
  const firedFor = (output: string) =>
    responses
      .filter(({ stdout }) => String(stdout).trim() === output)
      .map(({ hook_name }) => String(hook_name).replace(/^\w+:?/, ''));
  const called = firedFor('control');
  if (keys.length > 0 && called.length === 0) return undefined;
  const real = unique([...called, ...((trial && listOf(trial.observation.facts, 'tools.available')) ?? [])]);

  const firingsOf = (hook: Hook) => firedFor(String(keys.indexOf(keyOf(hook))));

  const check = (hook: Hook): Finding[] => {
    const { event, matcher = '', matcherAt } = hook;
    const fired = firingsOf(hook);
    const say = (message: string, evidence: string, fix: string, value?: string): Finding[] => [
      {
        code: 'hook-matcher',
        ...matcherAt,
        subject: `${event} ${matcher}`,
        message,
        evidence,
        fix,
        ...(value !== undefined && { edits: setIn(hook, matcherKeys(hook), value) }),
      },
    ];
    if (!isOnTools(hook)) return checkEventMatcher(hook, fired, survey, trials);

    const names = toolsInMatcher(matcher);
    const meant = names.flatMap(
      (name) => called.find((tool) => tool === name) ?? (real.includes(name) ? [] : (slipOf(name, called) ?? [])),
    );
    const missed = unique(meant).filter((tool) => !fired.includes(tool));
    if (missed.length > 0) {
      // A name that is no slip of a called tool's stays, since it may be that of a tool that wasn't called.
      const mended = unique([
        ...names.map((name) => (real.includes(name) ? name : (slipOf(name, called) ?? name))),
        ...fired,
      ]).join('|');
      const isList = /^[\w|, -]+$/.test(matcher) && !names.some((name) => /^(or|and)$/i.test(name));
      const fix = /\w\(/.test(matcher)
        ? `A matcher sees only the tool's name. Write ${missed.join('|')}, and put the rest in the hook's "if".`
        : `Write ${isList ? mended : unique([...meant, ...fired]).join('|')}.`;
      return say(
        `The ${event} hook never runs for ${missed.join(' or ')}.`,
        `${missed.join(' and ')} was called, and a stand-in with the matcher "${matcher}" did not run.`,
        fix,
        isList ? mended : undefined,
      );
    }
    if (fired.length > 0) return [];
    const offered = [...mcpTools]
      .filter(([prefix]) => names.some((name) => `${name}__`.startsWith(prefix)))
      .flatMap(([, tools]) => tools);
    if (offered.length > 0 && names.length === 1 && !offered.some((tool) => fits(matcher, tool)))
      return say(
        `The ${event} hook matches none of its server's tools.`,
        `The server offers ${offered.slice(0, 8).join(', ')}.`,
        'Name a tool in full, or end the matcher with __.* for all of them.',
      );
    const isExpression = /[=&]{2}|\smatches\s/.test(matcher);
    const isUnknown =
      isExpression ||
      (names.length > 0 && names.every((name) => isUnknownTool?.(name) || /^\*?\.\w+$|^\*\*?\//.test(name)));
    if (!isUnknown || real.some((tool) => fits(matcher, tool))) return [];
    return say(
      `The ${event} hook never runs.`,
      `${called.join(', ')} were called, and a stand-in with the matcher "${matcher}" ran for none. It names no tool that Claude Code knows.`,
      "A matcher is a tool's name, names joined by |, or a regex on the name.",
    );
  };
  const ignoring = readStandIns(trials)?.withoutMatcher ?? [];
  const checked = hooksInForce(survey, trials)
    .filter((hook) => isSelective(hook) && (isOnTools(hook) || !isInFrontMatter(hook)))
    .map((hook) => ({ hook, findings: check(hook) }));
  return {
    findings: checked.flatMap(({ findings }) => findings),
    neverRun: checked
      .filter(
        ({ hook, findings }) => findings.length > 0 && firingsOf(hook).length === 0 && !ignoring.includes(hook.event),
      )
      .map(({ hook }) => hook),
  };
}
