import type { Finding } from '../../../core/inspection.js';
import type { Row } from '../../../core/row.js';
import { filterMap, groupBy } from '../../../support/json.js';
import { listSome, slipOf } from '../../../support/text.js';
import type { Rule, Trials } from '../../inspector.js';
import { type ConfigFile, mapAt } from '../../shared/config/config-file.js';
import { keysAndTypes, strayKeys, usualTopKeys } from '../config/settings.js';
import type { CodexSurvey } from '../config/survey.js';
import { moveToTop, renameKey } from '../config/toml-edits.js';
import { tomlLineOf } from '../config/toml-file.js';
import { configInCell, isRead, isUnread, keyRow } from './experiment.js';
import { keysNamed, keyWarnings } from './startup.js';

/** A key that Codex doesn't read where it stands: under the wrong table, misspelt, or unknown in a table that is silent. */
export const keyRule: Rule<CodexSurvey> = {
  codes: ['setting-skipped', 'setting-ignored'],
  experiments: ({ configs }, done) =>
    configs.flatMap((config) =>
      suspectsIn(config, done)
        .slice(0, mostKeys)
        .flatMap((suspect) => [
          ...(suspect.said || isVariable(suspect.keys) ? [] : [rowInPlace(suspect)]),
          ...(isIdle(suspect, done) ? [rowAtTop(suspect) ?? []].flat() : []),
        ]),
    ),
  check({ configs }, trials) {
    const suspects = configs.map((config) => suspectsIn(config, trials));
    const untried = suspects.flatMap((some) => some.slice(mostKeys)).map(({ keys }) => keys.join('.'));
    return {
      findings: suspects.flatMap((some) => some.slice(0, mostKeys)).flatMap((suspect) => judge(suspect, trials) ?? []),
      notChecked: untried.length > 0 ? [`The keys ${listSome(untried)}: probe tries ${mostKeys} of a file.`] : [],
    };
  },
};

const mostKeys = 40;

interface Suspect {
  config: ConfigFile;
  keys: string[];
  /** Codex's warning of it. */
  said?: string;
}

/** In these tables any key is a variable or a header. */
const isVariable = (keys: string[]): boolean => /^(env|set|(env_)?http_headers)$/.test(keys.at(-2) ?? '');

function suspectsIn(config: ConfigFile, done: Trials): Suspect[] {
  const { value = {} } = config;
  const warned = keyWarnings(config, done).flatMap(({ code, subject, message }) =>
    code === 'setting-skipped' && subject ? { config, keys: keysNamed(value, subject), said: message } : [],
  );
  const silent = [
    ...strayKeys(value).filter((keys) => !isVariable(keys) || keys.at(-1)?.includes('_')),
    ...Object.keys(mapAt(value.tui)).map((key) => ['tui', key]),
    // Older releases warn of no key at all.
    ...Object.keys(value).flatMap((key) => (!usualTopKeys.includes(key) && slipOf(key, usualTopKeys) ? [[key]] : [])),
  ].filter((keys) => !warned.some((above) => above.keys.every((key, index) => keys[index] === key)));
  const all: Suspect[] = [...warned, ...silent.map((keys) => ({ config, keys }))];
  return [...groupBy(all, ({ keys }) => keys.join('.')).values()].map(([first]) => first);
}

/** A server needs the rest of its entry, and is off. */
function rowInPlace({ config, keys }: Suspect): Row {
  const servers = filterMap(mapAt(keysAndTypes(config).mcp_servers), (name) => name === keys[1]);
  const transport = (server: string) => filterMap(mapAt(servers[server]), (key) => /^(command|url|enabled)$/.test(key));
  const around = keys[0] === 'mcp_servers' && keys[1] ? { mcp_servers: { [keys[1]]: transport(keys[1]) } } : undefined;
  return keyRow(keys, undefined, around);
}

const isIdle = (suspect: Suspect, trials: Trials): boolean =>
  suspect.said !== undefined || isVariable(suspect.keys) || isUnread(trials, rowInPlace(suspect));

/** The key of the file's top that it may have been meant as. */
const meantBy = ({ keys }: Suspect): string | undefined =>
  keys.length > 1
    ? usualTopKeys.find((key) => key === keys.at(-1))
    : usualTopKeys.includes(keys[0] ?? '')
      ? undefined
      : slipOf(keys[0] ?? '', usualTopKeys);

function rowAtTop(suspect: Suspect): Row | undefined {
  const meant = meantBy(suspect);
  return meant === undefined ? undefined : keyRow([meant], configInCell(suspect.config));
}

function judge(suspect: Suspect, trials: Trials): Finding | undefined {
  if (!isIdle(suspect, trials)) return undefined;
  const { config, keys, said } = suspect;
  const [subject, table, atTop] = [keys.join('.'), keys.slice(0, -1).join('.'), rowAtTop(suspect)];
  const meant = atTop && isRead(trials, atTop) ? meantBy(suspect) : undefined;
  // Codex's own warning is the finding where probe has nothing to add.
  if (meant === undefined && (said !== undefined || isVariable(keys))) return undefined;
  const found = {
    code: said === undefined ? 'setting-ignored' : 'setting-skipped',
    file: config.file,
    line: tomlLineOf(config.text, keys),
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
