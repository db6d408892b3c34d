import { type Origins, originsOf } from '../../shared/config/config-file.js';
import { type DeclaredProgram, toPrograms } from '../../shared/config/declared-programs.js';
import { hookScriptsOf, isFileIn, listSurveyFiles } from '../../shared/config/survey.js';
import { type Import, importsFrom } from '../../shared/prose/imports.js';
import { surveyProse } from '../../shared/prose/items.js';
import { type SkillSurvey, surveySkills } from '../../shared/prose/skill-faults.js';
import { filesUnder, isInHome, prefixesUp, readText, type Subject } from '../../subject.js';
import { extensionsOf, frontMatterPrograms, programsIn } from './declared.js';
import { type DefinitionFile, readDefinitions, usualFolders } from './definitions.js';
import { expandsImports, folderServedBy, instructionsAtStart, isReadAtStart } from './instructions.js';
import { type CopilotMisplacedFile, findMisplaced } from './misplaced.js';
import { type LocalPlugins, programFilesOf, skillFoldersIn, surveyPlugins } from './plugins.js';
import { hookSources, type ProgramSurvey, serverSources, surveyPrograms } from './program-survey.js';

export interface CopilotSurvey extends SkillSurvey, ProgramSurvey, LocalPlugins, Origins {
  definitions: DefinitionFile[];
  imports: Import[];
  misplaced: CopilotMisplacedFile[];
  /** The hooks and servers of enabled plugins. */
  ofPlugins: DeclaredProgram[];
  /** The programs that no session starts by itself: extensions, and those in front matter. */
  dormant: DeclaredProgram[];
  hasInstalledPlugins: boolean;
  hasManaged: boolean;
}

export function surveyCopilot(subject: Subject): CopilotSurvey {
  const origins = originsOf(subject);
  const programs = surveyPrograms(subject);
  const enabled = surveyPlugins(subject, programs.settingsFiles);
  const namedFolders = programs.settingsFiles.flatMap((source) => skillFoldersIn(origins, source));
  const definitions = readDefinitions(subject, [
    ...usualFolders(subject),
    ...namedFolders.map((folder) => ({ kind: 'skill' as const, folder })),
    ...enabled.plugins.flatMap(({ definitionFolders }) => definitionFolders),
  ]);
  const atStart = instructionsAtStart(subject);
  const imported = importsFrom(
    subject,
    atStart.filter((file) => isReadAtStart(file) && expandsImports(file)),
  );
  const pluginFiles = [
    ...enabled.marketplaces.flatMap(({ manifests }) => manifests),
    ...enabled.plugins.flatMap(({ manifests, programFiles }) => [...manifests, ...programFiles]),
  ];
  const sources = [...hookSources(programs), ...serverSources(programs)];
  const scripts = hookScriptsOf(programs.hooks);
  const { files, added } = listSurveyFiles(subject, [
    ...[...sources, ...pluginFiles, ...definitions].map(({ file }) => file),
    ...atStart,
    ...imported.texts.keys(),
    ...(subject.hasHome ? filesUnder(subject, '~/.copilot/hooks') : []),
    ...scripts.map(({ file }) => file).filter(isInHome),
  ]);

  const misplaced = findMisplaced(subject, files, definitions);
  const isInstructions = (file: string) =>
    folderServedBy(file) !== undefined || misplaced.some((one) => one.file === file && one.kind === 'instructions');
  const prose = surveyProse(subject, files, isInstructions);
  const editorSettings = prefixesUp(subject)
    .map((prefix) => `${prefix}.vscode/settings.json`)
    .filter((file) => isFileIn(subject, file));
  for (const file of [...misplaced.map((one) => one.file), ...editorSettings])
    prose.texts.set(file, readText(subject, file));
  for (const { file, text } of [...definitions, ...pluginFiles]) prose.texts.set(file, text);
  for (const [file, text] of imported.texts) prose.texts.set(file, text);
  for (const { file, text } of [...sources, ...programs.strayFiles, ...scripts]) prose.texts.set(file, text);

  const skills = definitions.flatMap(({ kind, file }) => (kind === 'skill' && file.endsWith('/SKILL.md') ? file : []));
  const ofPlugins = programFilesOf(enabled)
    .flatMap(programsIn)
    .filter(({ file }) => !programs.declared.some((one) => one.file === file));
  const dormant = [...extensionsOf(subject), ...frontMatterPrograms(definitions)];
  return {
    ...origins,
    ...prose,
    ...programs,
    ...enabled,
    ...surveySkills(subject, skills, prose),
    files,
    added,
    definitions,
    misplaced,
    ofPlugins,
    dormant,
    imports: imported.imports,
    programs: toPrograms([...programs.declared, ...ofPlugins, ...dormant]),
    hasInstalledPlugins: subject.hasHome && filesUnder(subject, '~/.copilot/installed-plugins').length > 0,
    hasManaged: subject.managed !== undefined,
  };
}
