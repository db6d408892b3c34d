import test from 'ava';
import { observed, recordingOf } from '../../../../helpers/recordings.js';

const healthy = recordingOf('claude-code-calls');
export const { root } = healthy;
export const project = `${root}/workspace/.claude/settings.json`;
export const user = `${root}/home/.claude/settings.json`;

export function warningsOf({ log = [], stderr = '', files = {}, init, events = [], row }) {
  const lines = log.map(
    (text) => `2026-12-25T12:00:40.000Z [ERROR] ${text.includes('\n') ? JSON.stringify(text) : text}\n`,
  );
  const printed = healthy.ended.stdout.replace(/^.*"subtype":"init".*/m, (line) =>
    JSON.stringify({ ...JSON.parse(line), ...init }),
  );
  const stdout = events.map((event) => `${JSON.stringify(event)}\n`).join('') + printed;
  const texts = Object.fromEntries(Object.entries(files).map(([file, value]) => [file, JSON.stringify(value)]));
  const recording = recordingOf('claude-code-calls', {
    log: healthy.log + lines.join(''),
    ended: { stderr, stdout },
    files: texts,
  });
  return observed(recording, row).warnings.filter(({ code }) => code !== 'prompt-lost');
}

/** Each expected warning is its code, the end of its file, its subject and a pattern for its message. */
export const gives = test.macro((t, session, ...expected) => {
  const found = warningsOf(session);
  t.deepEqual(
    found.map(({ code, file, subject }) => [code, file?.split('/').slice(-2).join('/'), subject]),
    expected.map((fields) => [fields[0], fields[1], fields[2]]),
  );
  for (const [index, fields] of expected.entries()) if (fields[3]) t.regex(found[index].message, fields[3]);
});

export const none = undefined;
export const settings = '.claude/settings.json';
export const invalid = (file, text) => `Invalid setting skipped without dialog (automated session): ${file}: ${text}`;
export const badValue = (file) => invalid(file, 'cleanupPeriodDays: Expected number, but received string');

export const skill = `${root}/home/.claude/skills/x/SKILL.md`;
export const unparsed = `Failed to parse YAML frontmatter in ${skill}: YAML Parse error`;
/** The session gives one warning, which has this data. */
export const carries = test.macro((t, session, expected) => {
  const found = warningsOf(session).filter(({ code }) => code === expected.code);
  t.is(found.length, 1);
  t.like(found[0], { suggestion: undefined, ...expected });
});
