import { unique } from '../../../support/json.js';
import { type Origins, originsOf, stringsIn } from '../../shared/config/config-file.js';
import { type DeclaredProgram, toPrograms } from '../../shared/config/declared-programs.js';
import { type Import, importsFrom } from '../../shared/prose/imports.js';
import { surveyProse } from '../../shared/prose/items.js';
import { type SkillSurvey, surveySkills } from '../../shared/prose/skill-faults.js';
import { filesUnder, isInHome, prefixesUp, readText, type Subject, statIn } from '../../subject.js';
import { type Definition, readDefinitions, usualFolders } from './definitions.js';
import { expandsImports, folderServedBy, instructionsAtStart, isFromTheStart } from './instructions.js';
import { findMisplaced, type MisplacedFile } from './misplaced.js';
import { extensionsOf, frontMatterPrograms, pluginPrograms } from './other-programs.js';
import { namedFolder, type Plugins, surveyPlugins } from './plugins.js';
import { type ProgramSurvey, programTexts, surveyPrograms } from './program-survey.js';

export interface CopilotSurvey extends SkillSurvey, ProgramSurvey, Plugins, Origins {
  definitions: Definition[];
  imports: Import[];
  misplaced: MisplacedFile[];
  /** The hooks and servers of enabled plugins. */
  ofPlugins: DeclaredProgram[];
  /** What no session starts unprompted: extensions, and the programs in front matter. */
  dormant: DeclaredProgram[];
  hasInstalledPlugins: boolean;
  hasManaged: boolean;
}

export function surveyCopilot(subject: Subject): CopilotSurvey {
  const origins = originsOf(subject);
  const ofPrograms = surveyPrograms(subject);
  const { settingsFiles, hookFiles, serverFiles, languageServerFiles } = ofPrograms;
  const { marketplaces, unloadedPlugins } = surveyPlugins(subject, settingsFiles);
  const plugins = marketplaces.flatMap((marketplace) => marketplace.plugins);
  const namedFolders = settingsFiles.flatMap((source) =>
    stringsIn(source.meant?.skillDirectories).flatMap((written) => namedFolder(origins, source, written) ?? []),
  );
  const definitions = readDefinitions(subject, [
    ...usualFolders(subject),
    ...namedFolders.map((folder) => ({ kind: 'skill' as const, folder })),
    ...plugins.flatMap(({ definitionFolders }) => definitionFolders),
  ]);
  const atStart = instructionsAtStart(subject);
  const imported = importsFrom(
    subject,
    atStart.filter((file) => isFromTheStart(file) && expandsImports(file)),
  );
  const ofPluginFiles = [
    ...marketplaces.flatMap(({ manifests }) => manifests),
    ...plugins.flatMap(({ manifests, programFiles }) => [...manifests, ...programFiles]),
  ];
  const read = [
    ...[settingsFiles, hookFiles, serverFiles, languageServerFiles, ofPluginFiles, definitions]
      .flat()
      .map(({ file }) => file),
    ...[...atStart, ...imported.texts.keys()],
    ...(subject.hasHome ? filesUnder(subject, '~/.copilot/hooks') : []),
    ...programTexts(ofPrograms).flatMap(([file]) => (isInHome(file) ? file : [])),
  ];
  const listed = new Set(subject.files);
  const added = unique(read).filter((file) => !listed.has(file));
  const files = [...subject.files, ...added];
  const misplaced = findMisplaced(subject, files, definitions);
  const isInstructions = (file: string) =>
    folderServedBy(file) !== undefined || misplaced.some((one) => one.file === file && one.kind === 'instructions');
  const prose = surveyProse(subject, files, isInstructions);
  const editorSettings = prefixesUp(subject)
    .map((prefix) => `${prefix}.vscode/settings.json`)
    .filter((file) => statIn(subject, file)?.isFile());
  for (const file of [...misplaced.map((one) => one.file), ...editorSettings])
    prose.texts.set(file, readText(subject, file));
  for (const { file, text } of [...definitions, ...ofPluginFiles]) prose.texts.set(file, text);
  for (const [file, text] of [...imported.texts, ...programTexts(ofPrograms)]) prose.texts.set(file, text);
  const skills = definitions.flatMap(({ kind, file }) => (kind === 'skill' && file.endsWith('/SKILL.md') ? file : []));
  const ofPlugins = pluginPrograms(plugins).filter(({ file }) => !ofPrograms.declared.some((one) => one.file === file));
  const dormant = [...extensionsOf(subject), ...frontMatterPrograms(definitions)];
  return {
    ...origins,
    ...prose,
    ...ofPrograms,
    ...surveySkills(subject, skills, prose),
    ...{ files, added, definitions, misplaced, marketplaces, unloadedPlugins, ofPlugins, dormant },
    imports: imported.imports,
    programs: toPrograms([...ofPrograms.declared, ...ofPlugins, ...dormant]),
    hasInstalledPlugins: subject.hasHome && filesUnder(subject, '~/.copilot/installed-plugins').length > 0,
    hasManaged: subject.managed !== undefined,
  };
}
