import path from 'node:path';
import { slipOf } from '../../../support/text.js';
import type { MisplacedFile } from '../../inspector.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { readText, type Subject } from '../../subject.js';

/** A file that is plainly meant for pi, and lies where pi may not look. */
export interface MisplacedPiFile
  extends MisplacedFile<'instructions' | 'settings' | 'skill' | 'template' | 'extension'> {
  text: string;
}

const ownFiles = ['settings.json', 'mcp.json', 'SYSTEM.md', 'APPEND_SYSTEM.md'];

/** `read` are the files that the settings and the usual folders lead to. */
export function findMisplaced(subject: Subject, read: string[]): MisplacedPiFile[] {
  const found = subject.files.flatMap((file) => {
    const guess = read.includes(file) ? undefined : guessPlace(file, subject.files);
    if (!guess || guess.proper === file) return [];
    const candidate = { file, text: readText(subject, file), ...guess };
    return isOfItsKind(candidate, subject.files) ? candidate : [];
  });
  if (found.length === 0) return [];
  const users = subject.files
    .filter((file) =>
      /^(\.pi\/.*\.([cm]?[jt]sx?|json|md)|[^/]+\.md|package\.json|Makefile|justfile|(\w+\/)?[^/]+\.sh)$/.test(file),
    )
    .concat(read.filter((file) => !file.endsWith('.md')))
    .map((file) => ({ file, text: withoutProse(file, readText(subject, file)) }));
  return found.filter((one) => !users.some(({ file, text }) => file !== one.file && text.includes(nameInUse(one))));
}

/** In a Markdown page that is written for people, only the commands that start pi count as using a file. */
const withoutProse = (file: string, text: string): string =>
  /(AGENTS|CLAUDE|SYSTEM)[\w.]*\.md$|(?<!\.md)$/.test(file) ? text : (text.match(/\bpi .*-.*/g) ?? []).join('\n');

/** How another file would import it or pass it to pi. */
function nameInUse({ file, kind }: MisplacedPiFile): string {
  const { dir, name } = path.posix.parse(file);
  if (kind !== 'extension') return kind === 'instructions' || kind === 'settings' ? file : dir;
  return `/${name === 'index' ? path.posix.basename(dir) : name}`;
}

function guessPlace(file: string, files: string[]): Pick<MisplacedPiFile, 'kind' | 'proper'> | undefined {
  if (/^agents\.md$/i.test(file) && file !== 'AGENTS.MD') return { kind: 'instructions', proper: 'AGENTS.md' };
  if (/^\.pi\/(AGENTS|CLAUDE)\.md$/.test(file)) return { kind: 'instructions', proper: 'AGENTS.md' };
  // A repository that is itself an agent folder, or a package for one, has the file at its top.
  const isAgentFolder = () => files.some((other) => /^(settings\.json|models\.json|extensions\/)/.test(other));
  if (file === 'APPEND_SYSTEM.md') return isAgentFolder() ? undefined : { kind: 'instructions', proper: `.pi/${file}` };
  const [, top, name = '', rest] = /^(\.pi|\.agents)\/([^/]+)(?:\/(.+))?$/.exec(file) ?? [];
  if (rest === undefined) {
    const own = top === '.pi' ? slipOf(name, ownFiles) : undefined;
    return own ? { kind: own.endsWith('.md') ? 'instructions' : 'settings', proper: `.pi/${own}` } : undefined;
  }
  if (/^skills?$/i.test(name) && /^[^/]+\/SKILL\.md$/.test(rest))
    return { kind: 'skill', proper: `${top}/skills/${rest}` };
  if (top === '.agents') {
    const isFlatSkill = name === 'skills' && /^(?!README|SKILL)[^/]+\.md$/i.test(rest);
    return isFlatSkill ? { kind: 'skill', proper: `.agents/skills/${rest.slice(0, -3)}/SKILL.md` } : undefined;
  }
  if (/^prompts?$/i.test(name) && /^[^/]+\.md$/.test(rest)) return { kind: 'template', proper: `.pi/prompts/${rest}` };
  return /^(extensions?|hooks|plugins)$/i.test(name) ? guessExtension(rest) : undefined;
}

/** `inner` is a script's path inside a folder that is named like one for extensions. */
function guessExtension(inner: string): Pick<MisplacedPiFile, 'kind' | 'proper'> | undefined {
  const [, folder, base] = /^(?:(\w[^/]*)\/)?(\w[^/]*)\.[cm]?[jt]sx?$/.exec(inner) ?? [];
  if (base === undefined || /\.(d|test|spec|disabled|off|bak|example)$/.test(base)) return undefined;
  if (/^_|disabled|archive|example|template|test|^old|^lib$/.test(folder ?? base)) return undefined;
  const ending = /\.[cm]?tsx?$/.test(inner) ? 'ts' : 'js';
  return { kind: 'extension', proper: `.pi/extensions/${folder ? `${folder}/index` : base}.${ending}` };
}

const usesExtensionApi =
  /\bpi\.(on|register\w+)\(|ExtensionAPI|\.on\(\s*["'](tool_(call|result)|session_start|before_agent_start)["']|\.register(Tool|Command)\(/;
const usualSetting = /"(packages|extensions|skills|prompts|theme|default[A-Z]\w+)"/;

/** Whether a file's text bears out what its name suggests. */
function isOfItsKind({ file, kind, text, proper }: MisplacedPiFile, files: string[]): boolean {
  if (text.trim() === '') return false;
  if (kind === 'skill') return typeof readFrontMatter(text).values.description === 'string';
  // Extensions keep their own JSON files in .pi, under names much like pi's.
  if (kind === 'settings')
    return !files.includes(proper) && (proper.endsWith('mcp.json') ? /"mcpServers"/ : usualSetting).test(text);
  if (kind === 'extension') {
    const twins = ['.ts', '.js'].map((ending) => proper.replace(/\.\w+$/, ending));
    const isExtension = /export default|module\.exports/.test(text) && usesExtensionApi.test(text);
    return isExtension && !twins.some((twin) => files.includes(twin));
  }
  // If the proper file exists too, this one may be a page about agents, or instructions for work on .pi itself.
  const isAboutItself = file.startsWith('.pi/')
    ? /extension|this (directory|folder)/i.test(text)
    : file !== 'APPEND_SYSTEM.md';
  return !(files.includes(proper) && isAboutItself);
}
