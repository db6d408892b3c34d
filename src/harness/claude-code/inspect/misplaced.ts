import fs from 'node:fs';
import path from 'node:path';
import { slipOf } from '../../../support/text.js';
import type { Finding, Item, Trial } from '../../inspector.js';
import { readFrontMatter, readText } from '../../subject.js';
import { parseSettings } from '../settings-files.js';
import { sourcesOf } from '../sources.js';
import { hooksOf } from './declared.js';
import { loadedFiles } from './instructions.js';
import { type JsonFile, manifestFile, type Plugin, type Survey } from './survey.js';

/** A file that reads like configuration, and lies where or is named as Claude Code may not look. */
interface Stray {
  file: string;
  kind: Item['kind'] | 'settings';
  /** The name that it would have had. */
  name: string;
  proper: string;
}

const folders = ['skills', 'agents', 'commands', 'rules'];

/** The strays of the project, or of one plugin, that the session didn't pick up. */
export function checkMisplaced(
  survey: Survey,
  plugin: Plugin | undefined,
  trial: Trial,
): { findings: Finding[]; items: Item[] } {
  const { subject, definitions } = survey;
  const { events } = sourcesOf(trial.evidence);
  const known = [
    ...events.inventory.names,
    ...(events.agents ?? []),
    ...(trial.reading.skills ?? []).map(({ name }) => name),
  ];
  const loaded = loadedFiles(trial) ?? [];
  const real = (file: string) => fs.realpathSync(path.join(subject.folder, file));
  const inUse = new Set(
    [...definitions.map(({ file }) => file), ...loaded].filter((file) => subject.files.includes(file)).map(real),
  );
  const isKnown = ({ name }: Stray) =>
    known.some((other) =>
      plugin
        ? other.startsWith(`${plugin.name}:`) && other.endsWith(`:${name}`)
        : other === name || other.endsWith(`:${name}`),
    );

  const strays = subject.files
    .flatMap((file) => (plugin ? strayInPlugin(file, plugin, survey) : strayInProject(file, survey)) ?? [])
    .filter(
      (stray) =>
        !inUse.has(real(stray.file)) && !(['skill', 'agent', 'command'].includes(stray.kind) && isKnown(stray)),
    );
  return {
    findings: strays.map(({ file, kind, name, proper }) => ({
      code: 'misplaced',
      file,
      line: 1,
      subject: '',
      message: `Claude Code doesn't read this file${kind === 'settings' ? '' : ` as ${kind === 'instructions' ? kind : `${kind === 'agent' ? 'an' : 'a'} ${kind}`}`}.`,
      evidence: evidenceFor(kind, name),
      fix: `Move it to ${proper}.`,
    })),
    items: strays.flatMap(({ file, kind, name }) =>
      kind === 'settings' ? [] : { kind, name, file, state: 'ignored', bytes: 0 },
    ),
  };
}

function evidenceFor(kind: Stray['kind'], name: string): string {
  if (kind === 'instructions') return 'Its text is not in the first request.';
  return ['skill', 'agent', 'command'].includes(kind)
    ? `The session has no ${kind} ${name}.`
    : 'It is none of the files that a session takes its configuration from.';
}

function strayInProject(file: string, survey: Survey): Stray | undefined {
  const { subject, files } = survey;
  const name = path.posix.basename(file);
  const asInstructions = (proper: string) =>
    files.includes(proper) ? undefined : { file, kind: 'instructions' as const, name: file, proper };
  if (/^(\.claude\/)?\.?claude(\.local)?\.(md|markdown|txt)$/i.test(file) && !/^CLAUDE(\.local)?\.md$/.test(name))
    return readText(subject, file).trim()
      ? asInstructions(/local/i.test(name) ? 'CLAUDE.local.md' : 'CLAUDE.md')
      : undefined;
  if (file === '.claude/CLAUDE.local.md') return asInstructions('CLAUDE.local.md');
  if (/^\.claude\/rules\/.*\.mdc$/.test(file)) return asInstructions(file.replace(/c$/, ''));
  if (!/^(\.claude\/|\.claude\.json$|mcp\.json$)/.test(file)) return undefined;

  if (
    /^(\.claude\/)?[^/]*\.(jsonc?|json5|ya?ml)$|^\.claude\/hooks\/hooks\.json$/.test(file) &&
    !/^settings(\.local)?\.json$/.test(name)
  ) {
    const value = parseSettings(readText(subject, file));
    const isSample = /example|sample|template|backup|bak|old|dist|default/i.test(name);
    if (
      /^\.?mcp\.json$/.test(name) &&
      value?.mcpServers &&
      !files.includes('.mcp.json') &&
      (file !== 'mcp.json' || files.some((other) => other.startsWith('.claude/')))
    )
      return { file, kind: 'server', name: file, proper: '.mcp.json' };
    const isSettings =
      /^settings?([.-]local)?\.(jsonc?|json5|ya?ml)$/i.test(name) ||
      slipOf(name, ['settings.json', 'settings.local.json']) ||
      (/^(hooks|config|permissions|\.claude)\.json$/.test(name) && (value?.hooks || value?.permissions));
    const isCopied =
      name === 'hooks.json' &&
      hooksOf(survey).length > 0 &&
      Object.keys(value?.hooks ?? {}).every((event) => hooksOf(survey).some((hook) => hook.event === event));
    const isOfPlugin = survey.hookFiles.some((source) => source.file === file);
    return isSettings && !isSample && !isCopied && !isOfPlugin
      ? { file, kind: 'settings', name: file, proper: `.claude/settings${/local/.test(name) ? '.local' : ''}.json` }
      : undefined;
  }
  return strayDefinition(file, '.claude/', survey);
}

