import type { Place, PolicyEntry } from '../../../core/inspection.js';
import {
  digestOf,
  isMap,
  type Json,
  type JsonObject,
  leavesOf,
  mapAt,
  mapsIn,
  mapValues,
  sortKeys,
  stringsIn,
} from '../../../support/json.js';
import { serverCommand, withoutCredentials } from '../config/declared-programs.js';

// The parts from which each harness builds its policy. An entry's name and value are printed, so they hold no secret.

/** A policy entry, with the fields by which it is compared where those differ from what is printed. */
export interface StatedEntry extends PolicyEntry {
  /** Compared in place of `name`. It is the same for every spelling of the name. */
  identity?: string;
  /** Compared in place of `value`. It also covers what `value` hides, and is never printed. */
  digest?: string;
  /** The rule as it is written, if the entry lets calls through without asking. It is never printed. */
  grant?: string;
  /** The programs that start only through this entry, where no item of a session shows that. */
  starts?: { kind: 'hook' | 'server' | 'helper'; name: string }[];
}

const ruleStrictness = { deny: 2, ask: 1, allow: -1 } as const;

export const ruleEntry = (
  kind: keyof typeof ruleStrictness,
  text: string,
  at: Place,
  identity = text,
): StatedEntry => ({
  kind,
  name: withoutSecrets(text),
  value: kind,
  strictness: ruleStrictness[kind],
  identity,
  grant: kind === 'allow' ? text : undefined,
  file: at.file,
  line: at.line,
});

/** How much a value restricts a session. `undefined` if that is unknown. */
type Rating = (value: Json) => number | undefined;

/** A key's dotted path, its kind, and its rating. A list's members are rated one by one. The first that fits counts. */
export type PolicyKey = [RegExp, PolicyEntry['kind'], Rating?];

export const restricts: Rating = (value) => (value === false ? 0 : 1);
export const permits: Rating = (value) => (value === false ? 0 : -1);
/** These two rate a switch that is on by default. */
export const restrictsIfOff: Rating = (value) => (value === false ? 1 : 0);
export const permitsIfOff: Rating = (value) => (value === false ? -1 : 0);
export const ranked =
  (ranks: Record<string, number>): Rating =>
  (value) =>
    new Map(Object.entries(ranks)).get(String(value));

const secretKey = /(^|\.)(env|set|\w*headers)\.|(token|secret|password|api_?key)$/i;
const printedPart = (key: string, part: unknown) =>
  isMap(part) ? mapValues(sortKeys(part), (inner) => (/^(env|\w*headers)$/i.test(key) ? hidden : inner)) : part;
const asText = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value, printedPart));

/** Makes an entry for each of `keys` that is set. A list gives an entry for each member. */
export function settingEntries(
  settings: JsonObject | undefined,
  keys: PolicyKey[],
  placeOf: (path: (string | number)[]) => Place,
): StatedEntry[] {
  return leavesOf(settings ?? {}).flatMap(({ path, value }): StatedEntry | StatedEntry[] => {
    const dotted = path.join('.');
    const [, kind, rate] = keys.find(([pattern]) => pattern.test(dotted)) ?? [];
    if (!kind || isMap(value)) return [];
    const show = (part: Json) => (secretKey.test(dotted) ? hidden : withoutSecrets(asText(part)));
    if (!Array.isArray(value))
      return {
        kind,
        name: dotted,
        value: show(value),
        digest: digestOf(value),
        strictness: rate?.(value),
        ...placeOf(path),
      };
    return value.map((member, index) => ({
      kind,
      name: `${dotted}: ${show(member)}`,
      identity: `${dotted} ${digestOf(member)}`,
      value: '',
      grant: dotted === 'allowed-tools' ? asText(member) : undefined,
      strictness: rate?.(member),
      ...placeOf([...path, index]),
    }));
  });
}

/** The events on which a hook can stop what a session does. */
const guardEvent = /^(Pre\w+|PostToolUse|UserPromptSubmit|Stop|SubagentStop|TaskCompleted|TeammateIdle|ConfigChange)$/;

/** A hook's entries, and its command as it is written. */
export interface StatedHook {
  entries: StatedEntry[];
  command: string;
}

