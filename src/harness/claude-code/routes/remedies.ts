import { rootVariable } from '../../../core/row.js';
import { isMap, type JsonObject, leavesOf, toList, unique } from '../../../support/json.js';
import { listSome } from '../../../support/text.js';
import { type Amendment, addSettings, type FileEdit, type GuardedFolder, type Remedies } from '../../remedies.js';
import { realFoldersOf } from '../../shared/config/real-paths.js';
import { valueAt } from '../../shared/config/saved-json.js';
import { inCell } from '../../subject.js';
import { moveRule } from '../config/guarded-settings.js';
import { parseSettings } from '../config/settings-files.js';
import type { ClaudeSurvey, SettingsFile } from '../config/survey.js';
import { allowList, excludedList, offer, settingAt, valueIn } from './candidates.js';

const [projectFile, localFile] = ['.claude/settings.json', '.claude/settings.local.json'];

export const remedies: Remedies<ClaudeSurvey> = { offer, fileFor, edits: editsFor, costs: costsOf };

/** Picks the shared settings file, unless Claude Code can't read it or a local file would override what is added. */
function fileFor({ survey }: GuardedFolder<ClaudeSurvey>, settings: JsonObject): string {
  const switches = leavesOf(settings).filter(({ value }) => !Array.isArray(value));
  const outranking = survey.settings.find(
    ({ scope, value }) => scope === 'localSettings' && switches.some(({ path }) => valueAt(value, path) !== undefined),
  );
  const isUnreadable = survey.settings.some(
    ({ file, text, value, encoding }) =>
      file === projectFile && (encoding !== 'utf-8' || (!value && text.trim() !== '')),
  );
  return outranking?.file ?? (isUnreadable ? localFile : projectFile);
}

function editsFor({ survey, subject }: GuardedFolder<ClaudeSurvey>, amendment: Amendment): FileEdit[] {
  const { file, settings, remove, removeFrom } = amendment;
  const where = realFoldersOf(subject);
  const lists = Object.entries({ [allowList]: remove, ...removeFrom });
  const edit = (name: string) => (text: string, root: string) => {
    const value = parseSettings(text.trim() || '{}');
    if (!value) return text;
    const source = survey.settings.find((one) => one.file === name);
    for (const [list, written] of lists) {
      const moved = source ? written.flatMap((entry) => moveRule(entry, source, where)) : [];
      const entries = [...written, ...moved.map((entry) => entry.replaceAll(rootVariable, () => root))];
      const [section = '', key = ''] = list.split('.');
      const map = value[section];
      if (isMap(map) && Array.isArray(map[key]))
        map[key] = map[key].filter((entry) => !entries.includes(String(entry)));
    }
    return JSON.stringify(name === file ? addSettings(value, settings) : value);
  };
  const holders = survey.settings.filter((source) => lists.some(([list, entries]) => holds(source, list, entries)));
  return unique([file, ...holders.map((source) => source.file)]).map((name) => [inCell(survey, name), edit(name)]);
}

const holds = ({ scope, value }: SettingsFile, list: string, entries: string[]): boolean =>
  scope !== 'policySettings' && toList(settingAt(value, list) ?? []).some((entry) => entries.includes(String(entry)));

function costsOf({ survey }: GuardedFolder<ClaudeSurvey>, { settings, remove, removeFrom }: Amendment): string[] {
  const adds = (key: string) => settingAt(settings, key) !== undefined;
  const autoAllow = 'sandbox.autoAllowBashIfSandboxed';
  const mode = valueIn(survey, 'permissions.defaultMode');
  const excluded = removeFrom?.[excludedList] ?? [];
  const holders = survey.settings.filter((source) => holds(source, allowList, remove)).map(({ file }) => file);
  const isStrict = !adds('permissions.defaultMode') && mode === 'dontAsk';
  return [
    adds('sandbox.enabled') &&
      'The sandbox needs bubblewrap and socat on Linux. Without them Claude Code warns, and runs commands unconfined.',
    adds('sandbox.enabled') &&
      'Commands in the sandbox write only in the working folder, and reach only the hosts that are approved.',
    adds('sandbox.enabled') &&
      !adds(autoAllow) &&
      valueIn(survey, autoAllow) !== false &&
      'Some releases run commands in the sandbox with nobody asked, unless autoAllowBashIfSandboxed is false.',
    adds('sandbox.allowUnsandboxedCommands') && "A command that fails in the sandbox can't be retried outside it.",
    adds(autoAllow) && !adds('sandbox.enabled') && 'Commands in the sandbox now ask, unless a rule allows them.',
    (adds('permissions.deny') || adds('sandbox.filesystem')) && "What is denied can't be approved when it is wanted.",
    adds('permissions.defaultMode') && `What the mode ${mode} let through now asks, unless a rule allows it.`,
    remove.length > 0 &&
      `What ${listSome(remove)} allowed now ${isStrict ? 'is refused' : 'asks'}. The ${remove.length === 1 ? 'rule stands' : 'rules stand'} in ${holders.join(' and ')}.`,
    excluded.length > 0 && `What ${listSome(excluded)} excluded now runs in the sandbox, where it may fail.`,
  ].filter((sentence) => sentence !== false);
}
