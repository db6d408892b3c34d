import type { Finding } from '../../../../core/inspection.js';
import { mapAt, unique } from '../../../../support/json.js';
import { type EmptyRead, emptyReadFinding, findEmptyReads } from '../../../shared/hooks/variables.js';
import { type Hook, isOnTools } from '../../config/declared.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { codeOfHook } from '../../inspect/hook-runs.js';
import { changeCommand } from './edits.js';
import { type HookFinding, standInRule } from './stand-in-rule.js';
import type { HookStandIns } from './stand-ins.js';

/** A hook that reads a variable, an argument or a placeholder that it is never given. */
export const hookVariables = standInRule({
  code: 'hook-variable',
  question: 'Which variables hooks get',
  suspect: (hook, _code, survey) => readsOf(hook, survey, ['CLAUDE_PROJECT_DIR']).length > 0 || unexpandedIn(hook),
  check(hook, _suspicion, standIns, survey) {
    const given = variablesOf(hook, standIns);
    if (!given) return [];
    // A script that several hooks share may ask whether this run has the variable.
    const servesAnother = ({ code: { file }, name, isChecked }: EmptyRead) =>
      isChecked &&
      file !== undefined &&
      [...survey.hookCode].some(
        ([other, pieces]) =>
          pieces.some((piece) => piece.file === file) && variablesOf(other, standIns)?.includes(name),
      );
    const isFilledIn = standIns.printed('templates')?.join(' ') !== '{{tool_name}} {file}';
    const reads = readsOf(hook, survey, given).filter(
      (read) => !servesAnother(read) && !(read.kind === 'template' && isFilledIn),
    );
    const own = given.filter((name) => /^CLAUDE_(PROJECT|PLUGIN|ENV)_/.test(name));
    return [...reads.map((read) => toFinding(read, hook, own)), ...checkArgs(hook, standIns)];
  },
});

function readsOf(hook: Hook, survey: ClaudeSurvey, given: string[]): EmptyRead[] {
  const isSet = (name: string) =>
    given.includes(name) || survey.settings.some(({ value }) => name in mapAt(value?.env));
  return findEmptyReads(codeOfHook(hook, survey), isSet, isOnTools(hook) || hook.event === 'UserPromptSubmit');
}

/** The variables that a hook gets. An event that the stand-ins' session lacks is assumed to get those of any other. */
function variablesOf(hook: Hook, { printed }: HookStandIns): string[] | undefined {
  const { source, event } = hook;
  const onCall = printed('settings', 'PreToolUse') ?? [];
  const ofEvent = printed('settings', isOnTools(hook) ? 'PreToolUse' : event) ?? [
    ...onCall,
    ...(printed('settings', 'SessionStart') ?? []),
  ];
  const ofSource = [
    source.plugin ? printed('plugin') : [],
    source.file.endsWith('.md') && !source.file.includes('.claude/agents/') ? printed('skill') : [],
  ];
  return ofSource.every(Array.isArray) ? unique([...ofEvent, ...ofSource.flat()]) : undefined;
}

function toFinding(read: EmptyRead, hook: Hook, given: string[]): Finding {
  const { kind, name, code } = read;
  const evidence = {
    event: `A stand-in hook had no ${name} among its variables.`,
    place: `A stand-in in such a hook's place had ${given.join(', ')}, and no ${name}.`,
    argument: 'The command passes none, and Claude Code gives a hook its event on standard input.',
    template: "A stand-in's placeholders reached the shell as they were written.",
  }[kind];
  const finding = emptyReadFinding(read, { event: hook.event, at: hook.commandAt, title: 'Claude Code' }, evidence);
  // A hook that only labels its log with the session still does its job.
  if (read.field === '.session_id') return { ...finding, severity: 'warning' };
  if (kind !== 'place') return finding;
  if (name.endsWith('_ENV_FILE')) return { ...finding, fix: 'Write to it in a SessionStart hook.' };
  if (name.includes('SKILL')) {
    const root = hook.source.plugin ? '"$CLAUDE_PLUGIN_ROOT"' : '"$CLAUDE_PROJECT_DIR"';
    return { ...finding, fix: `Write the path to the skill's folder from ${root}.` };
  }
  if (name.includes('PLUGIN'))
    return { ...finding, fix: 'Only a plugin has a root. In a project, start the path at "$CLAUDE_PROJECT_DIR".' };
  const mend = (command: string) => command.replace(new RegExp(`(?<=\\$\\{?)${name}\\b`, 'g'), 'CLAUDE_PROJECT_DIR');
  const edits = code.file === undefined && /PROJECT|REPO|workspace/i.test(name) ? changeCommand(hook, mend) : undefined;
  return { ...finding, fix: 'Write $CLAUDE_PROJECT_DIR.', edits };
}

/** Finds a folder's variable without braces in a hook that has `args`, and so has no shell to expand it. */
function unexpandedIn({ entry: { command, args } }: Hook): string | undefined {
  if (!Array.isArray(args) || args.some((arg) => /^-\w*c$/.test(String(arg)))) return undefined;
  return [command, ...args].map((word) => /^\$(CLAUDE_(PROJECT|PLUGIN)_\w+)\//.exec(String(word))?.[1]).find(Boolean);
}

function checkArgs(hook: Hook, { printed }: HookStandIns): HookFinding[] {
  const name = unexpandedIn(hook);
  if (!name || printed('args')?.[0] !== '$CLAUDE_PROJECT_DIR') return [];
  return [
    {
      subject: `${name} in args`,
      message: `The ${hook.event} hook has args, so no shell expands its $${name}.`,
      evidence: "A stand-in with args got a variable's name as it was written.",
      fix: `Write \${${name}}, which Claude Code fills in.`,
    },
  ];
}
