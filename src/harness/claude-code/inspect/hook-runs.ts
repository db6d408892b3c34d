import path from 'node:path';
import type { FinishedTrials, Trial } from '../../inspector.js';
import type { HookCode } from '../../shared/hooks/code.js';
import { inCell, type Start } from '../../subject.js';
import { fits, type Hook } from '../config/declared.js';
import type { ClaudeSurvey } from '../config/survey.js';
import { sessionsOf } from './sessions.js';

/** Makes a function that gives the sessions in which a hook could run. Two plugins may have one command, each in its own session. */
export function makeSessionLookup(survey: ClaudeSurvey, trials: FinishedTrials): (hook: Hook) => Trial[] {
  const all = trials.consent ? sessionsOf(survey, trials) : [];
  return ({ source: { plugin } }) => {
    const own = all.filter(({ plugins }) => plugin && plugins.includes(plugin));
    return (own.length > 0 ? own : all).filter(({ ranPrograms }) => ranPrograms).map(({ trial }) => trial);
  };
}

/** The runs of a hook in a session. Where the release doesn't say which command ran, any run on its event and matcher counts. */
export function runsOf(hook: Hook, where: Start, { reading, evidence }: Trial) {
  const { action, source, event, matcher = '' } = hook;
  const pluginRoot = path.join(evidence.root, inCell(where, source.plugin?.prefix ?? '')).replace(/\/$/, '');
  // Some releases log the root's path for the variable without braces too.
  const spellings = [/\$\{CLAUDE_PLUGIN_ROOT\}/g, /\$(\{CLAUDE_PLUGIN_ROOT\}|CLAUDE_PLUGIN_ROOT\b)/g].map((variable) =>
    action.replace(variable, () => pluginRoot),
  );
  return (reading.hooks ?? []).filter(({ name, command }) => {
    const [ownEvent, matched] = name.split(':');
    if (ownEvent !== event) return false;
    if (command !== undefined) return command === action || spellings.includes(command);
    return !matched || /^\*?$/.test(matcher) || fits(matcher, matched);
  });
}

/** A hook's command, and the scripts that it starts. */
export const codeOfHook = (hook: Hook, { hookCode }: ClaudeSurvey): HookCode[] => hookCode.get(hook) ?? [];
