import type { ListedSkill } from '../../../facts/session.js';
import { type ModelRequest, systemText } from '../../../protocol/request.js';
import { withoutEntities } from '../../../support/entities.js';
import { elementText } from '../../shared/session/listing.js';

/** Where a system prompt's section on tools ends. The user's own text follows it, and may look like a listing. */
export const endOfTools = (system: string): number => system.search(/^<\/tools>$|^<custom_instruction>$|$(?![\s\S])/m);

/** The listing in a system prompt, or an empty text. */
export const listingIn = (system: string): string =>
  /^<available_skills>\n[\s\S]*?^<\/available_skills>/m.exec(system.slice(0, endOfTools(system)))?.[0] ?? '';

/** The skills over the listing's budget follow the others, by name alone. */
const overBudget = /^Additional skills available \(invoke by name\): (.*)$/m;

export function readListing(listing: string): ListedSkill[] {
  const entries = listing.match(/<skill>[\s\S]*?<\/skill>/g) ?? [];
  const named = overBudget.exec(listing.slice(listing.lastIndexOf('</skill>') + 1))?.[1]?.split(', ') ?? [];
  return [
    ...entries.map((entry) => ({
      name: elementText(entry, 'name') ?? '',
      description: elementText(entry, 'description'),
    })),
    ...named.map((name) => ({ name: withoutEntities(name) })),
  ];
}

/** The skills that a request lists: `[]` if none, and `null` if it lists them in an unknown form. */
export function skillsIn(request: ModelRequest): ListedSkill[] | null {
  const listing = listingIn(systemText(request));
  const tool = request.tools.find(({ name }) => name === 'skill');
  if (!listing) return tool?.texts().some((text) => text.includes('</available_skills>')) ? null : [];
  const skills = readListing(listing);
  const isEmpty = /^<available_skills>\s*<\/available_skills>$/.test(listing);
  return (skills.length > 0 || isEmpty) && skills.every(({ name }) => name) ? skills : null;
}
