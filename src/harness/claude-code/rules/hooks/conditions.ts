import type { Finding } from '../../../../core/inspection.js';
import type { Row } from '../../../../core/row.js';
import { mapAt, mapsIn, unique } from '../../../../support/json.js';
import type { FinishedTrials } from '../../../inspector.js';
import { valueAt } from '../../../shared/config/saved-json.js';
import { fits, type Hook, isOnTools } from '../../config/declared.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { commandHook, couldNotAsk, experiment } from '../../inspect/experiment.js';
import { everyHook, hooksInForce } from '../../inspect/in-force.js';
import { eventsOf, hookResponsesIn } from '../../inspect/observed.js';
import type { ClaudeRule } from '../rule.js';
import { placeOfKey, setIn } from './edits.js';
import { neverMatchedHooks } from './matchers.js';
import { conditionOf, type HookCondition } from './named-calls.js';
import { standInRule } from './stand-in-rule.js';

/** An `if` on an event that has no tool call to match. */
export const hookConditionsWithoutTool = standInRule({
  code: 'hook-condition',
  question: "A hook's if on an event with no tool",
  suspect: (hook) => !isOnTools(hook) && typeof hook.entry.if === 'string' && hook.entry.if,
  check(hook, _condition, { printed }) {
    const event = printed('settings', hook.event) ? hook.event : 'Stop';
    if (!printed('settings', event) || printed('if', event)) return undefined;
    return {
      ...placeOfCondition(hook),
      message: `The ${hook.event} hook never runs: it has an "if", and the event has no tool.`,
      evidence: `On ${event}, a stand-in with an "if" did not run, and one without did.`,
      fix: 'Remove the "if" and have the command decide, or move the hook to PreToolUse or PostToolUse.',
    };
  },
});

/** An `if` beside the matcher instead of in the hook. In a settings file, the rule on unknown keys finds that. */
export const hookConditionsOutside = standInRule({
  code: 'hook-condition',
  question: 'An if beside a matcher',
  suspect(hook, _code, { settings }) {
    const group = mapAt(valueAt(hook.source.value, hook.keys.slice(0, -2)));
    const isInSettings = settings.some(({ file }) => file === hook.source.file);
    return !isInSettings && isOnTools(hook) && hook.entry.if === undefined && typeof group.if === 'string' && group;
  },
  check({ source, keys, event }, group, { printed }) {
    if (!printed('outer-if')) return undefined;
    const { file } = source;
    const path = [...keys.slice(0, -2), 'if'];
    const canMove = !source.isPart && mapsIn(group.hooks).length === 1;
    return {
      severity: 'warning',
      line: source.lineOf(path),
      subject: `${event} ${group.if} beside the matcher`,
      message: `The "if" has no effect beside the matcher: the ${event} hook runs for every call that the matcher takes.`,
      evidence: 'A stand-in with an "if" in that place ran for a call that it didn\'t name.',
      fix: 'Move the "if" into each entry of "hooks", beside its "command".',
      edits: canMove ? [{ file, kind: 'move-key', path, to: [...keys, 'if'] }] : undefined,
    };
  },
});

/** An `if` that misses the calls that it names. */
export const hookConditions: ClaudeRule = {
  codes: ['hook-condition'],
  experiments: (survey) => conditionRows(conditionsIn(survey)),
  check(survey, trials) {
    const conditions = conditionsIn(survey);
    if (conditions.length === 0) return {};
    const firedFor = readFirings(conditions, trials);
    if (firedFor('control').length === 0) return { notChecked: [couldNotAsk('The "if" of hooks', trials)] };
    const neverRun = neverMatchedHooks(survey, trials);
    const findings = hooksInForce(survey, trials)
      .filter((hook) => isOnTools(hook) && !neverRun.includes(hook))
      .flatMap((hook) => {
        const index = conditions.findIndex(({ written }) => written === hook.entry.if);
        const condition = conditions[index];
        return condition ? checkCondition(hook, condition, firedFor('control'), firedFor(String(index))) : [];
      });
    return { findings };
  },
};

