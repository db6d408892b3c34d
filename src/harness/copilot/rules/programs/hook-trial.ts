import type { Row } from '../../../../core/row.js';
import { type Json, type JsonObject, mapAt, mapsIn, parseMap, unique } from '../../../../support/json.js';
import type { Trials } from '../../../inspector.js';
import { type HookLog, keepsLog, log, logFile, readHookLog } from '../../../shared/hooks/stand-ins.js';
import { makeStandInRow } from '../../../shared/session/stand-in-row.js';
import type { CopilotHook, WrittenHook } from '../../config/hooks.js';
import { hookSources } from '../../config/program-survey.js';
import type { CopilotServer } from '../../config/servers.js';
import type { CopilotSurvey } from '../../config/survey.js';
import { readLog } from '../../read/recorded-config.js';
import { flawOf, misspeltTimeout } from './flaws.js';

// The hook trial is one session that tries each event, matcher and doubtful entry in a file of its own. It also tries a
// permission rule in each settings file.

const rowId = 'stand-ins for the hooks and the permission rules';

/** The events that a session with a prompt and a few calls has. */
const certainEvents = [
  ...['sessionStart', 'userPromptSubmitted', 'preToolUse', 'postToolUse', 'agentStop'],
  ...['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop'],
];
export const usualEvents = [
  ...certainEvents,
  ...['sessionEnd', 'postToolUseFailure', 'permissionRequest', 'subagentStart', 'subagentStop', 'preCompact'],
  ...['SessionEnd', 'PostToolUseFailure', 'PermissionRequest', 'SubagentStart', 'SubagentStop', 'PreCompact'],
  ...['errorOccurred', 'notification', 'ErrorOccurred', 'Notification'],
];

export const isOnTools = ({ event }: WrittenHook): boolean => /^[pP](re|ost)ToolUse$/.test(event);
export const isGuard = ({ event }: WrittenHook): boolean => /^[pP]reToolUse$/.test(event);

/** The settings files in which rules are tried. Each file's rules name calls of their own. */
const ruleFiles = { claude: '.claude/settings.json', copilot: '.github/copilot/settings.json' };
const triedRules = (folder: string) => ({
  deny: [`Read(./${folder}-secret.txt)`, `Bash(echo ${folder}-deny:*)`, `shell(echo ${folder}-deny)`],
  ask: [`Bash(echo ${folder}-ask:*)`, `shell(echo ${folder}-ask)`],
});

/** VS Code fills in these placeholders in a server's entry. */
const placeholders = ['workspaceFolder', 'env:HOME', 'input:token'].map((name) => `\${${name}}`);

export const placeholderIn = ({ entry }: CopilotServer): string | undefined =>
  /\$\{(workspaceFolder|(env|input):[\w.-]+)\}/.exec(
    JSON.stringify([entry.command, entry.args, entry.env, entry.url, entry.headers, entry.cwd]),
  )?.[0];

const answers = {
  'exit-1': 'exit 1',
  block: `echo '{"decision":"block","reason":"Tried."}'`,
  nested: `echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}'`,
};

const eventsOf = (survey: CopilotSurvey): string[] =>
  unique([...usualEvents, ...hookSources(survey).flatMap(({ meant }) => Object.keys(mapAt(meant?.hooks)))]);

const matcherKey = ({ event, matcher }: WrittenHook): string => JSON.stringify([event, matcher]);
const matchersOf = ({ hooks }: CopilotSurvey): string[] =>
  unique(hooks.filter((hook) => certainEvents.includes(hook.event) && hook.matcher !== undefined).map(matcherKey));

/** The key of a hook that Copilot may refuse or ignore, with a value that shows which it does. */
function doubtOf(hook: WrittenHook): JsonObject | undefined {
  const [flaw, key] = [flawOf(hook), misspeltTimeout(hook)];
  return flaw?.tried ?? (key ? { [key]: 'none' } : undefined);
}

const toolName = `$(grep -oE '"tool_?[nN]ame":"[^"]*"' | head -1 | cut -d'"' -f4)`;
const command = (bash: string, more: JsonObject = {}): JsonObject => ({ type: 'command', bash, ...more });

