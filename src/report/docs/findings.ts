import { findingCodes } from '../../core/finding-codes.js';

const head = '| Code | Severity | Means |\n| --- | --- | --- |\n';

/** docs/inspect.md with its table of codes written anew. */
export function withFindingCodes(page: string): string {
  const [before, after = ''] = page.split(head);
  const rows = Object.entries(findingCodes).map(
    ([code, { severity, means }]) => `| \`${code}\` | ${severity} | ${means} |\n`,
  );
  return `${before}${head}${rows.join('')}${after.replace(/^(\|.*\n)*/, '')}`;
}
