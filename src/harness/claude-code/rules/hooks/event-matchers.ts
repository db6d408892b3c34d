import { unique } from '../../../../support/json.js';
import { listSome, slipOf } from '../../../../support/text.js';
import type { FinishedTrials } from '../../../inspector.js';
import { fits, type Hook, isOnTools, matcherKeys } from '../../config/declared.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { eventsOf } from '../../inspect/observed.js';
import { setIn } from './edits.js';
import type { HookFinding } from './stand-in-rule.js';
import { readStandIns } from './stand-ins.js';

/** Every session has these events, so their matchers can be tried as they are written. */
export const certainEvents = ['SessionStart', 'UserPromptSubmit', 'Stop'];

/** The documented values that each event's matcher is compared with. No session can be made to show them all. */
const documented = new Map(
  Object.entries({
    SessionStart: ['startup', 'resume', 'clear', 'compact', 'fork'],
    PreCompact: ['manual', 'auto'],
    PostCompact: ['manual', 'auto'],
    Setup: ['init', 'maintenance'],
    SessionEnd: ['clear', 'resume', 'logout', 'prompt_input_exit', 'bypass_permissions_disabled', 'other'],
    Notification: ['permission_prompt', 'idle_prompt', 'auth_success', 'elicitation_dialog'],
    InstructionsLoaded: ['session_start', 'nested_traversal', 'path_glob_match', 'include', 'compact'],
    ConfigChange: ['user_settings', 'project_settings', 'local_settings', 'policy_settings', 'skills'],
  }),
);
/** Releases add to these events' values, so a matcher that has such a value's form is left alone. */
const openEvents = ['Notification', 'InstructionsLoaded', 'ConfigChange'];
/** Agents that only some sessions list. */
const occasionalAgents = ['claude-code-guide', 'fork', 'worker', 'teammate', 'workflow-subagent'];

/** Whether only the shared stand-ins can tell what this hook's matcher does. */
export const needsStandIns = (hook: Hook): boolean =>
  !isOnTools(hook) && !certainEvents.includes(hook.event) && !documented.has(hook.event);

/** Checks the matcher of an event that has no tool. `hasFired` says whether a stand-in with the same matcher ran. */
export function checkEventMatcher(
  hook: Hook,
  hasFired: boolean,
  survey: ClaudeSurvey,
  trials: FinishedTrials,
): HookFinding | undefined {
  const { event, matcher = '' } = hook;
  if (event === 'SubagentStart' || event === 'SubagentStop') return checkAgentMatcher(hook, survey, trials);
  const values = documented.get(event);
  if (!values) return checkUnusedMatcher(hook, hasFired, trials);
  if (hasFired || values.some((value) => fits(matcher, value))) return undefined;
  const meant = meantBy(matcher, values);
  if (openEvents.includes(event) && !meant && /[a-z]_[a-z.*(]|[.*+]/.test(matcher)) return undefined;
  const evidence =
    event === 'SessionStart'
      ? `A stand-in with the matcher "${matcher}" did not run at the start, and it fits no other way of starting.`
      : `"${matcher}" fits none of the event's documented triggers.`;
  return neverRuns(hook, evidence, values, meant);
}

const neverRuns = (hook: Hook, evidence: string, values: string[], meant?: string): HookFinding => ({
  message: `The ${hook.event} hook never runs.`,
  evidence,
  fix: meant ? `Write ${meant}.` : `Write one of ${listSome(values, 8)}, or no matcher.`,
  edits: meant ? setIn(hook, matcherKeys(hook), meant) : undefined,
});

function checkUnusedMatcher({ event, matcher = '' }: Hook, hasFired: boolean, trials: FinishedTrials) {
  const isIgnored = hasFired || readStandIns(trials)?.withoutMatcher.includes(event);
  // The author of a matcher such as "all" wants the hook to run every time, and it does.
  if (!isIgnored || /^(all|any|always|stop)$/i.test(matcher)) return undefined;
  return {
    message: `The matcher has no effect: the ${event} hook runs every time.`,
    evidence: hasFired
      ? `A stand-in with the matcher "${matcher}" ran in a session that had nothing of the kind.`
      : `Claude Code lists ${event} as an event that takes no matcher.`,
    fix: 'Remove the matcher, and have the command decide.',
  };
}

/** The value that a matcher misspells or is the start of, if there is exactly one. */
function meantBy(matcher: string, values: string[]): string | undefined {
  const started = values.filter((value) => matcher.length > 3 && value.startsWith(matcher.toLowerCase()));
  return slipOf(matcher, values) ?? (started.length === 1 ? started[0] : undefined);
}

function checkAgentMatcher(hook: Hook, survey: ClaudeSurvey, trials: FinishedTrials): HookFinding | undefined {
  const { event, matcher = '', source } = hook;
  const ran = (mark: string) => readStandIns(trials)?.printed(`agent-${mark}`, event) !== undefined;
  if (!ran('stand-in:helper') || ran('no-such-agent')) return undefined;
  const listed = unique(trials.sessions.flatMap(({ trial }) => eventsOf(trial).agents ?? []));
  // An agent that is written and doesn't load has a finding of its own.
  const written = survey.definitions.flatMap(({ kind, names }) => (kind === 'agent' ? names[0] : []));
  const withoutPlugin = (name: string) => name.replace(/^.*:/, '');
  const known = [...listed, ...written, ...occasionalAgents, ...(ran('helper') ? listed.map(withoutPlugin) : [])];
  if (listed.length === 0 || known.some((name) => fits(matcher, name))) return undefined;
  const meant =
    listed.find((name) => withoutPlugin(name) === matcher) ??
    survey.definitions.find(({ kind, file }) => kind === 'agent' && file.endsWith(`/${matcher}.md`))?.names[0] ??
    slipOf(matcher, listed);
  const evidence = `A stand-in ran only where its matcher fitted the agent's whole name, and the session's agents are ${listSome(listed, 8)}.`;
  if (meant || /^((Task|Agent|Bash|Edit|MultiEdit|Write|Read)\|?)+$/.test(matcher))
    return neverRuns(hook, evidence, listed, meant);
  // Another plugin, or another project of the same user, may bring the agent.
  const mayComeElsewhere =
    survey.absentPlugins.length > 0 || !source.file.startsWith('.claude/') || matcher.includes(':');
  if (mayComeElsewhere) return undefined;
  const message = `The ${event} hook runs for none of the agents that a session here has.`;
  return { ...neverRuns(hook, evidence, listed), message, severity: 'warning' };
}
