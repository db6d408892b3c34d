import path from 'node:path';
import type { SessionItem } from '../../../core/inspection.js';
import { slipOf } from '../../../support/text.js';
import type { MisplacedFile } from '../../inspector.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { prefixesUp, readText, type Subject } from '../../subject.js';
import { isMeantAs } from './bare-definitions.js';
import { isInstructions } from './instructions.js';
import type { JsonFile } from './json-file.js';
import { manifestFile } from './places.js';
import { isUnder, type Plugin } from './plugins/survey.js';
import { parseSettings } from './settings-files.js';
import type { Configuration } from './survey.js';

export interface ClaudeMisplacedFile extends MisplacedFile<SessionItem['kind'] | 'settings'> {
  /** The name that the item would have had. */
  name: string;
  plugin?: Plugin;
  /** Set for hooks whose paths start at a plugin's root, which a settings file doesn't have. */
  needsPluginRoot?: boolean;
}

type Lookup = Configuration & { subject: Subject };

const folders = ['skills', 'agents', 'commands', 'rules'];

/** Finds the misplaced files of the project, the home and each plugin, unless a link also puts them in a proper place. */
export function findMisplacedFiles(subject: Subject, configuration: Configuration): ClaudeMisplacedFile[] {
  const survey = { ...configuration, subject };
  const { files, plugins, definitions, settings, serverFiles, home } = configuration;
  const inProjects = [...prefixesUp(subject), '~/'].flatMap((base) =>
    files
      .filter((file) => isUnder(base, file) && file !== home?.state?.file)
      .flatMap((file) => checkInProject(base, file.slice(base.length), survey) ?? []),
  );
  const inPlugins = plugins.flatMap((plugin) =>
    files.flatMap((file) => checkInPlugin(file, plugin, survey) ?? []).map((found) => ({ ...found, plugin })),
  );
  const misplaced = [...inProjects, ...inPlugins];
  if (misplaced.length === 0) return [];
  const placed = [...definitions, ...settings, ...serverFiles].map(({ file }) => file);
  const inUse = new Set([...placed, ...files.filter(isInstructions)].map((file) => subject.locate(file)));
  return misplaced.filter(({ file }) => isInstructions(file) || !inUse.has(subject.locate(file)));
}

const misplacedAs = (kind: ClaudeMisplacedFile['kind'], file: string, proper: string): ClaudeMisplacedFile => ({
  file,
  kind,
  name: file,
  proper,
});

/** `base` is the folder that holds `.claude`, and `relative` starts there. */
function checkInProject(base: string, relative: string, survey: Lookup): ClaudeMisplacedFile | undefined {
  const file = base + relative;
  const name = path.posix.basename(relative);
  const asInstructions = (proper: string) =>
    survey.files.includes(base + proper) ? undefined : misplacedAs('instructions', file, base + proper);
  const isLikeMemory = /^(\.claude\/)?\.?claude(\.local)?\.(md|markdown|txt)$/i.test(relative);
  if (isLikeMemory && !/^CLAUDE(\.local)?\.md$/.test(name)) {
    if (!readText(survey.subject, file).trim()) return undefined;
    return asInstructions(/local/i.test(name) ? 'CLAUDE.local.md' : 'CLAUDE.md');
  }
  if (relative === '.claude/CLAUDE.local.md') return asInstructions('CLAUDE.local.md');
  if (/^\.claude\/rules\/.*\.mdc$/.test(relative)) return asInstructions(relative.replace(/c$/, ''));
  if (!/^(\.claude\/|\.claude\.json$|mcp\.json$)/.test(relative)) return undefined;
  const isData = /^(\.claude\/)?[^/]*\.(jsonc?|json5|ya?ml)$|^\.claude\/hooks\/hooks\.json$/.test(relative);
  if (isData && !/^settings(\.local)?\.json$/.test(name)) return checkDataFile(base, file, survey);
  return checkDefinition(file, `${base}.claude/`, survey);
}

/** Checks a JSON or YAML file that may have been meant as settings or as a list of MCP servers. */
function checkDataFile(
  base: string,
  file: string,
  { subject, files, hooks, hookFiles }: Lookup,
): ClaudeMisplacedFile | undefined {
  const name = path.posix.basename(file);
  const text = readText(subject, file);
  const value = parseSettings(text);
  const listsServers = /^\.?mcp\.json$/.test(name) && value?.mcpServers && !files.includes(`${base}.mcp.json`);
  // An mcp.json at the top may be another tool's.
  if (listsServers && (file !== `${base}mcp.json` || files.some((other) => other.startsWith(`${base}.claude/`))))
    return misplacedAs('server', file, `${base}.mcp.json`);

  const isSettings =
    /^settings?([.-]local)?\.(jsonc?|json5|ya?ml)$/i.test(name) ||
    slipOf(name, ['settings.json', 'settings.local.json']) ||
    (/^(hooks|config|permissions|\.claude)\.json$/.test(name) && (value?.hooks || value?.permissions));
  const isSample = /example|sample|template|backup|bak|old|dist|default/i.test(name);
  const isRegistered = (event: string) => hooks.some((hook) => hook.event === event);
  const isCopy = name === 'hooks.json' && hooks.length > 0 && Object.keys(value?.hooks ?? {}).every(isRegistered);
  if (!isSettings || isSample || isCopy || hookFiles.some((source) => source.file === file)) return undefined;
  const proper = `${base}.claude/settings${/local/.test(name) ? '.local' : ''}.json`;
  return { ...misplacedAs('settings', file, proper), needsPluginRoot: text.includes('CLAUDE_PLUGIN_ROOT') };
}

