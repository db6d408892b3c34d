import path from 'node:path';
import { type Json, stringsIn, textAt, unique } from '../../../support/json.js';
import { type FrontMatter, readFrontMatter } from '../../shared/prose/front-matter.js';
import { type DeadLink, deadLinksOf } from '../../shared/prose/skill-links.js';
import { isInEmptySubmodule, namesIn, readBytes, readText, type Subject, statIn } from '../../subject.js';
import { isMeantAs } from './bare-definitions.js';
import { isUnder, type Plugin, pathsUnder } from './plugins/survey.js';

/** A skill, command or agent. */
export interface Definition extends FrontMatter {
  kind: 'skill' | 'command' | 'agent';
  file: string;
  text: string;
  hasByteOrderMark?: boolean;
  /** Set for a Markdown file that only lies beside the agents. */
  isNote?: boolean;
  /** The names that Claude Code may give the definition, the likeliest first. */
  names: [string, ...string[]];
  plugin?: Plugin;
  /** A skill's links to files of its own that are not there. */
  deadLinks?: DeadLink[];
  /** The skills that an agent names and that a checkout gets only from a submodule, a link or an installer. */
  uninstalled?: string[];
}

export const skillsNamedBy = ({ values }: FrontMatter): string[] =>
  unique(stringsIn(values.skills).flatMap((item) => item.split(/[,\s[\]"']+/))).filter(
    (name) => /\p{L}/u.test(name) && !/^none$/i.test(name),
  );

function uninstalledSkills(subject: Subject, file: string, prefix: string, names: string[]): string[] {
  const fileOf = (name: string) => `${prefix}skills/${name}/SKILL.md`;
  const absent = names.filter((name) => /^[\w.-]+$/.test(name) && !statIn(subject, fileOf(name)));
  if (absent.length === 0) return [];
  const ignored = subject.ignoredAmong?.([file, ...absent.map(fileOf)]) ?? [];
  const links = namesIn(subject, `${prefix}skills`).filter((name) => !statIn(subject, `${prefix}skills/${name}`));
  const lock = readText(subject, prefix.replace(/\.claude\/$/, '').concat('skills-lock.json'));
  return absent.filter(
    (name) =>
      links.includes(name) ||
      lock.includes(`"${name}"`) ||
      isInEmptySubmodule(subject, fileOf(name)) ||
      (ignored.includes(fileOf(name)) && !ignored.includes(file)),
  );
}

/** The `.claude/` of each folder below the inspected one that has skills. */
export const nestedPrefixes = (files: string[]): string[] =>
  unique(files.flatMap((file) => /^(?!\.\.\/|~\/|\.claude\/)(.+?\/\.claude\/)skills\//.exec(file)?.[1] ?? []));

/** Whether `name` and `description` stand on neighbouring lines near the top, even outside any front matter. */
export const hasNameAndDescription = (text: string): boolean =>
  /^name: .*\r?\ndescription: /m.test(text.split(/```|~~~/)[0]?.slice(0, 300) ?? '');

export const agentsIn = (definitions: Definition[]): Definition[] =>
  definitions.filter(({ kind, isNote }) => kind === 'agent' && !isNote);

export function definitionsUnder(subject: Subject, files: string[], prefix: string, plugin?: Plugin): Definition[] {
  const own = files.filter((file) => file.endsWith('.md') && isUnder(prefix, file));
  const placesOf = (key: string) => {
    const custom = plugin ? pathsUnder(plugin, key) : [];
    // Several entries can share the marketplace's own folder, each with its own choice of the skills there.
    const { listing } = plugin ?? {};
    const isChoice = plugin?.isUnwritten && (!listing || (key === 'skills' && prefix === listing.marketplace.prefix));
    return isChoice && custom.length > 0 ? custom : unique([key, ...custom]);
  };
  const found = new Map<string, Definition>();
  const add = (kind: Definition['kind'], file: string, ownName: string) => {
    if (found.has(file)) return;
    const text = readText(subject, file);
    const matter = readFrontMatter(text);
    const hasKeys = 'name' in matter.values || 'description' in matter.values || hasNameAndDescription(text);
    found.set(file, {
      ...{ ...matter, kind, file, text, plugin },
      names: namesOf(kind, ownName, matter, plugin),
      isNote: kind === 'agent' && !plugin && !hasKeys && !isMeantAs(kind, subject, files, file),
      hasByteOrderMark: readBytes(subject, file)[0] === 0xef,
      ...(kind === 'skill' && { deadLinks: deadLinksOf(subject, file, text) }),
      ...(kind === 'agent' && { uninstalled: uninstalledSkills(subject, file, prefix, skillsNamedBy(matter)) }),
    });
  };

  for (const file of own) {
    const relative = file.slice(prefix.length);
    const folder = path.posix.dirname(relative);
    const isSkill = path.posix.basename(relative) === 'SKILL.md';
    const isListed = placesOf('skills').some((place) => place === folder || place === path.posix.dirname(folder));
    const isLoneSkill = plugin && folder === '.' && own.every((other) => !other.startsWith(`${prefix}skills/`));
    if (isSkill && (isLoneSkill || (isListed && (plugin || folder !== 'skills'))))
      add('skill', file, folder === '.' ? (plugin?.name ?? '') : path.posix.basename(folder));
    for (const kind of ['command', 'agent'] as const) {
      const place = placesOf(`${kind}s`).find((folder) => `${relative}/`.startsWith(`${folder}/`));
      if (place === undefined) continue;
      const inner = relative === place ? path.posix.basename(relative) : relative.slice(place.length + 1);
      add(kind, file, inner.replace(/(\/SKILL)?\.md$/, '').replaceAll('/', ':'));
    }
  }
  return [...found.values()];
}

/** An agent goes by the name in its front matter. A skill or command goes by `ownName`, which its path gives it. */
function namesOf(kind: string, ownName: string, { values }: FrontMatter, plugin?: Plugin): Definition['names'] {
  const written = typeof values.name === 'string' ? [values.name] : [];
  const nested = plugin ? written.map((name) => ownName.replace(/[^:]*$/, () => name)) : [];
  const names =
    kind === 'agent' ? [...nested, ...written, ownName] : [ownName, ownName.replace(/[^\w:-]/g, '-'), ...written];
  const [first = ownName, ...others] = unique(names.map((name) => (plugin ? `${plugin.name}:${name}` : name)));
  return [first, ...others];
}

export const isYes = (value: Json | undefined): boolean => /^(true|yes|on|1)$/i.test(String(value));
export const isNo = (value: Json | undefined): boolean => /^(false|no|off|0)$/i.test(String(value));

/** Listings fold white space and escape markup, so texts are compared by their letters. */
export const letters = (text: string): string => text.replace(/&\w+;|\\[nt]/g, '').replace(/[^\p{L}\p{N}]/gu, '');

/** Whether a listing's description is this definition's. If the file has none, its first line is listed. */
export function isDescribedAs(definition: Definition, description = ''): boolean {
  const firstLine = /\S.*/.exec(definition.text.replace(/^\s*---.*?\n---/s, ''))?.[0] ?? '';
  const [written, sent] = [letters(descriptionOf(definition) || firstLine), letters(description)];
  const shared = Math.min(written.length, sent.length, 200);
  return shared > 0 && written.slice(0, shared) === sent.slice(0, shared);
}

export const descriptionOf = ({ values }: Definition): string => textAt(values.description) ?? '';
