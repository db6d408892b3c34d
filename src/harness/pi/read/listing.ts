import type { ListedSkill } from '../../../facts/session.js';
import { elementText } from '../../shared/session/listing.js';

export interface PiSkill extends ListedSkill {
  location?: string;
}

/** The skills that a system prompt lists: `[]` if none, and `null` if it points to skill files in an unknown form. */
export function readListing(system: string): PiSkill[] | null {
  const start = system.lastIndexOf('<available_skills>');
  const end = system.indexOf('</available_skills>', start);
  if (start === -1 || end === -1) return /(?<![\w.])\/\S*\/SKILL\.md|available.skills/i.test(system) ? null : [];

  const [, ...entries] = system.slice(start, end).split('<skill>');
  const skills = entries.map((entry) => ({
    name: elementText(entry, 'name') ?? '',
    description: elementText(entry, 'description'),
    location: elementText(entry, 'location'),
  }));
  return skills.length > 0 && skills.every(({ name, description }) => name && description !== undefined)
    ? skills
    : null;
}
