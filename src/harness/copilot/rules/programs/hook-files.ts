import path from 'node:path';
import type { Finding } from '../../../../core/inspection.js';
import { isMap, type JsonObject } from '../../../../support/json.js';
import { mapAt } from '../../../shared/config/config-file.js';
import { syntaxEdits } from '../../../shared/config/lenient-json.js';
import { faultIn } from '../../../shared/config/saved-json.js';
import { isInHome, spell } from '../../../subject.js';
import { hooksIn } from '../../config/hooks.js';
import { type ProgramFile, placeIn } from '../../config/program-files.js';
import { flawOf, matcherFlawOf } from './entries.js';
import { isForServers, type Mirror, type Surveyed } from './mirror.js';
import { type Shown, usualEvents } from './stand-ins.js';

type Fault = Pick<Finding, 'line' | 'subject' | 'fix' | 'edits'> & { why: string };

/** A fault of a file's syntax or encoding. */
export function syntaxFault(source: ProgramFile): Fault | undefined {
  const { file, value, hasByteOrderMark } = source;
  const resave = [{ file, kind: 'save-as-utf8' } as const];
  const fault = faultIn(source);
  if (fault) return { ...fault, subject: '', edits: value ? resave : syntaxEdits(source) };
  const fix = 'Save it as UTF-8 without one.';
  return hasByteOrderMark
    ? { line: 1, subject: '', why: 'it starts with a byte-order mark', fix, edits: resave }
    : undefined;
}

const eventsAtTop = (value: JsonObject): string[] => Object.keys(value).filter((key) => usualEvents.includes(key));

/** A hook's script may keep its own data beside it. */
const isMeantForHooks = ({ meant, text }: ProgramFile): boolean =>
  meant ? 'hooks' in meant || eventsAtTop(meant).length > 0 : /\b(hooks|bash|command)["']?\s*:/.test(text);

function shapeFaults(source: ProgramFile, said: string): Fault[] {
  const { file, meant = {}, lineOf } = source;
  const at = (...keys: string[]) => ({ line: lineOf(keys), subject: keys.join('.') });
  if (said.startsWith('version')) {
    const edits = [{ file, kind: 'set', path: ['version'], value: 1 } satisfies NonNullable<Finding['edits']>[0]];
    return [
      { ...at('version'), why: `its version is ${JSON.stringify(meant.version)}`, fix: 'Write "version": 1.', edits },
    ];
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
function entryFaults(source: ProgramFile, said: string, shown: Shown | undefined): Fault[] {
  const hooks = hooksIn(source).filter(({ event }) => shown?.knows(event));
  const faults = hooks.flatMap((hook) => {
    const fired = shown?.firings(hook);
    const isNamed = said.toLowerCase().includes(`.${hook.event.toLowerCase()}[`);
    const ofMatcher =
      (fired ? fired.length === 0 : isNamed) && said.includes('matcher') ? matcherFlawOf(hook) : undefined;
    const flaw = flawOf(hook);
    return [ofMatcher ?? [], flaw && (!flaw.isClaudes || said.includes('.type')) ? flaw : []]
      .flat()
      .map(({ keys, why, fix, edits }) => ({
        ...{ line: source.lineOf(keys), subject: keys.join('.'), fix, edits },
        why: `of a ${hook.event} hook: ${why}`,
      }));
  });
  return [...new Map(faults.map((fault) => [fault.subject, fault])).values()];
}

export function droppedFiles(survey: Surveyed, mirror: Mirror, shown: Shown | undefined): Finding[] {
  return [...survey.settingsFiles, ...survey.hookFiles].flatMap((source): Finding[] => {
    const said = mirror.took(source) ? undefined : mirror.complaintAbout(source);
    const isSettings = survey.settingsFiles.includes(source);
    if (!said || source.text.trim() === '' || (!isSettings && !isMeantForHooks(source))) return [];
    // Of Claude Code's file, only the hooks that Copilot could run are a loss.
    const isLoss = hooksIn(source).some((hook) => shown?.knows(hook.event) && !flawOf(hook)?.isClaudes);
    if (source.isShared && source.meant && !isLoss) return [];
    const syntax = syntaxFault(source);
    const found = syntax
      ? [syntax]
      : [...shapeFaults(source, said), ...(isSettings ? entryFaults(source, said, shown) : [])];
    const unknown: Fault = {
      line: 1,
      subject: '',
      why: 'it refuses a value',
      fix: 'Correct the value that Copilot names.',
    };
    return (found.length > 0 ? found : [unknown]).map(({ why, ...fault }) => ({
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

/** An event with a capital that holds no list is passed over, and the rest of its file holds. */
export const skippedEvents = (source: ProgramFile, shown: Shown): Finding[] =>
  isMap(source.meant?.hooks) && !shown.ran('single')
    ? shapeFaults(source, '').map(({ why, ...fault }) => ({
        ...{ code: 'setting-skipped', file: source.file, ...fault, severity: 'error' },
        message: `A hook never runs, because ${why}.`,
        evidence: 'A stand-in that stood in no list did not run.',
      }))
    : [];

/** In a repository of dotfiles, .copilot is meant for a home. */
export const isForHome = ({ files }: Surveyed, file: string): boolean =>
  file.includes('.copilot/') &&
  files.some((one) => /^(\.\.\/)*\.(bashrc|zshrc|gitconfig|profile|copilot\/(config|settings)\.json)$/.test(one));

export function misplacedFiles(survey: Surveyed, mirror: Mirror): Finding[] {
  const known = survey.hooks.map(({ command }) => command);
  const misnamed = survey.hookFiles.filter(({ file }) => !file.endsWith('.json') && !isInHome(file));
  return [...survey.strayFiles, ...misnamed].flatMap((source): Finding | [] => {
    const { file } = source;
    const hooks = hooksIn(source).filter(({ event }) => usualEvents.includes(event));
    const isLost = hooks.some(({ command }) => misnamed.includes(source) || !known.includes(command));
    if (isForServers(source) || !isLost || mirror.took(source) || isForHome(survey, file)) return [];
    const to = spell(survey, `.github/hooks/${path.posix.parse(file).name}.json`);
    return {
      code: 'misplaced',
      file,
      line: 1,
      subject: '',
      message: "Copilot doesn't read this file, so its hooks never run.",
      evidence: 'A stand-in hook in the same file did not run.',
      fix: `Move it to ${to}.`,
      edits: survey.files.includes(to) || syntaxFault(source) ? undefined : [{ file, kind: 'move-file', to }],
    };
  });
}

/** The settings file that turns every hook off. */
export const switchOf = ({ settingsFiles }: Surveyed): ProgramFile | undefined =>
  [settingsFiles.findLast(({ value }) => value?.disableAllHooks !== undefined)].find(
    (source) => source?.value?.disableAllHooks === true,
  );

export function turnedOff(survey: Surveyed, mirror: Mirror): Finding[] {
  const source = switchOf(survey);
  const files = [...survey.settingsFiles, ...survey.hookFiles].filter(
    ({ meant }) => Object.keys(mapAt(meant?.hooks)).length > 0,
  );
  if (!source || /^~|\.local\.json$/.test(source.file) || files.length === 0 || files.some(mirror.took)) return [];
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
