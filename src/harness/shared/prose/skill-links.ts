import path from 'node:path';
import type { Finding } from '../../../core/inspection.js';
import { escapeRegex, isSlip } from '../../../support/text.js';
import { filesUnder, isInEmptySubmodule, readText, resolveFrom, type Subject, statIn } from '../../subject.js';
import { linksIn, type MarkdownLink } from './markdown.js';

/** A skill's link to a file of its own that is not there. */
export interface DeadLink {
  file: string;
  line: number;
  /** The text before the path, by which an edit tells the path from a label with the same text. */
  start: string;
  /** The path as the link has it, without any anchor. */
  written: string;
  /** The only file of the skill that the link can have meant, as a path from the skill's folder. */
  meant?: string;
}

const placeholder = /[<>{}$*[\]|…]|\.{3}|path\/to|\b(x{3,}|n{3,}|yyyy|foo|bar|your|my|some)\b|(^|\/)file(name)?\d?\./i;
const madeFolder = /(^|\/)(dist|build|out|outputs?|target|generated|node_modules|tmp|coverage)\//;
const usualFolder = /^(references?|scripts|assets|examples|templates|resources|rules|workflows|guides)$/;
/** Files that a skill expects in the project in which it is used. */
const projectFile = /^(README|CHANGELOG|CONTRIBUTING|LICEN[CS]E|SECURITY|CODE_OF_CONDUCT|CLAUDE|AGENTS|MEMORY|TODO)\b/;
const buildFiles = ['package.json', 'Makefile', 'justfile'];

const reads = /\b(see|read|follow|refer|consult|load|open|run|check|use|described|documented|details)\b/gi;
const sendsTo = /\b(see|read|follow|refer to|consult|load|run):? (the |file )*$/i;
const makes =
  /\b(creat|writ|generat|sav|produc|append|record|stor|updat|download|emit|output|add|put|log|keep)(e|es|s)?\b|\b(written|created|generated|saved)\b|\s(>>?|-o|--out\w*)\s/gi;
const illustrates =
  /\b(e\.g\.|for (example|instance)\b|such as\b|like\b|(example|format|syntax|good|bad|wrong|correct):|link(s|ed)? (to )?\w+ (as|with)\b)/gi;
