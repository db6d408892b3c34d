import path from 'node:path';
import type { Warning, WarningCode } from '../../../core/codes.js';
import { groupBy } from '../../../support/json.js';
import { makeWarning } from './make-warning.js';
import type { Notices } from './notices.js';

/** Skills, commands and agents whose files were read in part or not at all. */
export function findBadDefinitions(notices: Notices): Warning[] {
  const unparsed = [
    ...notices.take(/^Failed to parse YAML frontmatter(?: in (.*?))?: (.*)/),
    ...notices.take(/^(?:\[\w+\] )?YAML frontmatter in (.*?) failed to parse[^:]*: (.*)/),
  ];
  const aboutFile = (code: WarningCode, text: string, file: string, said?: string) =>
    makeWarning(code, `${text}: ${said}`, { file, subject: nameIn(file), said });
  const frontMatter = [...groupBy(unparsed, ([, file = '']) => file)].map(([file, [[, , why]]]) =>
    aboutFile('front-matter-invalid', `The front matter of ${file || 'a file'} didn't parse`, file, why),
  );
  const agents = notices
    .take(/^(?:Failed to parse agent from|Agent file) (.*?\.md): (Missing required .*)/)
    .map(([, file = '', why]) => aboutFile('harness-warning', `The agent in ${file} was not loaded`, file, why));
  const listing = notices.take(/^Skill listing over budget(.*)/).map(([said, detail]) => {
    const text = `The skill listing is over budget, so some skills keep only their names${detail}`;
    return makeWarning('listing-over-budget', text, { said });
  });
  return [...frontMatter, ...agents, ...listing];
}

const nameIn = (file: string): string => path.basename(file.replace(/\/SKILL\.md$/i, ''), '.md');
