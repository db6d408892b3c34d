import { unique } from '../../../support/json.js';
import { type ConfigFile, jsonPlaceOf, liesIn, readJsonFile } from '../../shared/config/config-file.js';
import {
  type DeclaredProgram,
  declareExtension,
  declareServers,
  toPrograms,
} from '../../shared/config/declared-programs.js';
import { isFileIn, listSurveyFiles } from '../../shared/config/survey.js';
import { surveyProse } from '../../shared/prose/items.js';
import { type SkillSurvey, surveySkills } from '../../shared/prose/skill-faults.js';
import { filesUnder, isInHome, prefixesUp, readText, type Subject } from '../../subject.js';
import { findMisplaced, type MisplacedPiFile } from './misplaced.js';
import { type ListedPath, listedPaths } from './paths.js';
import { isPackage, type PackageManifest, Resources } from './resources.js';
import { type PiSettings, readSettings } from './settings.js';

export const instructionNames = ['AGENTS.override.md', 'AGENTS.md', 'AGENTS.MD', 'CLAUDE.md', 'CLAUDE.MD'];

export interface PiSurvey extends SkillSurvey {
  /** The home's comes first. */
  settings: PiSettings[];
  serverFiles: ConfigFile[];
  manifests: PackageManifest[];
  /** Whether the inspected folder is itself a package. */
  isPackage: boolean;
  skillPlaces: string[];
  /** Each SYSTEM.md and APPEND_SYSTEM.md that pi may read. */
  systemFiles: string[];
  templates: string[];
  /** Entries that would have to be fetched, or that lead out of the repository and the home. */
  unloaded: string[];
  declared: DeclaredProgram[];
  paths: ListedPath[];
  misplaced: MisplacedPiFile[];
  /** Each script that pi would load -> its text. */
  extensionTexts: Map<string, string>;
  /** The texts of those scripts, and of the code around them. */
  codeTexts: string[];
  hasManaged: boolean;
}

export function surveyPi(subject: Subject): PiSurvey {
  // pi reads .pi only in the folder where it starts, and the rest from every folder above too.
  const folders = [...(subject.hasHome ? ['~/.pi/agent'] : []), '.pi'];
  const bases = [...(subject.hasHome ? ['~/'] : []), ...prefixesUp(subject)];
  const isFile = (file: string) => isFileIn(subject, file);
  const inFolders = (name: string) => folders.map((folder) => `${folder}/${name}`);
  const readAll = (name: string) =>
    inFolders(name)
      .filter(isFile)
      .map((file) => readJsonFile(subject, file));
  const under = (places: Iterable<string>) => [...places].flatMap((place) => filesUnder(subject, place));

  const resources = new Resources(subject);
  for (const place of inFolders('extensions')) resources.addExtensions(place);
  const settings = readAll('settings.json').map((source) => readSettings(subject, source, resources));
  const hasSkills = subject.files.some((file) => /^skills\/.+\/SKILL\.md$/.test(file));
  const isOwnPackage =
    (hasSkills || isPackage(readJsonFile(subject, 'package.json').value)) && resources.addPackage('.');
  const serverFiles = readAll('mcp.json');
  const manifests = [...resources.manifests.values()];
  const skillPlaces = [
    ...inFolders('skills'),
    ...bases.map((base) => `${base}.agents/skills`),
    ...resources.skillPlaces,
  ];
  const templates = unique(under([...inFolders('prompts'), ...resources.promptPlaces])).filter((file) =>
    file.endsWith('.md'),
  );
  const systemFiles = [...inFolders('SYSTEM.md'), ...inFolders('APPEND_SYSTEM.md')].filter(isFile);
  const sources = [...settings, ...serverFiles, ...manifests];
  const read = [
    ...[...sources.map(({ file }) => file), ...templates, ...systemFiles, ...resources.extensions],
    ...bases
      .flatMap((base) => instructionNames.map((name) => (base === '~/' ? `~/.pi/agent/${name}` : base + name)))
      .filter(isFile),
    ...under(skillPlaces).filter((file) => /\.md$|\/\.(git|fd)?ignore$/.test(file)),
    ...under([...resources.codeFolders].filter((folder) => isInHome(folder) && folder.length > 2)).filter((file) =>
      /\.[cm]?[jt]sx?$|\/package\.json$/.test(file),
    ),
  ];
  const { files, added } = listSurveyFiles(subject, read);
  const prose = surveyProse(subject, files, () => false);
  const ignoreFiles = read.filter((file) => file.endsWith('/.gitignore'));
  for (const file of [...systemFiles, ...ignoreFiles]) prose.texts.set(file, readText(subject, file));
  for (const { file, text } of sources) prose.texts.set(file, text);

  const declared = [...[...resources.extensions].map(declareExtension), ...serverFiles.flatMap(serversIn)];
  const extensionTexts = new Map([...resources.extensions].map((file) => [file, readText(subject, file)]));
  const isIn = (places: Iterable<string>, file: string) => [...places].some((place) => liesIn(subject, place, file));
  const code = files.filter((file) => /\.[cm]?[jt]sx?$/.test(file) && isIn(resources.codeFolders, file));
  const searched = prose.skills.map(({ file }) => file).filter((file) => isIn(skillPlaces, file));
  return {
    ...prose,
    paths: settings.flatMap((source) => listedPaths(subject, source)),
    misplaced: findMisplaced(subject, [...resources.extensions, ...templates, ...searched]),
    extensionTexts,
    codeTexts: extensionTexts.size > 0 ? code.map((file) => readText(subject, file)) : [],
    ...surveySkills(subject, searched, prose),
    ...{ files, added, settings, serverFiles, manifests, skillPlaces, systemFiles, templates, declared },
    start: subject.start,
    isPackage: isOwnPackage,
    unloaded: [...resources.unloaded],
    programs: toPrograms(declared),
    hasManaged: subject.managed !== undefined,
  };
}

export const isSearched = (survey: PiSurvey, file: string): boolean =>
  survey.skillPlaces.some((place) => liesIn(survey, place, file));

const serversIn = (source: ConfigFile): DeclaredProgram[] =>
  declareServers(source.value?.mcpServers, (name) => jsonPlaceOf(source, ['mcpServers', name]));