function strayInPlugin(file: string, { prefix, manifest }: Plugin, survey: Survey): Stray | undefined {
  if (!file.startsWith(prefix)) return undefined;
  const inner = `${prefix}.claude-plugin/`;
  if (isLoose(file, 'hooks.json', prefix, survey.hookFiles, survey) && !manifest.hooks)
    return { file, kind: 'hook', name: file, proper: `${prefix}hooks/hooks.json` };
  if (isLoose(file, 'mcp.json', prefix, survey.serverFiles, survey) && !manifest.mcpServers)
    return { file, kind: 'server', name: file, proper: `${prefix}.mcp.json` };
  if (!file.startsWith(inner)) return manifest.skills ? undefined : strayDefinition(file, prefix, survey);
  const relative = file.slice(inner.length);
  const [, folder, name = ''] = /^(skills|agents|commands)\/([^/]+?)(?:\/SKILL)?\.md$/.exec(relative) ?? [];
  if (folder) return { file, kind: folder.slice(0, -1) as Item['kind'], name, proper: prefix + relative };
  const isHooks = /^(hooks\/)?hooks\.json$/.test(relative) && survey.hookFiles.every((source) => source.file !== file);
  return isHooks ? { file, kind: 'hook', name: file, proper: `${prefix}hooks/hooks.json` } : undefined;
}

/** Whether a file at a plugin's top stands in place of the proper one. Other harnesses' plugins keep theirs there. */
function isLoose(file: string, name: string, prefix: string, declaring: JsonFile[], { files }: Survey): boolean {
  if (file !== prefix + name) return false;
  const manifests = files.filter(
    (other) => other.startsWith(prefix) && /^(\.[\w-]+\/)?plugin\.json$/.test(other.slice(prefix.length)),
  );
  const isOnlyOurs = manifests.length === 1 && manifests[0] === prefix + manifestFile;
  return isOnlyOurs && declaring.every((source) => source.plugin?.prefix !== prefix || source.file === manifests[0]);
}

function strayDefinition(file: string, prefix: string, { subject, files }: Survey): Stray | undefined {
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
  const stem = name.replace(/\.\w+$/, '');
  if (folder !== 'skills') {
    const kind = folder === 'rules' ? 'instructions' : (folder.slice(0, -1) as Item['kind']);
    const isMeant =
      kind === 'agent' || prefix !== '.claude/'
        ? isDescribed()
        : folder !== top
          ? name.endsWith('.md')
          : /\.(markdown|mdx|MD)$/.test(name);
    const isStray =
      isMeant && (folder !== top || !name.endsWith('.md')) && (prefix === '.claude/' || folder !== 'rules');
    return isStray
      ? { file, kind, name: stem, proper: `${prefix}${folder}/${[...rest.slice(0, -1), stem].join('/')}.md` }
      : undefined;
  }

  // Whatever lies inside a real skill's folder is that skill's own material.
  const above = rest
    .slice(0, -1)
    .map((_part, index) => `${prefix}${top}/${rest.slice(0, index + 1).join('/')}/SKILL.md`);
  if (above.some((other) => other !== file && files.includes(other))) return undefined;
  const isSkillFile = /^skills?\.\w+$/i.test(name);
  if (!isSkillFile && !(rest.length <= 2 && isDescribed())) return undefined;
  const own =
    rest.length > 1
      ? (rest.at(-2) ?? '')
      : isSkillFile
        ? String(readFrontMatter(readText(subject, file)).values.name ?? 'NAME')
        : stem;
  const proper = `${prefix}skills/${own}/SKILL.md`;
  return proper === file ? undefined : { file, kind: 'skill', name: own, proper };
}
