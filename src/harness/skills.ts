import type { Facts } from '../core/fact.js';

export interface ListedSkill {
  name: string;
  description?: string;
}

export const unreadableListing =
  'Not observed: skills.offered. A skill listing seems to have been sent, in a form that probe does not know.';

/** The facts of a listing; `null` is one that could not be read. */
export function skillFacts(listing: ListedSkill[] | null): Facts {
  const described = listing?.filter(({ description }) => description);
  return {
    'skills.offered': listing?.map(({ name }) => name) ?? null,
    'skills.described': described?.map(({ name }) => name) ?? null,
    ...Object.fromEntries(
      (described ?? []).map(({ name, description }) => [`skills.description.${name}`, description]),
    ),
  };
}
