import type { Finding } from '../../../../core/inspection.js';
import type { Row } from '../../../../core/row.js';
import { mapAt, unique } from '../../../../support/json.js';
import { slipOf } from '../../../../support/text.js';
import type { Trials } from '../../../inspector.js';
import { readGroups } from '../../../shared/config/hooks.js';
import { logOf } from '../../../shared/hooks/stand-ins.js';
import type { HookSource } from '../../config/hook-survey.js';
import type { CodexSurvey } from '../../config/survey.js';
import { renameKey } from '../../config/toml-edits.js';
import { placeIn } from '../../config/toml-file.js';
import { badValueRow, ignoresKey, readsKey } from '../experiments.js';
import { type HookBehaviour, switchRow, triedEvents } from './stand-ins.js';

/** This list only picks the name to try in place of a misspelt one. */
const usualEvents = [
  ...triedEvents,
  ...['PermissionRequest', 'PreCompact', 'PostCompact', 'SessionEnd', 'SubagentStart', 'SubagentStop'],
];

const eventsIn = ({ source }: HookSource): string[] =>
  Object.entries(mapAt(source.value?.hooks)).flatMap(([event, groups]) =>
    typeof groups === 'object' && Object.keys(groups ?? {}).length > 0 && !/^(state$|[_$/#])/.test(event) ? event : [],
  );

const eventRow = (event: string): Row => badValueRow(['hooks', event]);
const meantBy = (event: string) => (usualEvents.includes(event) ? undefined : slipOf(event, usualEvents));

/** The strongest setting of the `hooks` feature, if it turns hooks off. */
function findOffSwitch({ configs, hooks }: CodexSurvey) {
  const set = configs.flatMap((config) =>
    Object.entries(mapAt(config.value?.features)).flatMap(([key, value]) =>
      /^(codex_)?hooks$/.test(key) ? { config, key, value } : [],
    ),
  );
  const last = set.at(-1);
  if (hooks.length === 0 || last?.value !== false || set.some(({ config, value }) => value && config === last.config))
    return undefined;
  return { ...last, row: switchRow('hooks, switched off', { features: { [last.key]: false } }) };
}

export function eventRows(survey: CodexSurvey): Row[] {
  const doubtful = unique(survey.hookSources.flatMap(eventsIn)).filter((event) => !triedEvents.includes(event));
  const tried = doubtful.slice(0, 30).flatMap((event) => [event, meantBy(event) ?? []].flat());
  // PreToolUse is the control: every release has that event.
  const rows = tried.length > 0 ? [...tried, 'PreToolUse'].map(eventRow) : [];
  const off = findOffSwitch(survey);
  return off ? [...rows, off.row] : rows;
}

export const isUnknownEvent = (event: string, trials: Trials): boolean =>
  readsKey(trials, eventRow('PreToolUse')) && ignoresKey(trials, eventRow(event));

/** The hooks that Codex never sees: under an event that it doesn't have, outside a group's list, or switched off. */
export const judgeEvents = (survey: CodexSurvey, trials: Trials, seen: HookBehaviour): Finding[] => [
  ...survey.hookSources.flatMap((from) => [
    ...eventsIn(from).flatMap((event) => (isUnknownEvent(event, trials) && unknownEvent(from, event, trials)) || []),
    ...(seen.ran('flat') ? [] : flatHooks(from, trials)),
  ]),
  ...switchedOff(survey, trials),
];

function unknownEvent({ source, isShared }: HookSource, event: string, trials: Trials): Finding | undefined {
  const meant = [meantBy(event)].find((name) => name && readsKey(trials, eventRow(name)));
  if (isShared && (!meant || meant in mapAt(source.value?.hooks))) return undefined;
  return {
    code: 'setting-ignored',
    ...placeIn(source, ['hooks', event]),
    subject: `hooks.${event}`,
    message: `The hooks under ${event} never run: Codex ${trials.version} has no such event.`,
    evidence: 'It started with a value there that no event takes, and exited on the same under PreToolUse.',
    fix: meant ? `Did you mean ${meant}?` : 'Move them to an event that Codex has, or remove them.',
    ...(meant && { severity: 'error', edits: isShared ? undefined : renameKey(source, ['hooks', event], meant) }),
  };
}

const flatHooks = ({ source }: HookSource, trials: Trials): Finding[] =>
  readGroups(source.value?.hooks, ['hooks'])
    .filter(({ event, group }) => group.command && !group.hooks && !isUnknownEvent(event, trials))
    .map(({ event, group, keys }) => ({
      code: 'setting-ignored',
      ...placeIn(source, [...keys, 'command']),
      subject: `${event} ${group.command}`,
      message: `The ${event} hook never runs: its command stands outside a hooks list.`,
      evidence: 'A stand-in that was written in the same way did not run.',
      fix: source.file.endsWith('.toml')
        ? `Put it under [[hooks.${event}.hooks]], with type = "command".`
        : 'Put it in "hooks": [{"type": "command", "command": …}], beside the matcher.',
      severity: 'error',
      cause: 'a command outside a hooks list',
    }));

function switchedOff(survey: CodexSurvey, trials: Trials): Finding[] {
  const off = findOffSwitch(survey);
  const trial = off && trials.get(off.row.id);
  if (!trial || logOf(trial).length > 0) return [];
  return [
    {
      code: 'hook-disabled',
      ...placeIn(off.config, ['features', off.key]),
      subject: `features.${off.key}`,
      message: `No hook runs, since features.${off.key} is false.`,
      evidence: 'A stand-in ran without that setting, and not with it.',
      fix: 'Remove the setting, or the hooks.',
    },
  ];
}
