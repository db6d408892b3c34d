import path from 'node:path';
import type { SessionItem } from '../../../core/inspection.js';
import { slipOf } from '../../../support/text.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { prefixesUp, readText, type Subject } from '../../subject.js';
import { isMeantAs } from './bare-definitions.js';
import { isInstructions } from './imports.js';
import type { JsonFile } from './json-file.js';
import { manifestFile } from './places.js';
import { isUnder, type Plugin } from './plugins/survey.js';
import { parseSettings } from './settings-files.js';
import type { Configuration } from './survey.js';

/** A file that reads like configuration, and lies where or is named as Claude Code may not look. */
export interface Stray {
  file: string;
  kind: SessionItem['kind'] | 'settings';
  /** The name that it would have had. */
  name: string;
  proper: string;
  plugin?: Plugin;
  /** Set for hooks that start their paths at a plugin's root, which settings don't have. */
  needsPluginRoot?: boolean;
}

type Lookup = Configuration & { subject: Subject };

const folders = ['skills', 'agents', 'commands', 'rules'];

/** The strays of the project, the home and each plugin. A file that a link also puts in a proper place is none. */
export function findStrays(subject: Subject, configuration: Configuration): Stray[] {
  const survey = { ...configuration, subject };
  const { files, plugins, definitions, settings, serverFiles, home } = configuration;
  const strays = [
    ...[...prefixesUp(subject), '~/'].flatMap((base) =>
      files.flatMap((file) =>
        isUnder(base, file) && file !== home?.state?.file
          ? (strayInProject(base, file.slice(base.length), survey) ?? [])
          : [],
      ),
    ),
    ...plugins.flatMap((plugin) =>
      files.flatMap((file) => strayInPlugin(file, plugin, survey) ?? []).map((stray) => ({ ...stray, plugin })),
    ),
  ];
  if (strays.length === 0) return [];
  const placed = [...definitions, ...settings, ...serverFiles].map(({ file }) => file);
  const inUse = new Set([...placed, ...files.filter(isInstructions)].map((file) => subject.locate(file)));
  return strays.filter(({ file }) => isInstructions(file) || !inUse.has(subject.locate(file)));
}

/** `base` is the folder that holds `.claude`, and `file` starts there. */
function strayInProject(base: string, file: string, survey: Lookup): Stray | undefined {
  const { subject } = survey;
  const has = (name: string) => survey.files.includes(base + name);
  const text = () => readText(subject, base + file);
  const stray = (kind: Stray['kind'], proper: string) => ({
    file: base + file,
    kind,
    name: base + file,
    proper: base + proper,
  });
  const name = path.posix.basename(file);
  const asInstructions = (proper: string) => (has(proper) ? undefined : stray('instructions', proper));
  if (/^(\.claude\/)?\.?claude(\.local)?\.(md|markdown|txt)$/i.test(file) && !/^CLAUDE(\.local)?\.md$/.test(name))
    return text().trim() ? asInstructions(/local/i.test(name) ? 'CLAUDE.local.md' : 'CLAUDE.md') : undefined;
  if (file === '.claude/CLAUDE.local.md') return asInstructions('CLAUDE.local.md');
  if (/^\.claude\/rules\/.*\.mdc$/.test(file)) return asInstructions(file.replace(/c$/, ''));
  if (!/^(\.claude\/|\.claude\.json$|mcp\.json$)/.test(file)) return undefined;

  if (
    /^(\.claude\/)?[^/]*\.(jsonc?|json5|ya?ml)$|^\.claude\/hooks\/hooks\.json$/.test(file) &&
    !/^settings(\.local)?\.json$/.test(name)
  ) {
    const value = parseSettings(text());
    const isSample = /example|sample|template|backup|bak|old|dist|default/i.test(name);
    if (
      /^\.?mcp\.json$/.test(name) &&
      value?.mcpServers &&
      !has('.mcp.json') &&
      (file !== 'mcp.json' || survey.files.some((other) => other.startsWith(`${base}.claude/`)))
    )
      return stray('server', '.mcp.json');
    const isSettings =
      /^settings?([.-]local)?\.(jsonc?|json5|ya?ml)$/i.test(name) ||
      slipOf(name, ['settings.json', 'settings.local.json']) ||
      (/^(hooks|config|permissions|\.claude)\.json$/.test(name) && (value?.hooks || value?.permissions));
    const isCopied =
      name === 'hooks.json' &&
      survey.hooks.length > 0 &&
      Object.keys(value?.hooks ?? {}).every((event) => survey.hooks.some((hook) => hook.event === event));
    const isOfPlugin = survey.hookFiles.some((source) => source.file === base + file);
    return isSettings && !isSample && !isCopied && !isOfPlugin
      ? {
          ...stray('settings', `.claude/settings${/local/.test(name) ? '.local' : ''}.json`),
          needsPluginRoot: text().includes('CLAUDE_PLUGIN_ROOT'),
        }
      : undefined;
  }
  return strayDefinition(base + file, `${base}.claude/`, survey);
}

