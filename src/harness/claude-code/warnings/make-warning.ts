import type { Warning, WarningCode } from '../../../core/codes.js';
import { unique } from '../../../support/json.js';

export type WarningData = Pick<Warning, 'file' | 'subject' | 'said'>;

/** A warning whose message may end in the harness's own words, with or without a full stop. */
export function makeWarning(code: WarningCode, text: string, { file, subject, said }: WarningData = {}): Warning {
  const suggestion = suggestionIn(said ?? '');
  return {
    code,
    message: `${text.replace(/[\s.:?]+$/, '')}.`,
    ...(file && { file }),
    ...(subject && { subject }),
    ...(said && { said }),
    ...(suggestion && { suggestion }),
  };
}

/** The ways in which Claude Code names what to write in place of a mistake. */
const proposals = [
  /\bdid you mean "([^"]+)"/gi,
  /\bdid you mean (\/[^\s?]+)\?/gi,
  /\bThe closest available command is (\/\S+)\.(?= |$)/g,
  /\bUse "([^"]+)"/g,
  /\buse just "([^"]+)"/g,
  /\bUse (\w+\(.*?\)) instead/g,
];

const suggestionIn = (said: string): string =>
  unique(proposals.flatMap((pattern) => [...said.matchAll(pattern)].map(([, name]) => name))).join(', ');
