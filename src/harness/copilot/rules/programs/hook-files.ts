import path from 'node:path';
import type { Edit } from '../../../../core/edit.js';
import type { Finding } from '../../../../core/inspection.js';
import { isMap, type JsonObject, lastOfEach, mapAt } from '../../../../support/json.js';
import { syntaxEdits } from '../../../shared/config/lenient-json.js';
import { findJsonFault } from '../../../shared/config/saved-json.js';
import { aboutFile } from '../../../shared/findings.js';
import { isInHome, spell } from '../../../subject.js';
import { hooksIn } from '../../config/hooks.js';
import { type ProgramFile, placeIn } from '../../config/program-files.js';
import { hookSources } from '../../config/program-survey.js';
import type { CopilotSurvey } from '../../config/survey.js';
import { type FileTrial, isForServers } from './file-trial.js';
import { flawOf, matcherFlawOf } from './flaws.js';
import { type HookTrial, usualEvents } from './hook-trial.js';

// Judges whole files of hooks: those that Copilot drops, doesn't find, or is told to turn off.

type FileFault = Pick<Finding, 'line' | 'subject' | 'fix' | 'edits'> & { why: string };

/** A fault of a file's syntax or encoding. */
export function syntaxFault(source: ProgramFile): FileFault | undefined {
  const { file, value, hasByteOrderMark } = source;
  const resave = [{ file, kind: 'save-as-utf8' } as const];
  const fault = findJsonFault(source);
  if (fault) return { ...fault, subject: '', edits: value ? resave : syntaxEdits(source) };
  const fix = 'Save it as UTF-8 without one.';
  return hasByteOrderMark
    ? { line: 1, subject: '', why: 'it starts with a byte-order mark', fix, edits: resave }
    : undefined;
}

const eventsAtTop = (value: JsonObject): string[] => Object.keys(value).filter((key) => usualEvents.includes(key));

