import type { Finding } from '../../../../core/inspection.js';
import { type JsonObject, mapAt, mapStrings, parseMap, unique } from '../../../../support/json.js';
import { clip } from '../../../../support/text.js';
import type { Trial } from '../../../inspector.js';
import { lineWith } from '../../../shared/config/lines.js';
import type { Hook } from '../../config/declared.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { codeOfHook, makeSessionLookup, runsOf } from '../../inspect/hook-runs.js';
import { takenHooks } from '../../inspect/in-force.js';
import { hookResponsesIn } from '../../inspect/observed.js';
import type { ClaudeRule } from '../rule.js';
import { placeInCode } from './edits.js';

/** With consent: a hook that succeeds, and whose output has no effect. */
export const hookOutput: ClaudeRule = {
  codes: ['hook-output'],
  check(survey, trials) {
    const hooks = takenHooks(survey, trials);
    const sessionsWith = makeSessionLookup(survey, trials);
    const hooksOf = (trial: Trial) => hooks.filter((hook) => sessionsWith(hook).includes(trial));
    return {
      findings: unique(hooks.flatMap(sessionsWith)).flatMap((trial) => checkSession(hooksOf(trial), survey, trial)),
    };
  },
};

interface UnreadOutput {
  /** Texts that the hook's code is likely to have too, by which the output is traced to it. The surest comes first. */
  marks: string[];
  what: string;
  evidence: string;
  fix: string;
}

function checkSession(hooks: Hook[], survey: ClaudeSurvey, trial: Trial): Finding[] {
  const bodies = trial.evidence.exchanges.map(({ body }) => body);
  const sent: string[] = [];
  mapStrings(bodies, (text) => String(sent.push(text)));
  const wasSent = (text: string) => sent.some((other) => other.includes(text.trim().slice(0, 60)));
  const codeOf = (hook: Hook) => codeOfHook(hook, survey);
  return hookResponsesIn(trial).flatMap(({ name, event, output, outcome }): Finding | [] => {
    const unread = outcome === 'success' && unreadIn(event, output, wasSent);
    if (!unread) return [];
    const { marks, what, evidence, fix } = unread;
    const ran = hooks.filter((hook) => runsOf(hook, survey, trial).some((run) => run.name === name));
    const mark = marks.find((one) => ran.flatMap(codeOf).some(({ text }) => text.includes(one)));
    const printerOf = (hook: Hook) => codeOf(hook).findLast(({ text }) => mark && text.includes(mark));
    const [hook, rival] = ran.length === 1 ? ran : ran.filter(printerOf);
    // What an async hook prints arrives on a later turn, which the session may not have.
    if (!hook || rival || hook.entry.async || hook.entry.asyncRewake) return [];
    if (runsOf(hook, survey, trial).some((run) => run.outcome !== 'ok')) return [];
    const code = printerOf(hook);
    const at = code ? placeInCode(hook, code, code.offset + lineWith(code.text, mark ?? '')) : hook.commandAt;
    const message = `The ${event} hook prints ${what}, which Claude Code doesn't read.`;
    return { code: 'hook-output', ...at, subject: hook.action, message, evidence, fix };
  });
}

export const adviceOnBlocking = 'Exit with status 2, and print the reason to standard error.';

const textKeys =
  /^(message|(additional_?)?context|feedback|warning|reminder|instructions?|prompt|content|text|output)$/i;
const textEvents = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse'];
export const addressesModel =
  /\b(remember|reminder|you (must|should)|make sure|be sure|don't forget|do not|always|never|claude[,:])\b/i;

export const adviceOnText = (event: string): string =>
  textEvents.includes(event)
    ? `Print {"hookSpecificOutput": {"hookEventName": "${event}", "additionalContext": "…"}} for the model, or {"systemMessage": "…"} for the user.`
    : 'Print {"systemMessage": "…"} for the user.';

function unreadIn(event: string, output: string, wasSent: (text: string) => boolean): UnreadOutput | undefined {
  const answer = parseMap(output);
  const evidence = (text: string) => `It ran, and "${clip(text, 60)}" was in no request.`;
  const forModel = adviceOnText(event);
  if (!answer) {
    const line = output.split('\n').find((one) => addressesModel.test(one));
    if (!line || !/ToolUse$/.test(event) || wasSent(line)) return undefined;
    return { marks: [line.trim().slice(0, 24)], what: 'plain text', evidence: evidence(line), fix: forModel };
  }
  const specific = mapAt(answer.hookSpecificOutput);
  const read = [answer.systemMessage, answer.decision, specific.permissionDecision, specific.additionalContext];
  // Output for several harnesses has the same thing under each one's key.
  if (read.some(Boolean) || answer.continue === false) return undefined;
  const block = ['block', 'blocked', 'deny'].find((key) => answer[key] === true);
  if (block && /^(PreToolUse|UserPromptSubmit|Stop)$/.test(event)) {
    const seen = 'It ran, and nothing was blocked.';
    return { marks: [`"${block}"`, block], what: `"${block}": true`, evidence: seen, fix: adviceOnBlocking };
  }
  const [key, text] = textIn(answer) ?? textIn(specific) ?? [];
  if (!key || !text || wasSent(text)) return undefined;
  return {
    marks: [text.slice(0, 24), `"${key}"`, key],
    what: `"${key}"${key in answer ? ' at the top level' : ''}`,
    evidence: evidence(text),
    fix: forModel,
  };
}

/** Finds a key that holds a text of several words. A single word is a status, such as "ok". */
const textIn = (map: JsonObject): [string, string] | undefined =>
  Object.entries(map).find(
    (entry): entry is [string, string] =>
      textKeys.test(entry[0]) && typeof entry[1] === 'string' && /\S\s+\S/.test(entry[1]),
  );
