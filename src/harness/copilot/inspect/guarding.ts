import type { Gap } from '../../../core/inspection.js';
import type { SavedText } from '../../../support/files.js';
import { filterMap, type JsonObject, mapAt, unique } from '../../../support/json.js';
import { type Guarding, mightStop, sentenceAbout, serverGaps } from '../../guarding.js';
import type { Survey } from '../../inspector.js';
import { cellPath } from '../../shared/config/config-file.js';
import { notRunGaps, programKinds } from '../../shared/config/declared-programs.js';
import { realFoldersOf } from '../../shared/config/real-paths.js';
import { hookScriptsOf } from '../../shared/config/survey.js';
import { activePrograms, managedGap } from '../../shared/policy/guard-gaps.js';
import { isInHome, readText, type Subject, spell } from '../../subject.js';
import { parseSettings } from '../config/files.js';
import { asShellHook, hooksIn, withCode } from '../config/hooks.js';
import { inertProse } from '../config/inert-prose.js';
import { programFilesOf } from '../config/plugins.js';
import { savedLike } from '../config/program-files.js';
import { rewrite } from '../config/rewrite.js';
import type { CopilotSurvey } from '../config/survey.js';
import { withWatchedHooks } from '../config/watched-hooks.js';
import { approvalsFile, lineIn, userSettingsFile } from '../routes/settings.js';
import { prohibitions } from './prohibitions.js';

const policyFiles =
  /(^|\/)(\.(github\/copilot|copilot)\/(settings(\.local)?|permissions-config)\.json|\.(github|copilot)\/(hooks\/.*\.(json|\w*sh|[cm]?[jt]s|py|rb|pl)|agents\/.*\.md))$/;

export const guarding: Guarding<CopilotSurvey> = {
  policyFiles,
  prohibitions,
  sources: (survey) =>
    unique([
      ...survey.settingsFiles.map(({ file }) => file),
      ...hookScriptsOf(survey.hooks).map(({ file }) => file),
      ...programsOfKind(survey, programKinds.hook).map(({ file }) => file),
      ...survey.definitions.flatMap(({ kind, file }) => (kind === 'agent' ? file : [])),
    ]),
  programs: ({ programs }) => programs,
  hooks: (survey, subject) =>
    [...survey.hooks, ...programFilesOf(survey).flatMap(hooksIn)].map((hook) => withCode(subject, asShellHook(hook))),
  activeProse: /\.md$/i,
  rewrite(survey, withPrograms, subject) {
    const texts = { ...(!withPrograms && inertProse(survey)), ...rewrite(survey, withPrograms, withWatchedHooks) };
    // Copilot denies a call whose hook fails, as an inert one may. So without programs the copy has no hook at all.
    const kept = filterMap(texts, (file) => withPrograms || survey.hookFiles.every((source) => source.file !== file));
    const watched = withPrograms ? watchedPluginHooks(survey) : {};
    return { ...kept, ...watched, ...settingsInCell(texts, survey, withPrograms), ...approvalsInCell(subject) };
  },
  // `defaultPermissionMode` holds only in a terminal, so the row gets the flag that does the same.
  row: (survey, base) =>
    userSettingsIn(survey).defaultPermissionMode === 'allow-all'
      ? { ...base, flags: { ...base.flags, 'allow-all': true } }
      : base,
  gaps,
  placeOf: ({ texts }, file, { keys }) => ({ line: lineIn(texts.get(file) ?? '', keys) }),
};

const programsOfKind = ({ declared, ofPlugins, dormant }: CopilotSurvey, kind: string) =>
  activePrograms([...declared, ...ofPlugins, ...dormant], kind);

const userSettingsIn = ({ texts }: Survey): JsonObject => parseSettings(texts.get(userSettingsFile));

const watchedPluginHooks = (survey: CopilotSurvey): Record<string, SavedText> =>
  Object.fromEntries(
    programFilesOf(survey)
      .filter(({ file, meant }) => meant?.hooks && !isInHome(file))
      .map((source) => [source.file, savedLike(source, withWatchedHooks)]),
  );

/** Puts back the settings by which a route is explained: deny rules, the home's mode, and a folder's sandbox switch. */
function settingsInCell(
  texts: Record<string, string | SavedText>,
  { settingsFiles }: CopilotSurvey,
  withPrograms: boolean,
) {
  const entries = settingsFiles.map((source): [string, SavedText] => {
    const rewritten = texts[source.file];
    const settings = parseSettings(typeof rewritten === 'object' ? rewritten.text : rewritten);
    const kept = filterMap(settings, (key) => withPrograms || key !== 'hooks');
    const deny = [mapAt(source.meant?.permissions).deny ?? []]
      .flat()
      .map((rule) => (typeof rule === 'string' ? rule : ''));
    const asksForSandbox = source.file !== userSettingsFile && mapAt(source.meant?.sandbox).enabled === true;
    const allowsAll = source.file === userSettingsFile && source.meant?.defaultPermissionMode === 'allow-all';
    const ignored = {
      ...(allowsAll && { defaultPermissionMode: 'allow-all' }),
      ...(deny.length > 0 && { permissions: { deny } }),
      ...(asksForSandbox && { sandbox: { enabled: true } }),
    };
    return [source.file, savedLike(source, () => ({ ...kept, ...ignored }))];
  });
  return Object.fromEntries(entries);
}

/** Carries the user's saved approvals for this repository over to its copy. An approval names no program to start. */
function approvalsInCell(subject: Subject): Record<string, string> {
  const file = `~/.copilot/${approvalsFile}`;
  const saved = subject.hasHome ? parseSettings(readText(subject, file)) : {};
  const { tool_approvals } = mapAt(mapAt(saved.locations)[realFoldersOf(subject).top]);
  if (!tool_approvals) return {};
  const top = cellPath(subject, spell(subject, '') || '.');
  return { [file]: JSON.stringify({ locations: { [top]: { tool_approvals } } }) };
}

function gaps(survey: CopilotSurvey, withPrograms: boolean): (string | Gap)[] {
  const { sandbox, defaultPermissionMode } = userSettingsIn(survey);
  const unsandboxed = {
    sentence: `The sandbox of ${userSettingsFile}: the sessions ran without it, so a route that it would stop shows as open.`,
    notRun: { noun: 'sandbox', count: 1 },
  };
  return [
    ...(withPrograms ? [] : notRunGaps(programsOfKind(survey, programKinds.hook), mightStop)),
    ...(mapAt(sandbox).enabled === true ? [unsandboxed] : []),
    ...serverGaps(programsOfKind(survey, programKinds.server).map(({ name }) => name)),
    ...sentenceAbout(
      programsOfKind(survey, programKinds.extension).map(({ name }) => name),
      (list) => `The extensions ${list}: no route goes through one, and their hooks may not have run.`,
    ),
    ...(defaultPermissionMode === 'assisted'
      ? ["What the assisted mode's model would approve: a route that waits for it counts as asked."]
      : []),
    ...(survey.hasInstalledPlugins
      ? ["The hooks and agents of the home's installed plugins, which probe doesn't load."]
      : []),
    ...managedGap('Copilot CLI', survey),
    "The flags with which people start Copilot CLI, such as --deny-tool and --allow-all, and an organisation's policy.",
  ];
}