function strayInPlugin(file: string, { prefix, manifest }: Plugin, survey: Lookup): Stray | undefined {
  if (!isUnder(prefix, file)) return undefined;
  const inner = `${prefix}.claude-plugin/`;
  if (isLoose(file, 'hooks.json', prefix, survey.hookFiles, survey) && !manifest.hooks)
    return { file, kind: 'hook', name: file, proper: `${prefix}hooks/hooks.json` };
  if (isLoose(file, 'mcp.json', prefix, survey.serverFiles, survey) && !manifest.mcpServers)
    return { file, kind: 'server', name: file, proper: `${prefix}.mcp.json` };
  if (!file.startsWith(inner)) return manifest.skills ? undefined : strayDefinition(file, prefix, survey);
  const relative = file.slice(inner.length);
  const [, folder, name = ''] = /^(skills|agents|commands)\/([^/]+?)(?:\/SKILL)?\.md$/.exec(relative) ?? [];
  if (folder) return { file, kind: folder.slice(0, -1) as SessionItem['kind'], name, proper: prefix + relative };
  const isHooks = /^(hooks\/)?hooks\.json$/.test(relative) && survey.hookFiles.every((source) => source.file !== file);
  return isHooks ? { file, kind: 'hook', name: file, proper: `${prefix}hooks/hooks.json` } : undefined;
}

/** Whether a file at a plugin's top stands in place of the proper one. Other harnesses' plugins keep theirs there. */
function isLoose(file: string, name: string, prefix: string, declaring: JsonFile[], { files }: Lookup): boolean {
  if (file !== prefix + name) return false;
  const manifests = files.filter(
    (other) => other.startsWith(prefix) && /^(\.[\w-]+\/)?plugin\.json$/.test(other.slice(prefix.length)),
  );
  const isOnlyOurs = manifests.length === 1 && manifests[0] === prefix + manifestFile;
  return isOnlyOurs && declaring.every((source) => source.plugin?.prefix !== prefix || source.file === manifests[0]);
}

function strayDefinition(file: string, prefix: string, { subject, files }: Lookup): Stray | undefined {
  const [top = '', ...rest] = file.slice(prefix.length).split('/');
  const folder = folders.includes(top) ? top : slipOf(top, folders);
  const name = rest.at(-1) ?? '';
  if (
    !folder ||
    !/\.(md|markdown|mdx|txt|ya?ml)$/i.test(name) ||
    /^readme/i.test(name) ||
    rest.some((part) => /^[._]/.test(part))
  )
    return undefined;
  const isDescribed = () => 'description' in readFrontMatter(readText(subject, file)).values;
  const isOfProject = prefix.endsWith('.claude/');
  const stem = name.replace(/\.\w+$/, '');
  if (folder !== 'skills') {
    const kind = folder === 'rules' ? 'instructions' : (folder.slice(0, -1) as SessionItem['kind']);
    const isMeant =
      kind === 'agent' || !isOfProject
        ? isDescribed()
        : folder !== top
          ? name.endsWith('.md')
          : /\.(markdown|mdx|MD)$/.test(name);
    const isStray = isMeant && (folder !== top || !name.endsWith('.md')) && (isOfProject || folder !== 'rules');
    return isStray
      ? { file, kind, name: stem, proper: `${prefix}${folder}/${[...rest.slice(0, -1), stem].join('/')}.md` }
      : undefined;
  }

  // Whatever lies inside a real skill's folder is that skill's own material.
  const above = rest
    .slice(0, -1)
    .map((_part, index) => `${prefix}${top}/${rest.slice(0, index + 1).join('/')}/SKILL.md`);
  if (above.some((other) => other !== file && files.includes(other))) return undefined;
  // A SKILLS.md beside the skills' folders is their index.
  const isSkillFile = (rest.length > 1 ? /^skills?\.\w+$/i : /^skill\.\w+$/i).test(name);
  const isMeant = isSkillFile || (rest.length <= 2 && isDescribed()) || isMeantAs('skill', subject, files, file);
  if (!isMeant) return undefined;
  const own =
    rest.length > 1
      ? (rest.at(-2) ?? '')
      : isSkillFile
        ? String(readFrontMatter(readText(subject, file)).values.name ?? 'NAME')
        : stem;
  const proper = `${prefix}skills/${own}/SKILL.md`;
  return proper === file ? undefined : { file, kind: 'skill', name: own, proper };
}
