import { unique } from '../../../support/json.js';
import { hooksOf, permits, type StatedEntry, serverEntry, settingEntries } from '../../shared/policy/entries.js';
import { filesOfHooks, scriptEntries, scriptsNamedIn } from '../../shared/policy/scripts.js';
import type { Subject } from '../../subject.js';
import type { CopilotHook } from '../config/hooks.js';
import { toClaudeEvent } from '../config/names.js';
import { type ProgramFile, placeIn } from '../config/program-files.js';
import { hookSources, serverSources } from '../config/program-survey.js';
import { serversIn } from '../config/servers.js';
import type { CopilotSurvey } from '../config/survey.js';

/** Copilot reads no permission rule from a file, so none is an entry. */
export function policyEntries(survey: CopilotSurvey, subject: Subject, dropped: string[]): StatedEntry[] {
  const holds = ({ file }: ProgramFile) => !dropped.includes(file);
  const hooks = survey.hooks.filter(({ source }) => holds(source));
  const named = hooks.flatMap(({ command }) => scriptsNamedIn(subject, command, []));
  const pieces = hooks.flatMap(({ code }) => code ?? []).filter(({ mode }) => mode !== undefined);
  const started = pieces.flatMap(({ file, start }) => (file && start === 'direct' ? file : []));
  const beside = filesOfHooks(survey.files, /^(\.\.\/)*\.github\/hooks\/(?!.*\.json$)/);
  const scripts = unique([...named, ...pieces.flatMap(({ file }) => file ?? []), ...beside]);
  return [
    ...hookSources(survey)
      .filter(holds)
      .flatMap((source) =>
        settingEntries(source.meant, [[/^disableAllHooks$/, 'setting', permits]], (keys) => placeIn(source, keys)),
      ),
    ...hooks.flatMap(hookEntries),
    ...scriptEntries(subject, scripts, started),
    ...serverSources(survey)
      .filter(holds)
      .flatMap(serversIn)
      .map(({ name, entry, at }) => serverEntry(name, { command: entry.bash ?? '', ...entry }, at)),
  ];
}

/** Rates the hook under Claude Code's name for its event, and then gives it its own name back. */
function hookEntries({ event, matcher = '', entry, command, at }: CopilotHook): StatedEntry[] {
  const shared = toClaudeEvent(event);
  const { comment: _comment, description: _description, matcher: _matcher, args: _args, ...rest } = entry;
  const group = { matcher, hooks: [{ ...rest, command, timeout: entry.timeoutSec ?? entry.timeout ?? null }] };
  return hooksOf({ [shared]: [group] }, () => at)
    .flatMap(({ entries }) => entries)
    .map((stated) => ({ ...stated, name: event + stated.name.slice(shared.length) }));
}
