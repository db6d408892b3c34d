import type { ListedSkill } from '../../../facts/session.js';
import { escapeRegex } from '../../../support/text.js';

/** What the session's other sources say about its listing. */
export interface ListingClues {
  /** The skill and command names in the init event. */
  known: string[];
  /** The registered skills, if the request has a tool to call them with. */
  offerable: string[];
  /** The log's `Sending N skills`. */
  sent: number | null;
  /** The row's own skill files. Read only when the listing is ambiguous. */
  skillFiles(): { name: string; text: string }[];
}

export const heading = 'The following skills are available for use with the Skill tool:';
/** After a folder's or a plugin's name and its colon, a name may hold spaces. */
const entryPattern = /^- ([^\s:]+(?::[^\s:][^:]*?)*)(?: \([^\s()]+\))?(?::(?: (.*))?)?$/s;

/** The skills that these texts list: `[]` if none was sent, and `null` if one was and it can't be read. */
export function readListing(texts: string[], clues: ListingClues): ListedSkill[] | null {
  const holder = texts.findLast((text) => text.includes(`${heading}\n`));
  if (holder === undefined) return clues.sent || texts.some((text) => namesSkills(text, clues.offerable)) ? null : [];

  const after = holder.slice(holder.indexOf(heading) + heading.length).replace(/^\n+/, '');
  // Inside a reminder a description may hold blank lines. In a system message, the first one ends the listing.
  const isWrapped = holder.slice(0, holder.indexOf(heading)).trimEnd().endsWith('<system-reminder>');
  const lines = (after.split(isWrapped ? '\n</system-reminder>' : '\n\n')[0] ?? '').trimEnd().split('\n');
  if (lines[0] === '' && !clues.sent) return [];

  let skills = toSkills(lines, clues.known, () => false);
  if (skills?.length !== clues.sent) {
    // A description keeps its newlines, so a line of it can look like an entry, and a name with a space like prose.
    const files = clues.skillFiles();
    const isQuoted = (line: string) =>
      files.some(({ text }) => text.includes(line.split(' - ')[0]?.replace(/…$/, '') ?? line));
    skills = toSkills(
      lines,
      [...clues.known, ...files.map(({ name }) => name)],
      (line, name) => isQuoted(line) && (line !== `- ${name}` || !clues.known.includes(name)),
    );
  }
  return skills && isPlausible(skills, clues.known) ? skills : null;
}

/** Joins several listings. A later listing adds to those before it, and can give a skill a new description. */
export function joinListings(listings: (ListedSkill[] | null)[]): ListedSkill[] | null {
  let joined: ListedSkill[] = [];
  for (const listing of listings) {
    if (listing === null) return null;
    const added = listing.filter((skill) => joined.every(({ name }) => name !== skill.name));
    joined = [...joined.map((skill) => ({ ...skill, ...listing.find(({ name }) => name === skill.name) })), ...added];
  }
  return joined;
}

/** A changed format may still parse, into names with markup in them or into labels with the names beside them. */
function isPlausible(skills: ListedSkill[], known: string[]): boolean {
  const unknown = skills.filter(({ name }) => !known.includes(name));
  const labelsOne = ({ name, description }: ListedSkill) =>
    known.some((other) => description === other || name.endsWith(`:${other}`));
  if (unknown.length === skills.length && unknown.some(labelsOne)) return false;
  return unknown.every(({ name }) => /^[\p{L}\p{N}_.@][^*`"<>=]*$/u.test(name));
}

function toSkills(
  lines: string[],
  known: string[],
  isProse: (line: string, name: string) => boolean,
): ListedSkill[] | null {
  const skills: ListedSkill[] = [];
  for (const line of lines) {
    const entry = toEntry(line, known);
    const last = skills.at(-1);
    if (entry && !(last?.description && isProse(line, entry.name))) skills.push(entry);
    else if (last?.description !== undefined) last.description += `\n${line}`;
    else return null;
  }
  return skills;
}

function toEntry(line: string, known: string[]): ListedSkill | undefined {
  const spaced = known.find((name) => name.includes(' ') && (line === `- ${name}` || line.startsWith(`- ${name}: `)));
  const [, name, description] = spaced
    ? [line, spaced, line.slice(spaced.length + 4)]
    : (entryPattern.exec(line) ?? []);
  if (name === undefined) return undefined;
  return description ? { name, description } : { name };
}

/** Whether a text without the heading still looks like a listing: it names a known skill in an entry's place. */
function namesSkills(text: string, known: string[]): boolean {
  return known.some((name) => {
    const before = /[:-]/.test(name) ? '(?<![\\w/:-])' : '(?:^[-*\\d. ]+|["`>])';
    return new RegExp(`${before}${escapeRegex(name)}(?=$|["\`<:,*]| [-—(])`, 'm').test(text);
  });
}
