import type { Facts } from '../../core/fact.js';
import { unique } from '../../support/json.js';

export interface Validation {
  tool: string;
  code: number;
  /** The length of the message that the model was given. */
  chars: number;
}

export interface DebugLog {
  facts: Facts;
  /** The number of plugin skills in the `getSkills` line. */
  pluginSkills: number | null;
  /** The skills that wait for a file that fits their `paths`. */
  conditionalSkills: number | null;
  /** How many requests the log calls the main thread's. Old versions log none. */
  mainRequests: number;
  validations: Validation[];
  warnings: string[];
  /** The lines that the above come from, without time and level. */
  lines: string[];
}

const patterns = {
  loaded: /^Loaded \d+ unique skills \((.*)\)$/,
  plugin: /^Loaded (\d+) skills from plugin (\S+)(?: default directory| custom path.*)?$/,
  returning: /^getSkills returning: (.*)$/,
  sending: /^Sending (\d+) skills via attachment \(initial\b.*\)$/,
  validation: /^(\S+) tool validation error: (?:code=(\d+) messageChars=(\d+)\b)?/,
  mainRequest: /^\[API REQUEST\] \S+ source=sdk\b/,
};

const silences: [RegExp, (detail: string) => string][] = [
  [
    /^Invalid setting skipped without dialog[^:]*: (.*)/,
    (detail) => `Settings with an invalid value are dropped whole: ${detail}`,
  ],
  [/^Failed to parse YAML frontmatter(.*)/, (detail) => `A skill file's front matter didn't parse${detail}`],
  [
    /^Skill listing over budget(.*)/,
    (detail) => `The skill listing is over budget, so some skills keep only their names${detail}`,
  ],
];

export function readDebugLog(log: string): DebugLog {
  const all = log.split('\n').flatMap((line) => /^\d{4}-\S+Z \[[A-Z]+\] "?(.*)/.exec(line)?.[1] ?? []);
  const matching = (pattern: RegExp, lines = all) =>
    lines.flatMap((line) => {
      const match = pattern.exec(line);
      return match ? [match] : [];
    });

  // Subagents and reloads repeat these lines. The ones that count are the last before the first main request.
  const firstRequest = all.findIndex((line) => patterns.mainRequest.test(line));
  const startup = firstRequest === -1 ? [] : all.slice(0, firstRequest);
  const atStart = (pattern: RegExp) => matching(pattern, startup).at(-1) ?? matching(pattern)[0];
  const loaded = atStart(patterns.loaded);
  const returning = atStart(patterns.returning);
  const sending = matching(patterns.sending, firstRequest === -1 ? all : startup)[0];
  const plugins = matching(patterns.plugin, unique(all));
  const validations = matching(patterns.validation);

  const perPlugin = new Map<string, number>();
  for (const [, count, name] of plugins) {
    const fact = `log.loaded.plugin.${name}`;
    perPlugin.set(fact, (perPlugin.get(fact) ?? 0) + Number(count));
  }
  const silent = silences.flatMap(([pattern, describe]) =>
    matching(pattern, unique(all)).map(([line, detail = '']) => ({
      line,
      warning: `${describe(detail).replace(/\.$/, '')}.`,
    })),
  );
  return {
    facts: {
      'log.loaded.user': field(loaded, /^user: (\d+)$/),
      'log.loaded.project': field(loaded, /^project: (\d+)$/),
      'log.loaded.managed': field(loaded, /^managed: (\d+)$/),
      'log.bundled': field(returning, /^(\d+) bundled skills$/),
      'log.builtinPlugin': field(returning, /^(\d+) builtin plugin skills$/),
      'log.sent': sending ? Number(sending[1]) : null,
      ...Object.fromEntries(perPlugin),
    },
    pluginSkills: field(returning, /^(\d+) plugin skills$/),
    conditionalSkills: field(loaded, /^(\d+) conditional$/),
    mainRequests: matching(patterns.mainRequest).length,
    validations: validations.flatMap(([, tool = '', code, chars]) =>
      code ? { tool, code: Number(code), chars: Number(chars) } : [],
    ),
    warnings: silent.map(({ warning }) => warning),
    lines: [
      ...[loaded, ...plugins, returning, sending, ...validations].flatMap((match) => match?.input ?? []),
      ...silent.map(({ line }) => line),
    ],
  };
}

/** A number from one whole comma-separated field, so that a reworded field gives nothing rather than its neighbour. */
function field(line: RegExpExecArray | undefined, pattern: RegExp): number | null {
  const found = line?.[1]?.split(', ').flatMap((text) => pattern.exec(text)?.[1] ?? []);
  return found?.length === 1 ? Number(found[0]) : null;
}
