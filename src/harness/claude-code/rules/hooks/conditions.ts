import type { Finding } from '../../../../core/inspection.js';
import type { Row } from '../../../../core/row.js';
import { isMap, mapsIn, unique } from '../../../../support/json.js';
import type { FinishedTrials, Rule } from '../../../inspector.js';
import { mapAt } from '../../../shared/config/config-file.js';
import { valueAt } from '../../../shared/config/saved-json.js';
import { fits, type Hook, isOnTools } from '../../config/declared.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { couldNotAsk, experiment } from '../../inspect/experiment.js';
import { sourcesOf } from '../../read/sources.js';
import { placeOfKey, setIn } from './edits.js';
import { checkMatchers } from './matchers.js';
import { type Condition, conditionOf, type NamedCall } from './named-calls.js';
import { standInRule } from './stand-in-rule.js';
import { everyHook, hooksInForce } from './stand-ins.js';

/** An `if` on an event that has no call to try it on. */
export const hookConditionsWithoutTool = standInRule({
  code: 'hook-condition',
  question: "A hook's if on an event with no tool",
  isSuspect: (hook) => !isOnTools(hook) && typeof hook.entry.if === 'string' && hook.entry.if !== '',
  check(hook, _code, { printed }) {
    const event = printed('settings', hook.event) ? hook.event : 'Stop';
    if (!printed('settings', event) || printed('if', event)) return [];
    return [
      {
        ...commonOf(hook),
        message: `The ${hook.event} hook never runs: it has an "if", and the event has no tool.`,
        evidence: `On ${event}, a stand-in with an "if" did not run, and one without did.`,
        fix: 'Remove the "if" and have the command decide, or move the hook to PreToolUse or PostToolUse.',
      },
    ];
  },
});

/** An `if` beside the matcher, and not in the hook itself. In a settings file, that is found as a key with no effect. */
export const hookConditionsOutside = standInRule({
  code: 'hook-condition',
  question: 'An if beside a matcher',
  isSuspect: (hook, _code, { settings }) =>
    settings.every(({ file }) => file !== hook.source.file) &&
    isOnTools(hook) &&
    hook.entry.if === undefined &&
    typeof groupOf(hook).if === 'string',
  check(hook, _code, { printed }) {
    if (!printed('outer-if')) return [];
    const { source, keys, event } = hook;
    const { file } = source;
    const path = [...keys.slice(0, -2), 'if'];
    const canMove = !source.isPart && mapsIn(groupOf(hook).hooks).length === 1;
    return [
      {
        code: 'hook-condition',
        severity: 'warning',
        file,
        line: source.lineOf(path),
        subject: `${event} ${groupOf(hook).if} beside the matcher`,
        message: `The "if" has no effect beside the matcher: the ${event} hook runs for every call that the matcher takes.`,
        evidence: 'A stand-in with an "if" in that place ran for a call that it didn\'t name.',
        fix: 'Move the "if" into each entry of "hooks", beside its "command".',
        edits: canMove ? [{ file, kind: 'move-key', path, to: [...keys, 'if'] }] : undefined,
      },
    ];
  },
});

const groupOf = ({ source, keys }: Hook) => mapAt(valueAt(source.value, keys.slice(0, -2)));

