import { slipOf } from '../../../support/text.js';
import type { Finding } from '../../inspector.js';
import { sampleCalls } from './calls.js';
import { isOwn, toolsInList } from './declared.js';
import type { Definition, Survey } from './survey.js';
import type { Vocabulary } from './vocabulary.js';

const key = 'allowed-tools';

/** Skills are shared between harnesses, so only a name that is one slip from a tool of this one is in doubt. */
function slipsIn({ kind, values }: Definition): { written: string; meant: string }[] {
  const names = kind === 'agent' ? [] : toolsInList(values[key]);
  return names.flatMap((written) => {
    const meant = slipOf(written, Object.keys(sampleCalls));
    return meant === undefined || names.includes(meant) ? [] : { written, meant };
  });
}

export const toolsAllowedBySkills = ({ definitions }: Survey): string[] =>
  definitions.flatMap(slipsIn).map(({ written }) => written);

export const checkAllowedTools = ({ definitions }: Survey, { isUnknownTool }: Vocabulary): Finding[] =>
  definitions.filter(isOwn).flatMap((definition) =>
    slipsIn(definition)
      .filter(({ written }) => /^[A-Z]/.test(written) && isUnknownTool?.(written))
      .map(({ written, meant }) => ({
        code: 'rule-ineffective',
        file: definition.file,
        line: definition.lineOf(key),
        subject: written,
        message: `The ${definition.kind} ${definition.names[0]} names ${written} under ${key}, which allows nothing.`,
        evidence: `Asked, Claude Code knows no tool ${written}.`,
        fix: `Did you mean ${meant}?`,
      })),
  );