/** The hooks of a map from events to groups. A hook has one entry for each name in its matcher. */
export function hooksOf(events: Json | undefined, placeOf: (path: (string | number)[]) => Place): StatedHook[] {
  return Object.entries(mapAt(events)).flatMap(([event, groups]) =>
    mapsIn(groups).flatMap(({ matcher, hooks }, group) =>
      mapsIn(hooks).map(({ statusMessage: _shown, ...hook }, index) => {
        const command = [hook.command, hook.args, hook.url, hook.prompt, hook.tool].flatMap(stringsIn).join(' ');
        const options = ['if', 'async', 'timeout'].flatMap((key) => (hook[key] ? `${key}: ${asText(hook[key])}` : []));
        const isApproving = event === 'PermissionRequest';
        const entries = namesIn(String(matcher ?? '')).map(
          (name): StatedEntry => ({
            kind: 'hook',
            name: name ? `${event}:${name}` : event,
            value: withoutSecrets(command + (options.length > 0 ? ` (${options.join(', ')})` : '')),
            digest: digestOf(hook),
            strictness: guardEvent.test(event) && !isApproving ? (hook.async ? 0 : hook.if ? 1 : 2) : undefined,
            ...placeOf([event, group, 'hooks', index]),
          }),
        );
        return { entries, command };
      }),
    ),
  );
}

const namesIn = (matcher: string): string[] =>
  /^\.?\*?$/.test(matcher) ? [''] : /^[\w|.*-]+$/.test(matcher) ? matcher.split('|') : [matcher];

/** A server's variables and headers are named, without their values. */
export function serverEntry(name: string, server: JsonObject, { file, line }: Place): StatedEntry {
  const named = Object.entries(sortKeys(server)).flatMap(([key, value]) =>
    /env|header/i.test(key) && isMap(value) ? `${key}: ${Object.keys(value).sort().join(', ')}` : [],
  );
  const notes = [...(server.enabled === false ? ['turned off'] : []), ...named];
  return {
    kind: 'server',
    name,
    value:
      withoutSecrets(serverCommand(withoutCredentials(server))) + (notes.length > 0 ? ` (${notes.join('; ')})` : ''),
    digest: digestOf(server),
    strictness: server.enabled === false ? 0 : -1,
    file,
    line,
  };
}

export const serverEntries = (servers: Json | undefined, placeOf: (name: string) => Place): StatedEntry[] =>
  Object.entries(mapAt(servers)).map(([name, server]) => serverEntry(name, mapAt(server), placeOf(name)));

const hidden = '(hidden)';
const secretName = String.raw`[\w-]{0,40}(?:key|token|secret|pass(?:w(?:or)?d)?|credential|auth(?:orization)?|cookie)s?`;
const assigned = `${secretName}(?:=|"?: +|":)`;
const flagged = String.raw`\s--${secretName} |\bsshpass -p ?|\b(?:mysql\w*|mariadb)\b[^|;&]{0,200} -p(?!\d+\b)`;
const secret = new RegExp(
  [
    String.raw`(?<=\s(?:-H|--header)[ =]["']?[\w-]+: ?)(?!Bearer |Basic )[^\s"'$)]+`,
    String.raw`(?<=\s(?:-u|--user) ["']?[^\s:]+:)[^\s"'$)*]+`,
    String.raw`(?<=\b(?:Bearer|Basic) )(?!\$)[^\s"')]{6,}`,
    String.raw`(?<=(?:${secretName}=|${flagged})["'])[^\s"'$*][^"'$*]*(?=["'])`,
    String.raw`(?<=${assigned}["']?)(?!["']?\$|Bearer |Basic )[^\s"')*]+`,
    String.raw`(?<=(?:${flagged})["']?)(?![$*-])[^\s"')]+`,
    String.raw`(?<=:\/\/)[^/@\s]+(?=@)|(?<=:\/\/[^?\s]{1,200}\?)[^\s"')]+|(?<=\/(?:services|webhooks)\/)[\w/-]{20,}`,
    // A part of an address's path that is a UUID, or has a long run of letters and digits.
    String.raw`(?<=:\/\/[^\s"']{1,200}\/)(?=[^\s/"')]{0,200}\d)[\w:=-]{0,200}?(?:[a-z\d]{20}|(?:-[\da-f]{4}){4})[\w:=-]*`,
    String.raw`\b(?:sk-|[rs]k_(?:live|test)_|gh[opsu]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|eyJ)[\w.-]{12,}`,
    String.raw`\b(?:npm|hf|sbp|whsec)_[a-z\d]{24,}`,
  ].join('|'),
  'gi',
);

/** A command or a rule without what looks like a credential in it. */
export const withoutSecrets = (text: string): string => text.replace(secret, hidden);
