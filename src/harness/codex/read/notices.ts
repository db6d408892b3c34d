import { type Warning, type WarningCode, warning } from '../../../core/codes.js';
import type { JsonObject } from '../../../support/json.js';
import { clip } from '../../../support/text.js';

/** The code for each of Codex's notices. `null` drops a notice about something that the row asked for. */
const codes: [RegExp, WarningCode | null][] = [
  [/^`--dangerously-bypass-hook-trust` is enabled|^Heads up: Long threads/, null],
  [/^Untrusted project-local/, 'untrusted-workspace'],
  [/unrecognized configuration setting|^Ignored unsupported project-local/, 'setting-skipped'],
  [
    /skills context budget|skills? (were|was) (not included|omitted)|descriptions were (shortened|truncated)/i,
    'listing-over-budget',
  ],
  [/^MCP (client|server|startup)\b/, 'mcp-failed'],
  [/^failed to (parse|read) hooks/i, 'settings-dropped'],
];

/** What Codex said itself. Its warnings come as items of the type `error`, or on stderr. */
export function findNotices(items: JsonObject[], stderr: string): Warning[] {
  const said = [
    ...items.flatMap(({ type, message }) => (type === 'error' ? String(message) : [])),
    ...[...stderr.matchAll(/^warning: (.+)/gm)].map(([, text = '']) => text),
  ];
  return [
    ...said.flatMap(toWarnings),
    ...[...stderr.matchAll(/ failed to load skill (.+?\/SKILL\.md): (.+)/g)].map(([, file, cause = '']) => ({
      ...warning('front-matter-invalid', `Codex did not load the skill ${file}: ${clip(cause, 300)}.`),
      file,
      said: cause,
    })),
  ];
}

function toWarnings(text: string): Warning[] {
  const [, code = 'harness-warning'] = codes.find(([pattern]) => pattern.test(text)) ?? [];
  if (code === null) return [];
  const about = (words: string, data: Partial<Warning>): Warning => {
    const said = clip(words.replace(/\s+/g, ' '), 400);
    return { ...warning(code, `Codex said: ${said}`), said, ...data };
  };
  const [heading = ''] = text.split('\n');
  const unknown = [...text.matchAll(/^ +\w+ \((\/.+)\): `(.+?)` is ignored.*/gm)];
  if (unknown.length > 0) return unknown.map(([line, file, subject]) => about(heading + line, { file, subject }));
  const [, config, keys] = /^Ignored unsupported project-local config keys in (.+?): (.+?)\. /.exec(text) ?? [];
  const naming = (key: string) => text.replace(`: ${keys}.`, () => `: ${key}.`);
  if (keys) return keys.split(', ').map((subject) => about(naming(subject), { file: config, subject }));
  const file = /[ `](\/[^`\n]*?\.(?:toml|json|md))(?=[`:\s]|\.?$|\. )/.exec(text)?.[1];
  const line = Number(/TOML parse error at line (\d+)/.exec(text)?.[1]);
  const subject = /^invalid matcher "(.*)" in |^skipping (\w+) hook/.exec(text)?.slice(1).find(Boolean);
  return [about(text, { ...(file && { file }), ...(line > 0 && { line }), ...(subject && { subject }) })];
}

/** Whether Codex says that it cut or skipped an instruction file. */
export const isCutNotice = ({ said = '' }: Warning): boolean =>
  /^Loaded only \d+ of \d+ bytes|^Skipped project instructions/.test(said);
