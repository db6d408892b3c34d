import { parseMap, unique } from '../../../support/json.js';
import { memoizeByText } from '../../../support/memoize.js';

export interface Validation {
  tool: string;
  code: number;
  /** The length of the message that the model was given. */
  chars: number;
}

/** Counts of skills, `null` where the line is missing or reworded. A `conditional` skill waits for a matching file. */
export type SkillCounts = Record<
  'user' | 'project' | 'managed' | 'conditional' | 'plugin' | 'bundled' | 'builtinPlugin' | 'sent',
  number | null
>;

export interface DebugLog {
  counts: SkillCounts;
  perPlugin: Record<string, number>;
  /** How many requests the log calls the main thread's. Old versions log none. */
  mainRequests: number;
  validations: Validation[];
  /** The lines behind these fields and the main complaints, without their time and level. */
  lines: string[];
}

const patterns = {
  loaded: /^Loaded \d+ unique skills \((.*)\)$/,
  plugin: /^Loaded (\d+) skills from plugin (\S+)(?: default directory| custom path.*)?$/,
  returning: /^getSkills returning: (.*)$/,
  sending: /^Sending (\d+) skills via attachment \(initial\b.*\)$/,
  validation: /^(\S+) tool validation error: (?:code=(\d+) messageChars=(\d+)\b)?/,
  mainRequest: /^\[API REQUEST\] \S+ source=(sdk|repl_main_thread)\b/,
};

const complaints = [
  /^Invalid setting skipped without dialog[^:]*: .*/,
  /^Failed to parse YAML frontmatter.*/,
  /^Skill listing over budget.*/,
];

/**
 * Lists a log's messages with their levels. A message with a line break is logged as a JSON string. Several readers ask for
 * one log in turn, so the last is remembered.
 */
export const readLogMessages = memoizeByText(
  (log): readonly { level: string; text: string }[] =>
    [...log.matchAll(/^\d{4}-\S+Z \[([A-Z]+)\] (.*)/gm)].map(([, level = '', raw = '']) => ({
      level,
      text: raw.startsWith('"') ? String(parseMap(`{"text":${raw}}`)?.text ?? raw) : raw,
    })),
  0,
);

/** The match in each text that has one. */
export function matchesIn(texts: Iterable<string>, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  for (const text of texts) {
    const match = pattern.exec(text);
    if (match) matches.push(match);
  }
  return matches;
}

export function readDebugLog(log: string): DebugLog {
  const all = log.split('\n').flatMap((line) => /^\d{4}-\S+Z \[[A-Z]+\] "?(.*)/.exec(line)?.[1] ?? []);
  const matching = (pattern: RegExp, lines = all) => matchesIn(lines, pattern);

  // Subagents and reloads repeat these lines. The ones that count are the last before the first main request.
  const firstRequest = all.findIndex((line) => patterns.mainRequest.test(line));
  const startup = firstRequest === -1 ? [] : all.slice(0, firstRequest);
  const atStart = (pattern: RegExp) => matching(pattern, startup).at(-1) ?? matching(pattern)[0];
  const loaded = atStart(patterns.loaded);
  const returning = atStart(patterns.returning);
  const sending = matching(patterns.sending, firstRequest === -1 ? all : startup)[0];
  const distinct = unique(all);
  const plugins = matching(patterns.plugin, distinct);
  const validations = matching(patterns.validation);

  const perPlugin = new Map<string, number>();
  for (const [, count, name = ''] of plugins) perPlugin.set(name, (perPlugin.get(name) ?? 0) + Number(count));
  return {
    counts: {
      user: field(loaded, /^user: (\d+)$/),
      project: field(loaded, /^project: (\d+)$/),
      managed: field(loaded, /^managed: (\d+)$/),
      conditional: field(loaded, /^(\d+) conditional$/),
      plugin: field(returning, /^(\d+) plugin skills$/),
      bundled: field(returning, /^(\d+) bundled skills$/),
      builtinPlugin: field(returning, /^(\d+) builtin plugin skills$/),
      sent: sending ? Number(sending[1]) : null,
    },
    perPlugin: Object.fromEntries(perPlugin),
    mainRequests: matching(patterns.mainRequest).length,
    validations: validations.flatMap(([, tool = '', code, chars]) =>
      code ? { tool, code: Number(code), chars: Number(chars) } : [],
    ),
    lines: [
      ...[loaded, ...plugins, returning, sending, ...validations].flatMap((match) => match?.input ?? []),
      ...complaints.flatMap((pattern) => matching(pattern, distinct).map(([line]) => line)),
    ],
  };
}

/** A number from one whole comma-separated field, so that a reworded field gives nothing rather than its neighbour. */
function field(line: RegExpExecArray | undefined, pattern: RegExp): number | null {
  const found = line?.[1]?.split(', ').flatMap((text) => pattern.exec(text)?.[1] ?? []);
  return found?.length === 1 ? Number(found[0]) : null;
}
