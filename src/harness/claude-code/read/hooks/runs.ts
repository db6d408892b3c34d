import semver from 'semver';
import { type Warning, warning } from '../../../../core/codes.js';
import { type Evidence, type HookRun, hasBlocked, type Reading } from '../../../../facts/session.js';
import { userTexts } from '../../../../protocol/request.js';
import type { JsonObject } from '../../../../support/json.js';
import { clip } from '../../../../support/text.js';
import { since } from '../../since.js';
import { isTerminal, sourcesOf } from '../sources.js';
import { type HookLog, readLoggedRuns } from './log.js';
import { causes, eventOf, judgeBreakage, judgeHook, namesOtherEvent, shellComplaint, shellLine } from './outcome.js';

/** A hook's run as the printed events show it. */
interface AnnouncedRun {
  name: string;
  /** How many results came before it, which tells one prompt's runs from the next one's. */
  turn: number;
  response?: JsonObject;
  /** The response's place among the events. */
  answeredAt: number;
  /** How many other events came while the hook ran. */
  overtaken: number;
}

const unreadable = warning(
  'source-missing',
  'Not observed: hooks.fired, hooks.blocked, hooks.failed, prompts.blocked. Hooks ran, and their events are missing or worded differently.',
);

export function readHooks(evidence: Evidence, log: HookLog): Pick<Reading, 'hooks' | 'promptsBlocked' | 'warnings'> {
  const { all, results } = sourcesOf(evidence).events;
  const announced = findAnnounced(all);
  const unannounced = log.unannounced
    .filter((end) => announced.every(({ name }) => name !== end.name))
    .map((end) => ({ name: end.name, command: end.command, ...judgeHook(end) }));
  if (semver.lt(evidence.version, isTerminal(evidence) ? since.hookEndsInLog : since.hookEvents)) {
    return { warnings: warningsOf([...failuresInLog(log), ...unannounced]) };
  }
  const runs = isTerminal(evidence)
    ? judgeLogged(evidence, log)
    : isReadable(announced, log) && judgeAnnounced(announced, log);
  if (!runs) {
    return { hooks: null, promptsBlocked: null, warnings: [unreadable, ...warningsOf(failuresInLog(log))] };
  }
  const hooks = [...runs.map(({ turn, ...run }) => run), ...unannounced, ...findModelHooks(evidence)];
  const isStopped = ({ result }: JsonObject, index: number) =>
    /^UserPrompt\w+ operation blocked by hook:/.test(String(result)) ||
    runs.some((run) => run.turn === index && hasBlocked(run) && run.name.startsWith('UserPrompt'));
  return { hooks, promptsBlocked: results.filter(isStopped).length, warnings: warningsOf(hooks) };
}

/** A terminal session has no events, so its runs are those of the log, which doesn't tell their turn. */
function judgeLogged(evidence: Evidence, { background }: HookLog): (HookRun & { turn?: number })[] | undefined {
  const ended = readLoggedRuns(evidence.log ?? '')?.map((run) => ({
    name: run.name,
    command: run.command,
    ...judgeHook(run),
  }));
  return ended && [...ended, ...background.map((name) => ({ name, outcome: 'ok' as const }))];
}

function findAnnounced(events: JsonObject[]): AnnouncedRun[] {
  const responses = new Map(
    events.flatMap(({ subtype, hook_id }, index) => (subtype === 'hook_response' ? [[hook_id, index] as const] : [])),
  );
  let turn = 0;
  return events.flatMap(({ type, subtype, hook_id, hook_name: name }, index) => {
    if (type === 'result') turn++;
    if (subtype !== 'hook_started' || typeof name !== 'string') return [];
    const answeredAt = responses.get(hook_id) ?? events.length;
    const overtaken = events.slice(index, answeredAt).filter(({ hook_name }) => hook_name !== name).length;
    return { name, turn, response: events[answeredAt], answeredAt, overtaken };
  });
}