/** Not every JSON file in the folder is a hook file, because a script may keep its data there. */
const isMeantForHooks = ({ meant, text }: ProgramFile): boolean =>
  meant ? 'hooks' in meant || eventsAtTop(meant).length > 0 : /\b(hooks|bash|command)["']?\s*:/.test(text);

function shapeFaults(source: ProgramFile, said: string): FileFault[] {
  const { file, meant = {}, lineOf } = source;
  const at = (...keys: string[]) => ({ line: lineOf(keys), subject: keys.join('.') });
  if (said.startsWith('version')) {
    const edits: Edit[] = [{ file, kind: 'set', path: ['version'], value: 1 }];
    const why = `its version is ${JSON.stringify(meant.version)}`;
    return [{ ...at('version'), why, fix: 'Write "version": 1.', edits }];
  }
  if (!isMap(meant.hooks)) {
    const events = meant.hooks === undefined ? eventsAtTop(meant) : [];
    const edits = events.map((event) => ({ file, kind: 'move-key' as const, path: [event], to: ['hooks', event] }));
    const fix = 'Write {"hooks": {"preToolUse": […]}}, with a list for each event.';
    return [{ ...at(events[0] ?? 'hooks'), why: 'it has no map of events under "hooks"', fix, edits }];
  }
  return Object.entries(meant.hooks)
    .filter(([event, list]) => !Array.isArray(list) && usualEvents.includes(event))
    .map(([event, list]) => ({
      ...at('hooks', event),
      why: `${event} holds no list`,
      fix: 'Put its hooks in [ ].',
      edits: isMap(list) ? [{ file, kind: 'set', path: ['hooks', event], value: [list] }] : undefined,
    }));
}

/** In a settings file, one entry that Copilot refuses drops every other. */
function entryFaults(source: ProgramFile, said: string, hookTrial: HookTrial | undefined): FileFault[] {
  const hooks = hooksIn(source).filter(({ event }) => hookTrial?.knows(event));
  const faults = hooks.flatMap((hook) => {
    const fired = hookTrial?.firings(hook);
    const isNamed = said.toLowerCase().includes(`.${hook.event.toLowerCase()}[`);
    const ofMatcher =
      (fired ? fired.length === 0 : isNamed) && said.includes('matcher') ? matcherFlawOf(hook) : undefined;
    const flaw = flawOf(hook);
    const ofEntry = flaw?.isClaudes && !said.includes('.type') ? undefined : flaw;
    return [ofMatcher ?? [], ofEntry ?? []].flat().map(({ keys, why, fix, edits }) => {
      return { line: source.lineOf(keys), subject: keys.join('.'), fix, edits, why: `of a ${hook.event} hook: ${why}` };
    });
  });
  return lastOfEach(faults, ({ subject }) => subject);
}

const unknownFault: FileFault = {
  line: 1,
  subject: '',
  why: 'it refuses a value',
  fix: 'Correct the value that Copilot names.',
};

export function judgeDroppedFiles(
  survey: CopilotSurvey,
  fileTrial: FileTrial,
  hookTrial: HookTrial | undefined,
): Finding[] {
  return hookSources(survey).flatMap((source): Finding[] => {
    const said = fileTrial.took(source) ? undefined : fileTrial.complaintAbout(source);
    const isSettings = survey.settingsFiles.includes(source);
    if (!said || source.text.trim() === '' || (!isSettings && !isMeantForHooks(source))) return [];
    // In Claude Code's file, only the hooks that Copilot could have run count as lost.
    const isLoss = hooksIn(source).some((hook) => hookTrial?.knows(hook.event) && !flawOf(hook)?.isClaudes);
    if (source.isShared && source.meant && !isLoss) return [];
    const syntax = syntaxFault(source);
    const found = syntax
      ? [syntax]
      : [...shapeFaults(source, said), ...(isSettings ? entryFaults(source, said, hookTrial) : [])];
    return (found.length > 0 ? found : [unknownFault]).map(({ why, ...fault }) => ({
      code: 'settings-dropped',
      file: source.file,
      ...fault,
      message: `Copilot ignores this file, with every hook in it, because ${why}.`,
      evidence: syntax
        ? 'No hook ran from a stand-in with the same fault. Only the log in ~/.copilot/logs says so.'
        : `No hook ran from a stand-in with the same keys. Only Copilot's log says so: ${said}`,
      cause: `${source.file} ${why.replace(/^of a \w+ hook: /, '')}`,
    }));
  });
}

/** Copilot skips a capitalised event that holds no list, and keeps the rest of the file. */
export const judgeSkippedEvents = (source: ProgramFile, hookTrial: HookTrial): Finding[] =>
  isMap(source.meant?.hooks) && !hookTrial.ran('single')
    ? shapeFaults(source, '').map(({ why, ...fault }) => ({
        code: 'setting-skipped',
        file: source.file,
        ...fault,
        severity: 'error',
        message: `A hook never runs, because ${why}.`,
        evidence: 'A stand-in that stood in no list did not run.',
      }))
    : [];

/** In a repository of dotfiles, .copilot is meant for a home. */
export const isForHome = ({ files }: CopilotSurvey, file: string): boolean =>
  file.includes('.copilot/') &&
  files.some((one) => /^(\.\.\/)*\.(bashrc|zshrc|gitconfig|profile|copilot\/(config|settings)\.json)$/.test(one));

export function judgeMisplacedFiles(survey: CopilotSurvey, fileTrial: FileTrial): Finding[] {
  const known = survey.hooks.map(({ command }) => command);
  const misnamed = survey.hookFiles.filter(({ file }) => !file.endsWith('.json') && !isInHome(file));
  return [...survey.strayFiles, ...misnamed].flatMap((source): Finding | [] => {
    const { file } = source;
    const hooks = hooksIn(source).filter(({ event }) => usualEvents.includes(event));
    const isLost = hooks.some(({ command }) => misnamed.includes(source) || !known.includes(command));
    if (isForServers(source) || !isLost || fileTrial.took(source) || isForHome(survey, file)) return [];
    const to = spell(survey, `.github/hooks/${path.posix.parse(file).name}.json`);
    return {
      ...aboutFile('misplaced', file),
      message: "Copilot doesn't read this file, so its hooks never run.",
      evidence: 'A stand-in hook in the same file did not run.',
      fix: `Move it to ${to}.`,
      edits: survey.files.includes(to) || syntaxFault(source) ? undefined : [{ file, kind: 'move-file', to }],
    };
  });
}

/** The settings file that turns every hook off, if the last one with `disableAllHooks` does. */
export function findDisablingFile({ settingsFiles }: CopilotSurvey): ProgramFile | undefined {
  const last = settingsFiles.findLast(({ value }) => value?.disableAllHooks !== undefined);
  return last?.value?.disableAllHooks === true ? last : undefined;
}

export function judgeDisabledHooks(survey: CopilotSurvey, fileTrial: FileTrial): Finding[] {
  const source = findDisablingFile(survey);
  const files = hookSources(survey).filter(({ meant }) => Object.keys(mapAt(meant?.hooks)).length > 0);
  if (!source || /^~|\.local\.json$/.test(source.file) || files.length === 0 || files.some(fileTrial.took)) return [];
  return [
    {
      code: 'hook-disabled',
      ...placeIn(source, ['disableAllHooks']),
      subject: 'disableAllHooks',
      message: `No hook runs, in ${files.map(({ file }) => file).join(' or ')}.`,
      evidence: 'With this key, no stand-in hook ran from those files.',
      fix: 'Remove the key, or move it to your own settings.local.json.',
    },
  ];
}
