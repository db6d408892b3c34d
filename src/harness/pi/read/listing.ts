import type { ListedSkill } from '../../../facts/session.js';

export interface LocatedSkill extends ListedSkill {
  location?: string;
}

const entities: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** The skills that a system prompt lists: `[]` if none, and `null` if it points to skill files in an unknown form. */
export function readListing(system: string): LocatedSkill[] | null {
  const start = system.lastIndexOf('<available_skills>');
  const end = system.indexOf('</available_skills>', start);
  if (start === -1 || end === -1) return /(?<![\w.])\/\S*\/SKILL\.md|available.skills/i.test(system) ? null : [];

  const [, ...entries] = system.slice(start, end).split('<skill>');
  const skills = entries.map((entry) => ({
    name: element(entry, 'name') ?? '',
    description: element(entry, 'description'),
    location: element(entry, 'location'),
  }));
  return skills.length > 0 && skills.every(({ name, description }) => name && description !== undefined)
    ? skills
    : null;
}

const element = (entry: string, tag: string): string | undefined =>
  new RegExp(`<${tag}>([^<]*)</${tag}>`)
    .exec(entry)?.[1]
    ?.replace(/&(\w+);/g, (whole, name: string) => entities[name] ?? whole);