function checkInPlugin(file: string, { prefix, manifest }: Plugin, survey: Lookup): ClaudeMisplacedFile | undefined {
  if (!isUnder(prefix, file)) return undefined;
  const inner = `${prefix}.claude-plugin/`;
  const asHooks = misplacedAs('hook', file, `${prefix}hooks/hooks.json`);
  if (isLoose(file, 'hooks.json', prefix, survey.hookFiles, survey) && !manifest.hooks) return asHooks;
  if (isLoose(file, 'mcp.json', prefix, survey.serverFiles, survey) && !manifest.mcpServers)
    return misplacedAs('server', file, `${prefix}.mcp.json`);
  if (!file.startsWith(inner)) return manifest.skills ? undefined : checkDefinition(file, prefix, survey);
  const relative = file.slice(inner.length);
  const [, folder, name = ''] = /^(skills|agents|commands)\/([^/]+?)(?:\/SKILL)?\.md$/.exec(relative) ?? [];
  if (folder) return { file, kind: kindIn(folder), name, proper: prefix + relative };
  const isHooks = /^(hooks\/)?hooks\.json$/.test(relative) && survey.hookFiles.every((source) => source.file !== file);
  return isHooks ? asHooks : undefined;
}

const kindIn = (folder: string) => (folder === 'rules' ? 'instructions' : folder.slice(0, -1)) as SessionItem['kind'];

/** Whether a file at a plugin's top stands in place of the proper one. Other harnesses' plugins keep theirs there. */
function isLoose(file: string, name: string, prefix: string, declaring: JsonFile[], { files }: Lookup): boolean {
  if (file !== prefix + name) return false;
  const manifests = files.filter(
    (other) => other.startsWith(prefix) && /^(\.[\w-]+\/)?plugin\.json$/.test(other.slice(prefix.length)),
  );
  const isOnlyOurs = manifests.length === 1 && manifests[0] === prefix + manifestFile;
  return isOnlyOurs && declaring.every((source) => source.plugin?.prefix !== prefix || source.file === manifests[0]);
}

/** Checks a file that may have been meant as a skill, agent, command or rule. `prefix` holds their folders. */
function checkDefinition(file: string, prefix: string, survey: Lookup): ClaudeMisplacedFile | undefined {
  const [top = '', ...rest] = file.slice(prefix.length).split('/');
  const folder = folders.includes(top) ? top : slipOf(top, folders);
  const name = rest.at(-1) ?? '';
  if (!folder || !/\.(md|markdown|mdx|txt|ya?ml)$/i.test(name)) return undefined;
  if (/^readme/i.test(name) || rest.some((part) => /^[._]/.test(part))) return undefined;
  if (folder === 'skills') return checkSkill(file, prefix, survey);

  const isOfProject = prefix.endsWith('.claude/');
  if ((folder === top && name.endsWith('.md')) || (folder === 'rules' && !isOfProject)) return undefined;
  const ending = folder === top ? /\.(markdown|mdx|MD)$/ : /\.md$/;
  const isMeant = folder === 'agents' || !isOfProject ? 'description' in valuesIn(file, survey) : ending.test(name);
  const proper = `${prefix}${folder}/${withoutEnding(rest.join('/'))}.md`;
  return isMeant ? { file, kind: kindIn(folder), name: withoutEnding(name), proper } : undefined;
}

function checkSkill(file: string, prefix: string, survey: Lookup): ClaudeMisplacedFile | undefined {
  const { subject, files } = survey;
  const [top = '', ...parents] = file.slice(prefix.length).split('/').slice(0, -1);
  const base = path.posix.basename(file);
  // Whatever lies inside a real skill's folder is that skill's own material.
  const above = parents.map((_part, index) => `${prefix}${top}/${parents.slice(0, index + 1).join('/')}/SKILL.md`);
  if (above.some((other) => other !== file && files.includes(other))) return undefined;
  // A SKILLS.md beside the skills' folders is their index.
  const isSkillFile = (parents.length > 0 ? /^skills?\.\w+$/i : /^skill\.\w+$/i).test(base);
  const isDescribed = () => parents.length <= 1 && 'description' in valuesIn(file, survey);
  if (!isSkillFile && !isDescribed() && !isMeantAs('skill', subject, files, file)) return undefined;
  const name = parents.at(-1) ?? (isSkillFile ? String(valuesIn(file, survey).name ?? 'NAME') : withoutEnding(base));
  const proper = `${prefix}skills/${name}/SKILL.md`;
  return proper === file ? undefined : { file, kind: 'skill', name, proper };
}

const valuesIn = (file: string, { subject }: Lookup) => readFrontMatter(readText(subject, file)).values;
const withoutEnding = (name: string): string => name.replace(/\.\w+$/, '');