const placeOfCondition = (hook: Hook) => ({
  ...placeOfKey(hook, 'if'),
  subject: `${hook.event} ${hook.entry.if}: ${hook.action}`,
});

function conditionsIn(survey: ClaudeSurvey): HookCondition[] {
  const written = everyHook(survey).flatMap((hook) =>
    isOnTools(hook) && typeof hook.entry.if === 'string' ? hook.entry.if : [],
  );
  return unique(written).flatMap((text) => conditionOf(text) ?? []);
}

/** Key -> call, in the order in which they are made. */
const callsOf = (conditions: HookCondition[]) =>
  new Map(conditions.flatMap(({ calls }) => calls).map(({ key, call }) => [key, call]));

/** Each stand-in prints its number and the call's id. One more hook blocks every call, so that none runs. */
function conditionRows(conditions: HookCondition[]): Row[] {
  if (conditions.length === 0) return [];
  const prints = (mark: string | number) => `sed -n 's/.*"tool_use_id":"\\([^"]*\\)".*/${mark} \\1/p'`;
  const hooks = [
    commandHook(`${prints('control')}; exit 2`),
    ...conditions.map(({ tried }, index) => ({ type: 'command', if: tried, command: prints(index) })),
  ];
  const script = [[...callsOf(conditions).values()]];
  return [experiment('hook conditions', { settings: { hooks: { PreToolUse: [{ hooks }] } }, script })];
}

/** Makes a function that gives the keys of the calls for which the stand-in with a mark ran. */
function readFirings(conditions: HookCondition[], trials: FinishedTrials): (mark: string) => string[] {
  const trial = trials.get('hook conditions');
  const ids = (trial ? eventsOf(trial).all : [])
    .flatMap(({ message }) => mapsIn(mapAt(message).content))
    .flatMap(({ type, id }) => (type === 'tool_use' ? String(id) : []));
  const outputs = hookResponsesIn(trial).map(({ output }) => output);
  const keys = [...callsOf(conditions).keys()];
  return (mark) => keys.filter((_, index) => ids.length === keys.length && outputs.includes(`${mark} ${ids[index]}`));
}

function checkCondition(hook: Hook, condition: HookCondition, called: string[], fired: string[]): Finding | [] {
  const { written, calls, mended } = condition;
  const { event, matcher = '' } = hook;
  const common = { code: 'hook-condition', ...placeOfCondition(hook) } as const;
  const made = calls.filter(({ key }) => called.includes(key));
  const tools = unique(made.map(({ tool }) => tool));
  if (tools.length > 0 && /^[\w|]+$/.test(matcher) && !tools.some((tool) => fits(matcher, tool))) {
    // A rule for one tool may cover others, as Edit's covers Write. No rule covers both a command and a file.
    if (tools.includes('Bash') === /Bash|PowerShell|Monitor/.test(matcher)) return [];
    return {
      ...common,
      message: `The ${event} hook never runs: its matcher takes only ${matcher}, and its "if" only ${tools.join(' and ')}.`,
      evidence: `A stand-in with this "if" ran for no call of another tool.`,
      fix: 'Name the same tool in both.',
    };
  }
  const missed = made.filter(({ key, isPipeline }) => !isPipeline && !fired.includes(key));
  if (missed.length === 0 || made.some(({ key, isPipeline }) => isPipeline && fired.includes(key))) return [];
  const names = unique(missed.map(({ shown }) => `"${shown}"`)).join(' or ');
  return {
    ...common,
    message: `The ${event} hook doesn't run for ${names}, which its "if" names.`,
    evidence: `A stand-in with an "if" of the form of ${written} did not run for a harmless call of that form.`,
    fix: mended
      ? `Write ${mended}.`
      : 'An "if" is one permission rule, such as Bash(git push *). Give each command or path a hook of its own.',
    edits: mended ? setIn(hook, [...hook.keys, 'if'], mended) : undefined,
  };
}
