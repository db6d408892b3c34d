import type { Finding } from '../../../../core/inspection.js';
import { isMap, type JsonObject, mapStrings, parseMap, unique } from '../../../../support/json.js';
import { clip } from '../../../../support/text.js';
import type { Rule, Trial } from '../../../inspector.js';
import { lineWith } from '../../../shared/config/lines.js';
import type { Hook } from '../../config/declared.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { takenHooks } from '../../inspect/in-force.js';
import { sourcesOf } from '../../read/sources.js';
import { runsOf, sessionLookup } from './commands.js';
import { placeInCode } from './edits.js';

/** With consent: a hook that succeeds, and whose output has no effect. */
export const hookOutput: Rule<ClaudeSurvey> = {
  codes: ['hook-output'],
  check(survey, trials) {
    const hooks = takenHooks(survey, trials);
    const sessionsWith = sessionLookup(survey, trials);
    const hooksOf = (trial: Trial) => hooks.filter((hook) => sessionsWith(hook).includes(trial));
    return {
      findings: unique(hooks.flatMap(sessionsWith)).flatMap((trial) => checkSession(hooksOf(trial), survey, trial)),
    };
  },
};

interface Unread {
  /** What the hook's code is likely to have too, by which the output is traced to it. The surest comes first. */
  marks: string[];
  what: string;
  evidence: string;
  fix: string;
}

function checkSession(hooks: Hook[], survey: ClaudeSurvey, trial: Trial): Finding[] {
  const sent: string[] = [];
  mapStrings(
    trial.evidence.exchanges.map(({ body }) => body),
    (text) => String(sent.push(text)),
  );
  const wasSent = (text: string) => sent.some((other) => other.includes(text.trim().slice(0, 60)));
  return sourcesOf(trial.evidence)
    .events.all.filter(({ subtype, outcome }) => subtype === 'hook_response' && outcome === 'success')
    .flatMap(({ hook_name, stdout }): Finding[] => {
      const [event = ''] = String(hook_name).split(':');
      const unread = unreadIn(event, String(stdout ?? '').trim(), wasSent);
      if (!unread) return [];
      const { marks, what, evidence, fix } = unread;
      const ran = hooks.filter((hook) => runsOf(hook, survey, trial).some(({ name }) => name === hook_name));
      const codeOf = (hook: Hook) => survey.hookCode.get(hook) ?? [];
      const mark = marks.find((one) => ran.flatMap(codeOf).some(({ text }) => text.includes(one)));
      const printerOf = (hook: Hook) => codeOf(hook).findLast(({ text }) => mark && text.includes(mark));
      const [hook, rival] = ran.length === 1 ? ran : ran.filter(printerOf);
      // What an async hook prints arrives on a later turn, which the session may not have.
      if (!hook || rival || hook.entry.async || hook.entry.asyncRewake) return [];
      if (runsOf(hook, survey, trial).some(({ outcome }) => outcome !== 'ok')) return [];
      const code = printerOf(hook);
      const at = code ? placeInCode(hook, code, code.offset + lineWith(code.text, mark ?? '')) : hook.commandAt;
      const message = `The ${event} hook prints ${what}, which Claude Code doesn't read.`;
      return [{ code: 'hook-output', ...at, subject: hook.action, message, evidence, fix }];
    });
}

const textKeys =
  /^(message|(additional_?)?context|feedback|warning|reminder|instructions?|prompt|content|text|output)$/i;
const textEvents = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse'];
export const addressesModel =
  /\b(remember|reminder|you (must|should)|make sure|be sure|don't forget|do not|always|never|claude[,:])\b/i;

export const adviceOnText = (event: string): string =>
  textEvents.includes(event)
    ? `Print {"hookSpecificOutput": {"hookEventName": "${event}", "additionalContext": "…"}} for the model, or {"systemMessage": "…"} for the user.`
    : 'Print {"systemMessage": "…"} for the user.';

function unreadIn(event: string, output: string, wasSent: (text: string) => boolean): Unread | undefined {
  const answer = parseMap(output);
  const evidence = (text: string) => `It ran, and "${clip(text, 60)}" was in no request.`;
  const forModel = adviceOnText(event);
  if (!answer) {
    const line = output.split('\n').find((one) => addressesModel.test(one));
    if (!line || !/ToolUse$/.test(event) || wasSent(line)) return undefined;
    return { marks: [line.trim().slice(0, 24)], what: 'plain text', evidence: evidence(line), fix: forModel };
  }
  const specific = isMap(answer.hookSpecificOutput) ? answer.hookSpecificOutput : {};
  const read = [answer.systemMessage, answer.decision, specific.permissionDecision, specific.additionalContext];
  // Output for several harnesses has the same thing under each one's key.
  if (read.some(Boolean) || answer.continue === false) return undefined;
  const block = ['block', 'blocked', 'deny'].find((key) => answer[key] === true);
  if (block && /^(PreToolUse|UserPromptSubmit|Stop)$/.test(event)) {
    const fix = 'Exit with status 2, and print the reason to standard error.';
    return {
      marks: [`"${block}"`, block],
      what: `"${block}": true`,
      evidence: 'It ran, and nothing was blocked.',
      fix,
    };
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

/** A text of several words. One word is a status, such as "ok". */
const textIn = (map: JsonObject): [string, string] | undefined =>
  Object.entries(map).find(
    (entry): entry is [string, string] =>
      textKeys.test(entry[0]) && typeof entry[1] === 'string' && /\S\s+\S/.test(entry[1]),
  );