/** Matches a sentence that places the link in another skill. The ¶ marks where the link stands. */
const ofAnotherSkill =
  /¶\s*\(?(in|of|from|under|inside)\s(?!this\b)[^.]{0,80}\b(skill|plugin|repo)|(?<!this )\bskill('s|, then \w+| and \w+ its)\s*¶/i;
const mayBeAbsent =
  /\b(if|when|where) (\w+ ){0,3}(exists?|present|available|there)\b|\boptional\b|\b(is|are|be|gets?) (auto-?)?(generated|created|written|built)\b|\bcreate it\b|\((generated|planned|todo|coming soon)/i;

/** Finds the dead links of a SKILL.md. It reads the disk, so only a survey may call it. */
export function deadLinksOf(subject: Subject, file: string, text: string): DeadLink[] {
  const folder = path.posix.dirname(file);
  const missing = linksIn(text).flatMap((link) => {
    const written = link.target.replace(/[#?].*|:\d+(-\d+)?$/, '');
    const own = ownPath(written);
    return own && isToBeRead(link, own, subject, folder) && !existsNear(subject, folder, own)
      ? { line: link.line, written, own, target: resolveFrom(subject, folder, own) }
      : [];
  });
  if (missing.length === 0) return [];
  const files = filesUnder(subject, folder);
  const ignored = subject.ignoredAmong?.(missing.map(({ target }) => target)) ?? [];
  const programs = [...files.filter((other) => /\.(sh|py|[cm]?[jt]s|rb)$/.test(other)), ...buildFiles]
    .map((other) => readText(subject, other))
    .join('\n');
  const inSkill = files.map((other) => path.posix.relative(folder, other));
  return missing.flatMap(({ line, written, own, target }) => {
    const name = path.posix.basename(own);
    const [meant, second] = inSkill.filter(
      (other) => other !== 'SKILL.md' && (path.posix.basename(other) === name || isSlip(own, other)),
    );
    const isMade = ignored.includes(target) || programs.includes(name) || isToBeMade(name, text);
    if (isMade || isInEmptySubmodule(subject, target)) return [];
    const start = text.split('\n')[line - 1]?.includes(`](${written}`) ? '](' : '';
    return { file, line, start, written, meant: second ? undefined : meant };
  });
}

/** The file that a target names inside the skill's folder, if it plainly names one. */
function ownPath(written: string): string | undefined {
  const decoded = written.replaceAll('%20', ' ').replace(/^(\$\{CLAUDE_SKILL_DIR\}|\{baseDir\})\//, '');
  const own = path.posix.normalize(decoded);
  const isElsewhere = /^([a-z][\w+.-]*:|[/~@.]|www\.|[\w.-]+\.(com|org|io|dev|net|ai)(\/|$))|[%\\]/i.test(own);
  const isFile = /[^/]\.[a-z]\w{0,4}$/i.test(own);
  return isFile && !isElsewhere && !placeholder.test(decoded) && !madeFolder.test(own) ? own : undefined;
}

/** Whether the file exists from the skill's folder, a folder above it, or the folder where the session starts. */
function existsNear(subject: Subject, folder: string, own: string): boolean {
  const depth = `${subject.start}/${folder}`.split('/').length;
  const above = Array.from({ length: depth }, (_, up) => resolveFrom(subject, folder, `${'../'.repeat(up)}${own}`));
  return [...above, resolveFrom(subject, '.', own)].some((file) => statIn(subject, file));
}

const lastAt = (pattern: RegExp, text: string): number => [...text.matchAll(pattern)].at(-1)?.index ?? -1;
const lastSentence = (text: string): string => text.split(/(?<!\be\.g)[.!?]\s/).at(-1) ?? '';

/** Whether the model is sent to the file, and not shown how to write a link. */
function isToBeRead(link: MarkdownLink, own: string, subject: Subject, folder: string): boolean {
  const before = lastSentence(link.before);
  const readsAt = lastAt(reads, before);
  if (lastAt(illustrates, before) > readsAt || /[<{[]/.test(link.label) || projectFile.test(own)) return false;
  if (mayBeAbsent.test(`${before} it ${link.after.split(/[.!?]\s/)[0]}`.replace(/ +/g, ' '))) return false;
  if (ofAnotherSkill.test(`${before}¶${link.after}`)) return false;
  const [head = '', ...rest] = own.split('/');
  const isInOwnFolder = rest.length > 0 && (usualFolder.test(head) || statIn(subject, `${folder}/${head}`));
  const isSample = link.isQuoted || /\b(template|output|format|example|sample)\b/i.test(link.heading);
  // A path in backticks is more often the project's, or an example.
  if (link.kind === 'code')
    return (
      /^(references?\/.*\.md$|\$\{CLAUDE_SKILL_DIR\})/.test(link.target) &&
      !isSample &&
      lastAt(illustrates, before) === -1 &&
      sendsTo.test(before)
    );
  if (isInOwnFolder) return !(isSample && link.kind === 'image');
  if (link.kind === 'image') return false;
  const isNote = own.endsWith('.md');
  return rest.length === 0 ? readsAt !== -1 || (isNote && !isSample) : readsAt !== -1 && isNote && !isSample;
}

/** Whether the skill tells the model to create the file, judged by the last verb before each mention. */
function isToBeMade(name: string, text: string): boolean {
  const mentions = text.matchAll(new RegExp(`^(.*)(?<![\\w-])${escapeRegex(name)}`, 'gm'));
  return [...mentions].some(([, start = '']) => {
    const before = lastSentence(start.replace(/\[[^\]]*\]\([^)]*(\)|$)|[\w./-]+$/g, ''));
    const madeAt = lastAt(makes, before);
    const leadsToFile = /\b(to|in|into|as|at|called|named)\W*$|^\s*\S+( \w+){0,3} ?[`*"']*$/.test(before.slice(madeAt));
    return (
      madeAt > lastAt(reads, before) &&
      leadsToFile &&
      !/\b(per|using|from|with|by|according)\b/.test(before.slice(madeAt))
    );
  });
}

/** The finding for a dead link in a skill that the session has. */
export function deadLinkFinding({ file, line, start, written, meant }: DeadLink): Finding {
  const mended = meant && `${/^(\.|\$?\{\w+\})\//.exec(written)?.[0] ?? ''}${meant.replaceAll(' ', '%20')}`;
  return {
    code: 'path-missing',
    file,
    line,
    subject: written,
    message: `The skill links to ${written}, which is not there.`,
    evidence: "The session has the skill, and neither the skill's folder nor one above it has that file.",
    fix: mended ? `Did you mean ${mended}?` : 'Add the file, or remove the link.',
    cause: file,
    ...(mended && { edits: [{ file, kind: 'replace', line, from: start + written, to: start + mended }] }),
  };
}
