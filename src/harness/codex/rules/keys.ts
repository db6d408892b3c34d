import type { Finding } from '../../../core/inspection.js';
import type { Row } from '../../../core/row.js';
import { filterMap, firstOfEach, mapAt } from '../../../support/json.js';
import { listSome, slipOf } from '../../../support/text.js';
import type { Rule, Trials } from '../../inspector.js';
import type { ConfigFile } from '../../shared/config/config-file.js';
import { blankSettings, findNestedTopKeys, usualTopKeys } from '../config/settings.js';
import type { CodexSurvey } from '../config/survey.js';
import { moveToTop, renameKey } from '../config/toml-edits.js';
import { placeIn } from '../config/toml-file.js';
import { badValueRow, configInCell, ignoresKey, readsKey } from './experiments.js';
import { keyWarnings, splitSettingName } from './startup.js';

/** A key that Codex doesn't read: under the wrong table, misspelt, or unknown in a table that Codex doesn't warn about. */
export const keyRule: Rule<CodexSurvey> = {
  codes: ['setting-skipped', 'setting-ignored'],
  experiments: ({ configs }, done) =>
    configs
      .flatMap((config) => suspectsIn(config, done).slice(0, mostKeys))
      .flatMap((suspect) => rowsFor(suspect, done)),
  check({ configs }, trials) {
    const suspects = configs.map((config) => suspectsIn(config, trials));
    const untried = suspects.flatMap((some) => some.slice(mostKeys)).map(({ keys }) => keys.join('.'));
    return {
      findings: suspects
        .flatMap((some) => some.slice(0, mostKeys))
        .flatMap((suspect) => judgeKey(suspect, trials) ?? []),
      notChecked: untried.length > 0 ? [`The keys ${listSome(untried)}: probe tries ${mostKeys} of a file.`] : [],
    };
  },
};

const mostKeys = 40;

interface SuspectKey {
  config: ConfigFile;
  keys: string[];
  /** Codex's warning about the key. */
  said?: string;
}

/** In these tables any key is a variable or a header. */
const isVariable = (keys: string[]): boolean => /^(env|set|(env_)?http_headers)$/.test(keys.at(-2) ?? '');

function suspectsIn(config: ConfigFile, done: Trials): SuspectKey[] {
  const { value = {} } = config;
  const warned = keyWarnings(config, done).flatMap(({ code, subject, message }) =>
    code === 'setting-skipped' && subject ? { config, keys: splitSettingName(value, subject), said: message } : [],
  );
  const silent = [
    ...findNestedTopKeys(value).filter((keys) => !isVariable(keys) || keys.at(-1)?.includes('_')),
    ...Object.keys(mapAt(value.tui)).map((key) => ['tui', key]),
    // Older releases warn of no key at all.
    ...Object.keys(value).flatMap((key) => (!usualTopKeys.includes(key) && slipOf(key, usualTopKeys) ? [[key]] : [])),
  ].filter((keys) => !warned.some((above) => above.keys.every((key, index) => keys[index] === key)));
  const all: SuspectKey[] = [...warned, ...silent.map((keys) => ({ config, keys }))];
  return firstOfEach(all, ({ keys }) => keys.join('.'));
}

/** The key is tried where it stands. If it has no effect there, the top-level key that was meant is tried too. */
function rowsFor(suspect: SuspectKey, done: Trials): Row[] {
  const inPlace = suspect.said || isVariable(suspect.keys) ? [] : [rowInPlace(suspect)];
  const meant = hasNoEffect(suspect, done) ? meantBy(suspect) : undefined;
  return meant === undefined ? inPlace : [...inPlace, rowAtTop(suspect, meant)];
}

/** A server's key needs the server's command or address around it. The server stays off. */
function rowInPlace({ config, keys }: SuspectKey): Row {
  const [table, name] = keys;
  if (table !== 'mcp_servers' || !name) return badValueRow(keys);
  const server = mapAt(mapAt(blankSettings(config).mcp_servers)[name]);
  const transport = filterMap(server, (key) => /^(command|url|enabled)$/.test(key));
  return badValueRow(keys, undefined, { mcp_servers: { [name]: transport } });
}

const rowAtTop = ({ config }: SuspectKey, meant: string): Row => badValueRow([meant], configInCell(config));

const hasNoEffect = (suspect: SuspectKey, trials: Trials): boolean =>
  suspect.said !== undefined || isVariable(suspect.keys) || ignoresKey(trials, rowInPlace(suspect));

/** The top-level key that the suspect may have been meant as. */
function meantBy({ keys }: SuspectKey): string | undefined {
  const name = keys.at(-1) ?? '';
  const isUsual = usualTopKeys.includes(name);
  if (keys.length > 1) return isUsual ? name : undefined;
  return isUsual ? undefined : slipOf(name, usualTopKeys);
}

function judgeKey(suspect: SuspectKey, trials: Trials): Finding | undefined {
  if (!hasNoEffect(suspect, trials)) return undefined;
  const { config, keys, said } = suspect;
  const subject = keys.join('.');
  const table = keys.slice(0, -1).join('.');
  const guess = meantBy(suspect);
  const meant = guess !== undefined && readsKey(trials, rowAtTop(suspect, guess)) ? guess : undefined;
  // Codex's own warning is the finding where probe has nothing to add.
  if (meant === undefined && (said !== undefined || isVariable(keys))) return undefined;
  const found = {
    code: said === undefined ? 'setting-ignored' : 'setting-skipped',
    ...placeIn(config, keys),
    subject,
    message: `${subject} has no effect.`,
    evidence: said ?? 'Codex started with a value there that no setting takes.',
    fix: "Check the key's name and table against this release, or remove it.",
  } as const;
  if (meant === undefined) return found;
  if (table === '') return { ...found, fix: `Did you mean ${meant}?`, edits: renameKey(config, keys, meant) };
  const isSetTwice = meant in (config.value ?? {});
  return {
    ...found,
    message: `${meant} stands under [${table}], so ${isVariable(keys) ? 'it is passed on as a variable, and is no setting' : 'it has no effect'}.`,
    ...(isVariable(keys) && { evidence: `Codex reads ${meant} as a key of the file's top.` }),
    fix: isSetTwice ? `Remove it. The file's top sets ${meant} too.` : 'Move it above the first table.',
    // A setting under a server, an agent or a project may have been meant for that one alone.
    ...(!isSetTwice && keys.length > 2 && { fix: 'Move it above the first table if it is meant for every session.' }),
    ...(keys.length === 2 && { edits: moveToTop(config, keys) }),
    ...(/sandbox|approval|permissions/.test(meant) && !isSetTwice && { severity: 'error' as const }),
  };
}
