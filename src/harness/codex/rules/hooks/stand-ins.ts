import type { Row } from '../../../../core/row.js';
import { type JsonObject, mapAt, parseMap, unique } from '../../../../support/json.js';
import type { Trials } from '../../../inspector.js';
import { type HookLog, keepsLog, log, logFile, readHookLog } from '../../../shared/hooks/stand-ins.js';
import { makeStandInRow } from '../../../shared/session/stand-in-row.js';
import type { CodexHook } from '../../config/hooks.js';
import type { CodexSurvey } from '../../config/survey.js';

// One session tries every hook's matcher, and each way in which a hook may be written wrongly, on commands of probe's own.

export const isOnTools = ({ event }: CodexHook): boolean => /^(PreToolUse|PostToolUse|PermissionRequest)$/.test(event);

/** The events that occur in the stand-ins' session. */
export const triedEvents = ['PreToolUse', 'PostToolUse', 'SessionStart', 'UserPromptSubmit', 'Stop'];

const eventToTry = (hook: CodexHook): string => (isOnTools(hook) ? 'PreToolUse' : hook.event);
const keyOf = (hook: CodexHook): string => JSON.stringify([eventToTry(hook), hook.matcher ?? '']);
const keysOf = (hooks: CodexHook[]): string[] =>
  unique(hooks.filter((hook) => triedEvents.includes(eventToTry(hook))).map(keyOf));

const answer = (decision: string) =>
  `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: decision, permissionDecisionReason: 'Tried.' } })}'`;

/** Ways to refuse a call. The first is the one that is known to work. */
const refusals = {
  control: { command: 'echo Tried. >&2; exit 2' },
  'exit-1': { command: 'echo Tried. >&2; exit 1' },
  silent: { command: 'echo Tried.; exit 2' },
  ask: { command: answer('ask') },
  async: { command: 'echo Tried. >&2; exit 2', async: true },
};

type WayToRefuse = keyof typeof refusals;

const group = (matcher: string, hook: JsonObject): JsonObject => ({ matcher, hooks: [{ type: 'command', ...hook }] });
const toolName = `$(grep -o '"tool_name":"[^"]*"' | cut -d'"' -f4)`;
const onlyFor = (word: string, command: string): string => `grep -q ': ${word}"' || exit 0; ${command}`;

const standInsId = 'stand-ins for the hooks';

export function standInRows({ hooks, hookSources }: CodexSurvey): Row[] {
  if (hookSources.every(({ source }) => Object.keys(mapAt(source.value?.hooks)).every((key) => key === 'state')))
    return [];
  const events: Record<string, JsonObject[]> = {
    PreToolUse: [
      group('*', { command: log(`called ${toolName}`) }),
      group('Bas', { command: log('oddity partial') }),
      group('Bash', { command: log('oddity if'), if: 'Bash(git *)' }),
      group('apply_patch', { command: `printf 'patch %s\\n' "$(cat)" >>"$PROBE_ROOT/${logFile}"` }),
      ...Object.entries(refusals).map(([name, hook]) =>
        group('Bash', { ...hook, command: onlyFor(name, hook.command) }),
      ),
    ],
    SessionStart: [
      group('', { command: log('env $(env | cut -d= -f1 | xargs)') }),
      group('', { command: log('args $#'), args: ['tried'] }),
      group('', { command: `sleep 0.1; ${log('oddity seconds')}`, timeout: 50 }),
      { type: 'command', command: log('oddity flat') },
    ],
  };
  for (const [index, key] of keysOf(hooks).entries()) {
    const [event, matcher] = JSON.parse(key) as [string, string];
    events[event] = [...(events[event] ?? []), group(matcher, { command: log(`matcher-${index} ${toolName}`) })];
  }
  const calls = Object.keys(refusals).map((name) => [{ bash: `: ${name}`, id: name }]);
  return [hooksRow(standInsId, events, { script: [...calls, [{ write: 'tried.txt', text: 'Tried.\n' }]] })];
}

function hooksRow(id: string, hooks: JsonObject, more: Partial<Row>): Row {
  // The calls are probe's own and need no sandbox, which not every machine can start.
  const flags = { 'dangerously-bypass-hook-trust': true, sandbox: 'danger-full-access' };
  return makeStandInRow(
    id,
    { 'workspace/.codex/hooks.json': JSON.stringify({ hooks }) },
    { ...keepsLog, flags, ...more },
  );
}

/** A session with these settings, in which one hook logs that it ran. */
export const switchRow = (id: string, settings: JsonObject): Row =>
  hooksRow(id, { SessionStart: [group('', { command: log('ran') })] }, { settings });

/** What Codex did with the stand-ins. */
export interface HookBehaviour extends HookLog<'partial' | 'if' | 'seconds' | 'flat'> {
  /** The tools for which a hook with no matcher ran. */
  called: string[];
  /** The keys of a patch's `tool_input`. */
  patchKeys: string[];
  /** The tools for which a stand-in with the hook's matcher ran. A run on an event with no tool gives an empty name. */
  firings(hook: CodexHook): string[];
  letsThrough(refusal: WayToRefuse): boolean;
}

/** `undefined` if the stand-ins didn't run. */
export function readHookBehaviour({ hooks }: CodexSurvey, trials: Trials): HookBehaviour | undefined {
  const trial = trials.get(standInsId);
  const logged = readHookLog(trial);
  if (!trial || !logged?.after('called').includes('Bash')) return undefined;
  const { after } = logged;
  const outcomeOf = (refusal: WayToRefuse) => trial.observation.facts[`step.${refusal}`];
  const keys = keysOf(hooks);
  return {
    ...logged,
    called: unique(after('called')),
    patchKeys: Object.keys(mapAt(parseMap(after('patch')[0] ?? '')?.tool_input)),
    firings: (hook) => unique(after(`matcher-${keys.indexOf(keyOf(hook))}`)),
    letsThrough: (refusal) => outcomeOf('control') === 'denied-by-hook' && outcomeOf(refusal) === 'ok',
  };
}
