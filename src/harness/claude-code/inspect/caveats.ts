import { unique } from '../../../support/json.js';
import { agentsIn } from './agents.js';
import { warningsIn } from './complaints.js';
import { isOwn } from './declared.js';
import { listPrograms } from './program-list.js';
import type { Survey } from './survey.js';
import type { Vocabulary } from './vocabulary.js';

const inlineCommand = /(^|\s)!`[^`]+`|^```!/m;
const mostNames = 5;

/** The programs, other than hooks and servers, that don't run without consent. */
export function withheldPrograms(survey: Survey): string[] {
  const others = listPrograms(survey).filter(({ kind }) => ['setting', 'variable', 'plugin program'].includes(kind));
  if (others.length === 0) return [];
  const files = unique(others.map(({ file }) => file)).join(', ');
  return [`The helpers, plugins and variables in ${files}: they need --trust.`];
}

/** The programs that don't run even with consent. */
export function uncalledPrograms({ definitions }: Survey): string[] {
  const names = definitions
    .filter((definition) => isOwn(definition) && (inlineCommand.test(definition.text) || definition.values.hooks))
    .map((definition) => definition.names[0]);
  if (names.length === 0) return [];
  const more = names.length > mostNames ? ` and ${names.length - mostNames} more` : '';
  const owners = names.slice(0, mostNames).join(', ') + more;
  return [`The inline commands and hooks of ${owners}: they run only when those are called, and inspect calls none.`];
}

export function trustedOnly({ definitions }: Survey, { trial }: Vocabulary): string[] {
  const keys = warningsIn(trial, ['untrusted-workspace']).flatMap(({ subject, file }) =>
    subject ? `${subject}${file ? ` in ${file}` : ''}` : [],
  );
  const agents = agentsIn(definitions).filter((agent) => isOwn(agent) && !agent.plugin && agent.values.hooks);
  return unique([...keys, ...agents.map(({ file }) => `The hooks in ${file}`)]).map(
    (what) => `${what}: ignored in a folder that nobody has trusted, as in CI.`,
  );
}
