import { type Warning, type WarningCode, warning } from '../../core/codes.js';
import type { JsonObject } from '../../support/json.js';
import { clip } from '../../support/text.js';

/** `null` is for a notice of something that the row asked for, or that probe reports in its own words. */
const codes: [RegExp, WarningCode | null][] = [
  [/^`--dangerously-bypass-hook-trust` is enabled|^Untrusted project-local|^Heads up: Long threads/, null],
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
    ...said.flatMap((text) => {
      const [, code] = codes.find(([pattern]) => pattern.test(text)) ?? [];
      return code === null
        ? []
        : warning(code ?? 'harness-warning', `Codex said: ${clip(text.replace(/\s+/g, ' '), 400)}`);
    }),
    ...[...stderr.matchAll(/ failed to load skill (.+?\/SKILL\.md): (.+)/g)].map(([, file, cause = '']) => ({
      ...warning('front-matter-invalid', `Codex did not load the skill ${file}: ${clip(cause, 300)}.`),
      file,
    })),
  ];
}
