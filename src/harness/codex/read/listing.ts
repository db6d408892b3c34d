import type { ListedSkill } from '../../../facts/session.js';
import { type ModelRequest, textsOf } from '../../../protocol/request.js';

export interface CodexSkill extends ListedSkill {
  file: string;
  /** The skill's entry in the listing. */
  text: string;
}

// The base prompt speaks of the listing too, so only a block that starts with the tag is one.
export const isListing = (text: string): boolean => text.trimStart().startsWith('<skills_instructions>');

const developerTexts = ({ system, messages }: ModelRequest): string[] => [
  ...system,
  ...messages.filter(({ role }) => role === 'developer').flatMap(textsOf),
];

/** The skills in a request's latest listing: `[]` if it has none, and `null` if they come in an unknown form. */
export function skillsIn(request: ModelRequest): CodexSkill[] | null {
  const texts = developerTexts(request);
  const listing = texts.findLast(isListing);
  if (listing !== undefined) return readListing(listing);
  return texts.some((text) => /^\s*<\w*skill/i.test(text) || /\/skills\/\.system\b/.test(text)) ? null : [];
}

export function readListing(listing: string): CodexSkill[] | null {
  const section = /^### Available skills\n(.*?)(?=^### |^<\/skills_instructions>)/ms.exec(listing)?.[1];
  if (section === undefined) return null;
  const roots = new Map([...listing.matchAll(/^- `(\w+)` = `(.*)`$/gm)].map(([, alias, folder]) => [alias, folder]));
  const skills: CodexSkill[] = [];
  for (const text of section.split(/^(?=- )/m).filter((entry) => entry.trim())) {
    const [, name, description, written] = /^- (.+?): (?:(.*) )?\(file: (.+)\)\s*$/s.exec(text) ?? [];
    if (name === undefined || written === undefined) return null;
    const file = written.replace(/^\w+(?=\/)/, (alias) => roots.get(alias) ?? alias);
    skills.push({ name, ...(description && { description }), file, text });
  }
  return skills;
}
