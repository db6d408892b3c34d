import type { ClaudeRule } from '../rule.js';

/** A guard that was written and never registered. It is only a note, since a person's own settings may name it. */
export const hookUnnamedGuards: ClaudeRule = {
  codes: ['hook-disabled'],
  check: ({ unnamedGuards }) => ({
    findings: unnamedGuards.map((file) => ({
      code: 'hook-disabled',
      severity: 'note',
      file,
      line: 1,
      subject: file,
      cause: 'not registered',
      message: 'This script is written as a guard, and no hook here starts it.',
      evidence: 'It reads a call and exits with status 2, and no settings file, script or page names it.',
      fix: 'Add it under "hooks" in .claude/settings.json. Lying in .claude/hooks does not register it.',
    })),
  }),
};