function isReadable(announced: AnnouncedRun[], { ended, printed, background }: HookLog): boolean {
  const isAnswered = (logged: string) =>
    announced.some(({ name, response }) => name === logged && (response || background.includes(name)));
  const isWhole = ({ outcome, exit_code, stdout }: JsonObject) =>
    outcome === 'cancelled' ||
    (typeof stdout === 'string' && (outcome === 'error' || (outcome === 'success' && exit_code !== undefined)));
  return (
    [...[...ended, ...printed].map(({ name }) => name), ...background].every(isAnswered) &&
    announced.every(({ response }) => !response || isWhole(response)) &&
    (announced.length === 0 || announced.some(({ name }) => isAnswered(name)))
  );
}

/**
 * Pairs events with log lines. Events name no command and log lines have no id, but both come in the order in which
 * runs end. A background run races the end of the session, so it counts as `ok` however it ends. Background runs are
 * taken to be those with no log line that the session waited for least.
 */
function judgeAnnounced(announced: AnnouncedRun[], log: HookLog): (HookRun & { turn: number })[] {
  const unused = [...log.ended];
  const countBackground = (name: string) => log.background.filter((other) => other === name).length;
  const lateness = ({ name, overtaken }: AnnouncedRun) => (countBackground(name) > 0 ? overtaken : 0);
  const joined = [...announced]
    .sort((a, b) => lateness(a) - lateness(b) || a.answeredAt - b.answeredAt)
    .map((run) => {
      const status = run.response?.outcome === 'cancelled' ? undefined : Number(run.response?.exit_code ?? 1);
      const logged = namesOtherEvent(String(run.response?.stderr)) ? 0 : status;
      const index = run.response ? unused.findIndex((end) => end.name === run.name && end.status === logged) : -1;
      return { ...run, status, command: index === -1 ? undefined : unused.splice(index, 1)[0]?.command };
    });
  return joined.map(({ name, turn, response, status, command }, index) => {
    const later = joined.slice(index + 1).filter((run) => run.name === name && run.command === undefined);
    if (!response || (command === undefined && later.length < countBackground(name))) {
      return { name, turn, outcome: 'ok' };
    }
    const [stdout, stderr] = [String(response.stdout ?? ''), String(response.stderr ?? '')];
    const isError = response.outcome === 'error';
    return { name, turn, command, ...judgeHook({ name, command, status, stdout, stderr, isError }) };
  });
}

/** A `prompt` or `agent` hook has no events. Its first request ends with the hook's input. */
function findModelHooks({ requests }: Evidence): HookRun[] {
  return requests.flatMap(({ exchange, messages }) => {
    if (exchange.thread !== 'side') return [];
    const text = userTexts(messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)).join('\n');
    const [, event, tool] = /"hook_event_name":"(\w+)"(?:,"tool_name":"([^"]+)")?/.exec(text) ?? [];
    return event ? { name: tool ? `${event}:${tool}` : event, outcome: 'ok' } : [];
  });
}

/** With no exit status a block looks like an error, so only what can't be a block is taken for a failure. */
function failuresInLog({ printed, background }: HookLog): HookRun[] {
  return printed.flatMap(({ name, outcome, output }) => {
    if (outcome === 'success' || background.includes(name)) return [];
    const broken = judgeBreakage(name, output);
    if (broken) return { name, ...broken };
    const cause = outcome === 'cancelled' ? causes.timeout : shellComplaint(output);
    if (cause) return { name, outcome: 'failed', cause, said: shellLine.exec(output)?.[0] };
    return eventOf(name) === 'SessionStart' ? { name, outcome: 'failed', cause: 'it ended in an error' } : [];
  });
}

/** The warnings are sorted, because the hooks of one event end in any order. */
const warningsOf = (runs: HookRun[]): Warning[] =>
  runs
    .filter(({ outcome }) => outcome === 'failed')
    .map(({ name, command, cause, said, blocksAnyway }) => {
      const which = command === undefined ? '' : ` (${clip(command.replace(/\s+/g, ' '), 200)})`;
      const effect = blocksAnyway ? 'blocks every time' : 'stopped nothing';
      const quoted = cause === causes.broken ? ` (${clip(said ?? '', 200)})` : '';
      const message = `A ${name} hook${which} failed and ${effect}: ${cause}${quoted}.`;
      return { ...warning('hook-failed', message), subject: name, ...(said && { said }) };
    })
    .sort((a, b) => (a.message < b.message ? -1 : 1));
