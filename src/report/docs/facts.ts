import { errorCodes, warningCodes } from '../../core/codes.js';
import type { FactDefinition, FactGroup } from '../../facts/definition.js';
import { catalogue, findHarness } from '../../harness/registry.js';

const introduction = `<!-- Written by \`npm run docs\` from the fact definitions in src/. -->

# Facts

A fact is a number, text, boolean or list, or \`null\`. \`null\` is never shown or compared as 0 or \`[]\`, and an
expectation of a value fails on it. It has one of three causes:

| Cause | Means | A move to or from it |
| --- | --- | --- |
| not observed | The session could have shown it, and didn't | is a change |
| unsupported | This harness or release has no source for it | is no change |
| not collected | The cell was stored without it, as by an older probe | is no change |

When probe corrects how a fact is worked out, the fact gets a new revision, and values of two revisions are not compared.

Lists are sorted. The cell's root is written \`$PROBE_ROOT\`, and ids, times and ports are taken out of prose, so two runs
of one version give equal facts. After a known prefix a name is literal, dots included, and a member that is absent is
\`null\`. In a glob, \`*\` crosses dots.

Facts marked ° are compared only when watched or expected; \`probe show\` prints them. Facts marked † are of the main
thread, and also have the form \`child.<marker>.<fact>\` for a [child](matrix.md#scripts).`;

/** The text of docs/facts.md. */
export const factsPage = (): string =>
  `${[
    introduction,
    ...catalogue.groups.flatMap(groupParts),
    '## Warning codes',
    codeTable(warningCodes),
    '## Error codes',
    codeTable(errorCodes),
  ].join('\n\n')}\n`;

function groupParts({ title, notes, harness, definitions }: FactGroup): string[] {
  const row = ({ name, compared, perThread, type, rank, doc }: FactDefinition) =>
    `| \`${name}\`${compared ? '' : '°'}${perThread ? '†' : ''} | ${type} | ${rank} | ${doc} |`;
  return [
    `## ${title}`,
    ...(harness ? [`Only ${findHarness(harness).title} has these.`] : []),
    ['| Fact | Type | Rank | Is |', '| --- | --- | --- | --- |', ...definitions.map(row)].join('\n'),
    ...(notes ? [notes] : []),
  ];
}

const codeTable = (codes: Record<string, string>): string =>
  ['| Code | Means |', '| --- | --- |', ...Object.entries(codes).map(([code, doc]) => `| \`${code}\` | ${doc} |`)].join(
    '\n',
  );
