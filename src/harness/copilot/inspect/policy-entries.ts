import { unique } from '../../../support/json.js';
import type { Survey } from '../../inspector.js';
import { hooksOf, permits, type StatedEntry, serverEntry, settingEntries } from '../../shared/policy/entries.js';
import { filesOfHooks, scriptEntries, scriptsNamedIn } from '../../shared/policy/scripts.js';
import type { Subject } from '../../subject.js';
import type { Hook } from '../config/hooks.js';
import { type ProgramFile, placeIn } from '../config/program-files.js';
import type { ProgramSurvey } from '../config/program-survey.js';
import { serversIn } from '../config/servers.js';

/** Copilot reads no permission rule from a file, so none is an entry. */
export function policyEntries(survey: Survey & ProgramSurvey, subject: Subject, dropped: string[]): StatedEntry[] {
  const holds = ({ file }: ProgramFile) => !dropped.includes(file);
  const hooks = survey.hooks.filter(({ source }) => holds(source));
  const named = hooks.flatMap(({ command }) => scriptsNamedIn(subject, command, []));
  const pieces = hooks.flatMap(({ code }) => code ?? []).filter(({ mode }) => mode !== undefined);
  const started = pieces.flatMap(({ file, start }) => (file && start === 'direct' ? file : []));
  const beside = filesOfHooks(survey.files, /^(\.\.\/)*\.github\/hooks\/(?!.*\.json$)/);
  const scripts = unique([...named, ...pieces.flatMap(({ file }) => file ?? []), ...beside]);
  return [
    ...[...survey.settingsFiles, ...survey.hookFiles]
      .filter(holds)
      .flatMap((source) =>
        settingEntries(source.meant, [[/^disableAllHooks$/, 'setting', permits]], (keys) => placeIn(source, keys)),
      ),
    ...hooks.flatMap(hookEntries),
    ...scriptEntries(subject, scripts, started),
    ...[...survey.serverFiles, ...survey.languageServerFiles]
      .filter(holds)
      .flatMap(serversIn)
      .map(({ name, entry, at }) => serverEntry(name, { command: entry.bash ?? '', ...entry }, at)),
  ];
}

const sharedNames: Record<string, string> = { agentStop: 'Stop', userPromptSubmitted: 'UserPromptSubmit' };

/** The hook is rated in the form that the harnesses share, and keeps its own event's name. */
function hookEntries({ event, matcher = '', entry, command, at }: Hook): StatedEntry[] {
  const shared = Object.hasOwn(sharedNames, event)
    ? `${sharedNames[event]}`
    : event.replace(/^./, (first) => first.toUpperCase());
  const { comment: _comment, description: _description, matcher: _matcher, args: _args, ...rest } = entry;
  const group = { matcher, hooks: [{ ...rest, command, timeout: entry.timeoutSec ?? entry.timeout ?? null }] };
  return hooksOf({ [shared]: [group] }, () => at)
    .flatMap(({ entries }) => entries)
    .map((stated) => ({ ...stated, name: event + stated.name.slice(shared.length) }));
}
