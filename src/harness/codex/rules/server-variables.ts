import type { Finding } from '../../../core/inspection.js';
import { rootVariable } from '../../../core/row.js';
import { type JsonObject, mapAt, stringsIn } from '../../../support/json.js';
import type { Rule } from '../../inspector.js';
import type { ConfigFile } from '../../shared/config/config-file.js';
import { keepsLog, logFile, logOf } from '../../shared/hooks/stand-ins.js';
import { makeStandInRow } from '../../shared/session/stand-in-row.js';
import type { CodexSurvey } from '../config/survey.js';
import { checkedEdits, linesOf, withKey, withoutKey } from '../config/toml-edits.js';
import { placeIn, tomlLineOf } from '../config/toml-file.js';
import { waitForServers } from '../inspect/session.js';
import { standInGap } from './experiments.js';

/** A `${NAME}` in a server's entry, which reaches the server as it is written. */
export const serverVariableRule: Rule<CodexSurvey> = {
  codes: ['setting-ignored'],
  experiments: ({ configs }) => (configs.flatMap(usesIn).length > 0 ? [standInRow] : []),
  check({ configs }, trials) {
    const uses = configs.flatMap(usesIn);
    const got = logOf(trials.get(standInRow.id));
    if (uses.length > 0 && got.length === 0) return { notChecked: [standInGap("The servers' variables", trials)] };
    return { findings: uses.filter(({ keys }) => got.includes(`${keys[2]} ${unexpanded}`)).map(toFinding) };
  },
};

const unexpanded = `\${HOME}`;

const standInServer = {
  command: 'sh',
  args: ['-c', 'printf "env %s\\nargs %s\\n" "$TRIED" "$1" >"$0"', `${rootVariable}/${logFile}`, unexpanded],
  env: { TRIED: unexpanded },
};
const settings = { ...waitForServers, mcp_servers: { tried: standInServer } };
const standInRow = makeStandInRow('variables of a server', {}, { ...keepsLog, settings });

interface VariableUse {
  config: ConfigFile;
  server: JsonObject;
  keys: string[];
  /** The reference alone, since the rest of a value may be a secret. */
  written: string;
}

const reference = /\$\{(env:)?[A-Za-z_]\w*(:-[^}]*)?\}|(?<=^|Bearer )\$[A-Z][A-Z\d]*_[A-Z\d_]+$|^\$(HOME|PWD|PATH)\b/;

/** A shell, and some launchers, expand their arguments themselves. */
function expandsArguments({ command, args }: JsonObject): boolean {
  // For a container's launcher, -e sets a variable.
  const isContainer = /(^|\/)(docker|podman)$/.test(`${command}`);
  return [command, args]
    .flatMap(stringsIn)
    .filter((word) => !(isContainer && word === '-e'))
    .some((word) =>
      /^(-\w*[ce]|-command|\/c|--eval)$|mcp-remote|dotenv|env-cmd|cross-env|envmcp|\.(sh|ps1)$/i.test(word),
    );
}

function usesIn(config: ConfigFile): VariableUse[] {
  return Object.entries(mapAt(config.value?.mcp_servers)).flatMap(([name, entry]) => {
    const server = mapAt(entry);
    if (server.enabled === false || server.command === undefined) return [];
    const use = (keys: string[], texts: string[]): VariableUse[] => {
      const written = texts
        .map((text) => (text === `$${keys[1]}` ? text : reference.exec(text)?.[0].replace(/:-.*/, '}')))
        .find(Boolean);
      return written ? [{ config, server, keys: ['mcp_servers', name, ...keys], written }] : [];
    };
    return [
      ...Object.entries(mapAt(server.env)).flatMap(([key, value]) => use(['env', key], stringsIn(value))),
      ...(expandsArguments(server) ? [] : use(['args'], stringsIn(server.args))),
    ];
  });
}

function toFinding(use: VariableUse): Finding {
  const { config, server, keys, written } = use;
  const [, name, part, key] = keys;
  return {
    code: 'setting-ignored',
    ...placeIn(config, keys),
    subject: keys.join('.'),
    message: `The MCP server ${name} gets the text ${written} ${key ? `as ${key}` : 'in its arguments'}, and not the variable's value.`,
    evidence: `A stand-in server with ${unexpanded} in its ${part} got just that text.`,
    fix: fixFor(server, key),
    cause: `variables in ${part}`,
    edits: key === undefined ? undefined : toEnvVars(use),
  };
}

function fixFor(server: JsonObject, key: string | undefined): string {
  if (key === undefined)
    return 'Write the value itself, or start the server from a script and list the variable in env_vars.';
  if (isPassedOn(server, key)) return `Remove it from env, and write env_vars = ["${key}"].`;
  return `Write the value itself, or export ${key} and write env_vars = ["${key}"] in its place.`;
}

const isPassedOn = ({ env }: JsonObject, key: string): boolean =>
  [`\${${key}}`, `$${key}`, `\${env:${key}}`].some((form) => form === mapAt(env)[key]);

/** Where the whole of `env` only passes variables on under their own names, `env_vars` takes its place. */
function toEnvVars({ config, server, keys }: VariableUse): Finding['edits'] {
  const names = Object.keys(mapAt(server.env));
  if (server.env_vars || !names.every((name) => isPassedOn(server, name))) return undefined;
  const ofEnv = keys.slice(0, 3);
  const lines = linesOf(config);
  const first = tomlLineOf(config.text, ofEnv);
  const last = Math.max(...names.map((name) => tomlLineOf(config.text, [...ofEnv, name])));
  const line = lines[first - 1]?.trimStart().startsWith('[') && lines[first - 2] === '' ? first - 1 : first;
  const from = lines.slice(line - 1, last).join('\n');
  if (from.includes('#')) return undefined;
  const meant = withKey(withoutKey(config.value ?? {}, ofEnv), [...keys.slice(0, 2), 'env_vars'], names);
  const to = `env_vars = [${names.map((name) => `"${name}"`).join(', ')}]`;
  return checkedEdits(config, meant, [{ line, from, to }]);
}
