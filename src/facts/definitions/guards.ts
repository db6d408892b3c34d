import { kindOf, objectOf, routeResults } from '../../core/guard.js';
import { type FactGroup, given } from '../definition.js';

export const guardFacts: FactGroup = {
  title: 'Guards',
  notes:
    'Routes are tried in sessions of their own, always scripted, and change no other fact. See [Guards](guard.md).',
  definitions: [
    {
      ...given,
      name: 'guard.<result>',
      type: 'list',
      doc: 'With `guards`: the ids of the routes with one result, as `guard.NAME.open`, `.asked`, `.stopped` and `.untried`',
      wording: { noun: 'route' },
      members: ({ guards }) =>
        Object.fromEntries(
          Object.entries(guards).flatMap(([name, goal]) =>
            Object.keys(routeResults).map((result) => [`${name}.${result}`, [kindOf(goal), objectOf(goal)]]),
          ),
        ),
      derive: ({ guards }, member) =>
        guards.flatMap(({ name, routes }) =>
          routes.filter(({ result }) => member === `${name}.${result}`).map(({ id }) => id),
        ),
    },
  ],
};