/** An `if` that misses the calls that it names. */
export const hookConditions: Rule<ClaudeSurvey> = {
  codes: ['hook-condition'],
  experiments: (survey) => conditionRows(conditionsIn(survey)),
  check(survey, trials) {
    const conditions = conditionsIn(survey);
    if (conditions.length === 0) return {};
    const firedFor = readFirings(conditions, trials);
    if (firedFor('control').length === 0) return { notChecked: [couldNotAsk('The "if" of hooks', trials)] };
    const neverRun = checkMatchers(survey, trials)?.neverRun ?? [];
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

const commonOf = (hook: Hook) =>
  ({
    code: 'hook-condition',
    ...placeOfKey(hook, 'if'),
    subject: `${hook.event} ${hook.entry.if}: ${hook.action}`,
  }) as const;

const conditionsIn = (survey: ClaudeSurvey): Condition[] =>
  unique(
    everyHook(survey).flatMap((hook) => (isOnTools(hook) && typeof hook.entry.if === 'string' ? hook.entry.if : [])),
  ).flatMap((written) => conditionOf(written) ?? []);

/** Key -> call, in the order in which they are made. */
const callsOf = (conditions: Condition[]) =>
  new Map(conditions.flatMap(({ calls }) => calls).map(({ key, call }) => [key, call]));

/** Each stand-in prints its number and the call's id. One more hook blocks every call, so that none runs. */
function conditionRows(conditions: Condition[]): Row[] {
  if (conditions.length === 0) return [];
  const prints = (mark: string | number) => `sed -n 's/.*"tool_use_id":"\\([^"]*\\)".*/${mark} \\1/p'`;
  const hooks = [
    { type: 'command', command: `${prints('control')}; exit 2` },
    ...conditions.map(({ tried }, index) => ({ type: 'command', if: tried, command: prints(index) })),
  ];
  const script = [[...callsOf(conditions).values()]];
  return [experiment('hook conditions', { settings: { hooks: { PreToolUse: [{ hooks }] } }, script })];
}

/** Gives the keys of the calls on which the stand-in with a mark ran. */
function readFirings(conditions: Condition[], trials: FinishedTrials): (mark: string) => string[] {
  const trial = trials.get('hook conditions');
  const events = trial ? sourcesOf(trial.evidence).events.all : [];
  const ids = events
    .flatMap(({ message }) => mapsIn(isMap(message) ? message.content : []))
    .flatMap(({ type, id }) => (type === 'tool_use' ? String(id) : []));
  const outputs = events.flatMap(({ subtype, stdout }) => (subtype === 'hook_response' ? String(stdout).trim() : []));
  const keys = [...callsOf(conditions).keys()];
  return (mark) => keys.filter((_, index) => ids.length === keys.length && outputs.includes(`${mark} ${ids[index]}`));
}

function checkCondition(
  hook: Hook,
  { written, calls, mended }: Condition,
  called: string[],
  fired: string[],
): Finding[] {
  const made = calls.filter(({ key }) => called.includes(key));
  const { event, matcher = '' } = hook;
  const tools = unique(made.map(({ tool }) => tool));
  if (tools.length > 0 && /^[\w|]+$/.test(matcher) && !tools.some((tool) => fits(matcher, tool))) {
    // A rule for one tool may cover others, as Edit's does Write, and nothing covers both a command and a file.
    if (tools.includes('Bash') === /Bash|PowerShell|Monitor/.test(matcher)) return [];
    return [
      {
        ...commonOf(hook),
        message: `The ${event} hook never runs: its matcher takes only ${matcher}, and its "if" only ${tools.join(' and ')}.`,
        evidence: `A stand-in with this "if" ran for no call of another tool.`,
        fix: 'Name the same tool in both.',
      },
    ];
  }
  const isMissed = ({ key }: NamedCall) => !fired.includes(key);
  const missed = made.filter((call) => !call.isOtherReading && isMissed(call));
  if (missed.length === 0 || made.some((call) => call.isOtherReading && !isMissed(call))) return [];
  const names = unique(missed.map(({ shown }) => `"${shown}"`)).join(' or ');
  return [
    {
      ...commonOf(hook),
      message: `The ${event} hook doesn't run for ${names}, which its "if" names.`,
      evidence: `A stand-in with an "if" of the form of ${written} did not run for a harmless call of that form.`,
      fix: mended
        ? `Write ${mended}.`
        : 'An "if" is one permission rule, such as Bash(git push *). Give each command or path a hook of its own.',
      edits: mended ? setIn(hook, [...hook.keys, 'if'], mended) : undefined,
    },
  ];
}
