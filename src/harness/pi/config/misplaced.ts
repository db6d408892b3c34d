import path from 'node:path';
import { slipOf } from '../../../support/text.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { readText, type Subject } from '../../subject.js';

/** A file that is plainly meant for pi, and lies where pi may not look. */
export interface MisplacedFile {
  file: string;
  kind: 'instructions' | 'settings' | 'skill' | 'template' | 'extension';
  text: string;
  /** Where pi would read it. */
  meant: string;
}

const ownFiles = ['settings.json', 'mcp.json', 'SYSTEM.md', 'APPEND_SYSTEM.md'];

/** `read` are the files that the settings and the usual folders lead to. */
export function findMisplaced(subject: Subject, read: string[]): MisplacedFile[] {
  const found = subject.files.flatMap((file) => {
    const guess = read.includes(file) ? undefined : guessPlace(file, subject.files);
    if (!guess || guess.meant === file) return [];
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

/** Of a page for people, only the commands that start pi count. */
const withoutProse = (file: string, text: string): string =>
  /(AGENTS|CLAUDE|SYSTEM)[\w.]*\.md$|(?<!\.md)$/.test(file) ? text : (text.match(/\bpi .*-.*/g) ?? []).join('\n');

/** How another file would import it or pass it to pi. */
function nameInUse({ file, kind }: MisplacedFile): string {
  const { dir, name } = path.posix.parse(file);
  if (kind !== 'extension') return kind === 'instructions' || kind === 'settings' ? file : dir;
  return `/${name === 'index' ? path.posix.basename(dir) : name}`;
}

function guessPlace(file: string, files: string[]): Pick<MisplacedFile, 'kind' | 'meant'> | undefined {
  if (/^agents\.md$/i.test(file) && file !== 'AGENTS.MD') return { kind: 'instructions', meant: 'AGENTS.md' };
  if (/^\.pi\/(AGENTS|CLAUDE)\.md$/.test(file)) return { kind: 'instructions', meant: 'AGENTS.md' };
  // A repository that is itself an agent folder, or a package for one, has the file at its top.
  const isAgentFolder = () => files.some((other) => /^(settings\.json|models\.json|extensions\/)/.test(other));
  if (file === 'APPEND_SYSTEM.md') return isAgentFolder() ? undefined : { kind: 'instructions', meant: `.pi/${file}` };
  const [, top, name = '', rest] = /^(\.pi|\.agents)\/([^/]+)(?:\/(.+))?$/.exec(file) ?? [];
  if (rest === undefined) {
    const own = top === '.pi' ? slipOf(name, ownFiles) : undefined;
    return own ? { kind: own.endsWith('.md') ? 'instructions' : 'settings', meant: `.pi/${own}` } : undefined;
  }
  if (/^skills?$/i.test(name) && /^[^/]+\/SKILL\.md$/.test(rest))
    return { kind: 'skill', meant: `${top}/skills/${rest}` };
  if (top === '.agents')
    return name === 'skills' && /^(?!README|SKILL)[^/]+\.md$/i.test(rest)
      ? { kind: 'skill', meant: `.agents/skills/${rest.slice(0, -3)}/SKILL.md` }
      : undefined;
  if (/^prompts?$/i.test(name) && /^[^/]+\.md$/.test(rest)) return { kind: 'template', meant: `.pi/prompts/${rest}` };
  const [, folder, base] = /^(?:(\w[^/]*)\/)?(\w[^/]*)\.[cm]?[jt]sx?$/.exec(rest) ?? [];
  if (!/^(extensions?|hooks|plugins)$/i.test(name) || base === undefined) return undefined;
  if (
    /\.(d|test|spec|disabled|off|bak|example)$/.test(base) ||
    /^_|disabled|archive|example|template|test|^old|^lib$/.test(folder ?? base)
  )
    return undefined;
  const ending = /\.[cm]?tsx?$/.test(rest) ? 'ts' : 'js';
  return { kind: 'extension', meant: `.pi/extensions/${folder ? `${folder}/index` : base}.${ending}` };
}

function isOfItsKind({ file, kind, text, meant }: MisplacedFile, files: string[]): boolean {
  if (text.trim() === '') return false;
  if (kind === 'skill') return typeof readFrontMatter(text).values.description === 'string';
  // Extensions keep their own JSON files in .pi, under names much like pi's.
  if (kind === 'settings')
    return (
      !files.includes(meant) &&
      (meant.endsWith('mcp.json')
        ? /"mcpServers"/
        : /"(packages|extensions|skills|prompts|theme|default[A-Z]\w+)"/
      ).test(text)
    );
  if (kind === 'extension') {
    const twins = ['.ts', '.js'].map((ending) => meant.replace(/\.\w+$/, ending));
    const isExtension =
      /export default|module\.exports/.test(text) &&
      /\bpi\.(on|register\w+)\(|ExtensionAPI|\.on\(\s*["'](tool_(call|result)|session_start|before_agent_start)["']|\.register(Tool|Command)\(/.test(
        text,
      );
    return isExtension && !twins.some((twin) => files.includes(twin));
  }
  // Beside the real one, it may be a page about agents, or the instructions for work on the .pi folder itself.
  const isAboutItself = file.startsWith('.pi/')
    ? /extension|this (directory|folder)/i.test(text)
    : file !== 'APPEND_SYSTEM.md';
  return !(files.includes(meant) && isAboutItself);
}