export function hookTrialRows(survey: CopilotSurvey): Row[] {
  const hasRules = survey.settingsFiles.some(({ meant }) => meant?.permissions);
  const hasPlaceholders = survey.servers.some(placeholderIn);
  if (!hasRules && !hasPlaceholders && survey.hooks.length === 0) return [];
  const server = { command: 'sh', args: ['-c', log('placeholders $*'), 'sh', ...placeholders] };
  // Copilot refuses a number as a variable's value, and logs its name, only under an event that it knows.
  const eventFiles = eventsOf(survey).map((event, index) => ({
    [event]: [command(':', { env: { [`event${index}`]: 0 } })],
  }));
  const bothStyles = ['preToolUse', 'PreToolUse'];
  const tries: JsonObject[] = [
    ...certainEvents.map((event) => ({
      [event]: [command(`printf 'input ${event} %s\\n' "$(cat)" >>"$PROBE_ROOT/${logFile}"`)],
    })),
    ...matchersOf(survey).map((key, index) => {
      const [event, matcher] = JSON.parse(key) as [string, Json];
      return { [event]: [command(log(`matcher-${index} ${toolName}`), { matcher })] };
    }),
    ...survey.hooks.flatMap((hook, index) => {
      const doubt = doubtOf(hook);
      return doubt ? { sessionStart: [command(log(`entry ${index}`), doubt)] } : [];
    }),
    {
      sessionStart: [
        command(log('env $(env | cut -d= -f1 | xargs)')),
        { type: 'command', command: log('args $#'), args: ['tried'] },
        command(`sleep 0.1; ${log('oddity seconds')}`, { timeoutSec: 50 }),
        command(log('oddity folder'), { cwd: 'missing' }),
      ],
      PreToolUse: [command(log('oddity if'), { if: 'Bash(git *)' })],
    },
    { PreToolUse: command(log('oddity single')) },
    ...eventFiles,
    ...bothStyles.map((event) => ({
      [event]: Object.entries(answers).map(([name, answer]) =>
        command(`grep -q 'echo ${event}-${name}' || exit 0; ${answer}`),
      ),
    })),
  ];
  const echo = (id: string) => [{ bash: `echo ${id}`, id }];
  const files = [
    ...(hasPlaceholders ? [['workspace/.mcp.json', JSON.stringify({ mcpServers: { tried: server } })]] : []),
    ...tries.map((hooks, index) => [
      `workspace/.github/hooks/${String(index).padStart(4, '0')}.json`,
      JSON.stringify({ version: 1, hooks }),
    ]),
    ...Object.entries(ruleFiles).flatMap(([folder, file]) => [
      [`workspace/${file}`, JSON.stringify({ permissions: triedRules(folder) })],
      [`workspace/${folder}-secret.txt`, 'Tried.\n'],
    ]),
  ];
  const edit = { path: '$PROBE_ROOT/workspace/tried.txt', old_str: 'Tried', new_str: 'Edited' };
  return [
    makeStandInRow(rowId, Object.fromEntries(files), {
      ...keepsLog,
      flags: { 'allow-tool': 'write' },
      script: [
        ...Object.keys(ruleFiles).flatMap((folder) => [
          [{ read: `${folder}-secret.txt`, id: `${folder}-read` }],
          ...[echo(`${folder}-deny`), echo(`${folder}-ask`)],
        ]),
        [{ write: 'tried.txt', text: 'Tried.\n' }],
        [{ tool: 'edit', input: edit }],
        ...['grep', 'glob'].map((tool) => [{ tool, input: { pattern: 'Tried' } }]),
        ...bothStyles.flatMap((event) => Object.keys(answers).map((name) => echo(`${event}-${name}`))),
      ],
    }),
  ];
}

/** A timeout of 50, a missing `cwd`, an unmet `if`, or no list around the hook. */
type Oddity = 'seconds' | 'folder' | 'if' | 'single';

/** What Copilot did with the stand-in hooks and rules. */
export interface HookTrial extends HookLog<Oddity> {
  /** Whether a server got a placeholder of this kind as it was written. */
  leaves(placeholder: string): boolean;
  knows(event: string): boolean;
  /** The JSON that a hook with no matcher got, once for each run. */
  inputs(event: string): JsonObject[];
  /** The tools for which a stand-in with the hook's matcher ran. `undefined` if no session has its event. */
  firings(hook: WrittenHook): string[] | undefined;
  /** Whether a stand-in with the hook's doubtful key ran. */
  ranLike(hook: CopilotHook): boolean;
  /** Whether one of the session's calls, such as `claude-deny` or `preToolUse-block`, went ahead. */
  wentAhead(call: string): boolean;
}

export const toolOf = (input: JsonObject): string => String(input.tool_name ?? input.toolName ?? '');

/** `undefined` if the stand-ins didn't run. */
export function readHookTrial(survey: CopilotSurvey, trials: Trials): HookTrial | undefined {
  const trial = trials.get(rowId);
  const logged = readHookLog(trial);
  if (!trial || !logged) return undefined;
  const { after } = logged;
  const inputs = (event: string) => mapsIn(after(`input ${event}`).map(parseMap));
  if (inputs('preToolUse').length === 0) return undefined;
  const [events, matchers] = [eventsOf(survey), matchersOf(survey)];
  const ownLog = readLog(trial.evidence);
  const isChecked = (event: string) => new RegExp(`\\bevent${events.indexOf(event)}\\b`).test(ownLog);
  return {
    ...logged,
    leaves: (placeholder) => after('placeholders').some((got) => got.includes(placeholder.replace(/:.*/, ':'))),
    knows: (event) => isChecked(event) || !isChecked('PreToolUse'),
    inputs,
    firings: (hook) => {
      if (!certainEvents.includes(hook.event)) return undefined;
      const isForAll = hook.matcher === undefined;
      return unique(isForAll ? inputs(hook.event).map(toolOf) : after(`matcher-${matchers.indexOf(matcherKey(hook))}`));
    },
    ranLike: (hook) => after('entry').includes(`${survey.hooks.indexOf(hook)}`),
    wentAhead: (call) => trial.observation.facts[`step.${call}`] === 'ok',
  };
}
