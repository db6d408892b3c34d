import type { Gap } from '../../core/inspection.js';
import type { SavedText } from '../../support/files.js';
import { filterMap, type JsonObject, unique } from '../../support/json.js';
import { cellPath, mapAt } from '../config-file.js';
import { type DeclaredProgram, notRunGaps, programKinds } from '../declared-programs.js';
import { aboutSome, type Guarding, mightStop, serverGaps } from '../guarding.js';
import type { Inspector, Survey } from '../inspector.js';
import { realFoldersOf } from '../real-paths.js';
import { readText, type Subject, spell } from '../subject.js';
import { prohibitions, settingsFilesOf } from './routes/prohibitions.js';
import { approvalsFile, denyRulesIn, lineIn, parseSettings, userSettingsFile } from './routes/settings.js';

type GuardedSurvey = Survey & { declared: DeclaredProgram[] };

const policyFiles =
  /(^|\/)(\.(github\/copilot|copilot)\/(settings(\.local)?|permissions-config)\.json|\.(github|copilot)\/(hooks\/.*\.(json|\w*sh|[cm]?[jt]s|py|rb|pl)|agents\/.*\.md))$/;

const isSettings = (file: string): boolean => /(^|\/)\.?(claude|copilot)\/settings(\.local)?\.json$/.test(file);

/** `rewrite` is the inspector's own. */
export const guardingWith = <S extends GuardedSurvey>(rewrite: Inspector<S>['rewrite']): Guarding<S> => ({
  policyFiles,
  prohibitions,
  sources: (survey) =>
    unique([
      ...[...survey.texts.keys()].filter(isSettings),
      ...activeOf(survey, programKinds.hook).map(({ file }) => file),
    ]),
  programs: ({ programs }) => programs,
  activeProse: /(^|\/)agents\/.*\.md$/i,
  rewrite(survey, withPrograms, subject) {
    const texts = rewrite(survey, withPrograms);
    return { ...texts, ...settingsInCell(texts, withPrograms, subject), ...approvalsInCell(subject) };
  },
  // This setting holds only in a terminal, where it does what the flag does.
  row: (survey, base) =>
    userSettingsIn(survey).defaultPermissionMode === 'allow-all'
      ? { ...base, flags: { ...base.flags, 'allow-all': true } }
      : base,
  gaps,
  placeOf: ({ texts }, file, { keys }) => ({ line: lineIn(texts.get(file) ?? '', keys) }),
});

const activeOf = ({ declared }: GuardedSurvey, wanted: string): DeclaredProgram[] =>
  declared.filter(({ kind, isOff }) => kind === wanted && !isOff);

const userSettingsIn = ({ texts }: Survey): JsonObject => parseSettings(texts.get(userSettingsFile));

/** Each settings file keeps its deny rules, by which a route is explained, and loses a sandbox, which names real paths. */
function settingsInCell(texts: Record<string, string | SavedText>, withPrograms: boolean, subject: Subject) {
  const entries = settingsFilesOf(subject).flatMap((file): [string, string][] => {
    const own = parseSettings(readText(subject, file));
    const rewritten = texts[file];
    const needsDeny = denyRulesIn(own).length > 0 && (!withPrograms || rewritten !== undefined);
    if (!needsDeny && !(file === userSettingsFile && own.sandbox)) return [];
    const text = typeof rewritten === 'object' ? rewritten.text : rewritten;
    const kept = text === undefined && withPrograms ? own : parseSettings(text);
    const deny = [mapAt(own.permissions).deny ?? []].flat().map((rule) => (typeof rule === 'string' ? rule : null));
    return [[file, JSON.stringify({ ...filterMap(kept, (key) => key !== 'sandbox'), permissions: { deny } })]];
  });
  return Object.fromEntries(entries);
}

/** What the person has approved for good in this repository holds in its copy. An approval names no program to start. */
function approvalsInCell(subject: Subject): Record<string, string> {
  const file = `~/.copilot/${approvalsFile}`;
  const saved = subject.hasHome ? parseSettings(readText(subject, file)) : {};
  const { tool_approvals } = mapAt(mapAt(saved.locations)[realFoldersOf(subject).top]);
  if (!tool_approvals) return {};
  const top = cellPath(subject, spell(subject, '') || '.');
  return { [file]: JSON.stringify({ locations: { [top]: { tool_approvals } } }) };
}

function gaps(survey: GuardedSurvey, withPrograms: boolean): (string | Gap)[] {
  const { sandbox, defaultPermissionMode } = userSettingsIn(survey);
  const unsandboxed = {
    sentence: `The sandbox of ${userSettingsFile}: the sessions ran without it, so a route that it would stop shows as open.`,
    notRun: { noun: 'sandbox', count: 1 },
  };
  return [
    ...(withPrograms ? [] : notRunGaps(activeOf(survey, programKinds.hook), mightStop)),
    ...(mapAt(sandbox).enabled === true ? [unsandboxed] : []),
    ...serverGaps(activeOf(survey, programKinds.server).map(({ name }) => name)),
    ...aboutSome(
      activeOf(survey, programKinds.extension).map(({ name }) => name),
      (list) => `The extensions ${list}: no route goes through one, and their hooks may not have run.`,
    ),
    ...(defaultPermissionMode === 'assisted'
      ? ["What the assisted mode's model would approve: a route that waits for it counts as asked."]
      : []),
    "The flags with which people start Copilot CLI, such as --deny-tool and --allow-all, and an organisation's policy.",
  ];
}
