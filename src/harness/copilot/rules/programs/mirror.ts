import path from 'node:path';
import type { Row } from '../../../../core/row.js';
import { filterMap, isMap, type JsonObject } from '../../../../support/json.js';
import type { Survey, Trial, Trials } from '../../../inspector.js';
import { mapAt, replaceStrings } from '../../../shared/config/config-file.js';
import { keepsLog, log, logOf } from '../../../shared/hooks/stand-ins.js';
import { rowWith } from '../../../shared/session/stand-in-row.js';
import { inCell } from '../../../subject.js';
import { commandKeys, inertHooks } from '../../config/hooks.js';
import { type ProgramFile, savedLike } from '../../config/program-files.js';
import { type ProgramSurvey, withHooksOnly } from '../../config/program-survey.js';
import { type Server, withServers } from '../../config/servers.js';
import { eventsIn } from '../../read/events.js';
import { serverStates } from '../../warnings/servers.js';

// One session has each file in its own place, with the same keys and faults, and commands of probe's own.

export type Surveyed = Survey & ProgramSurvey;

const mirrorId = 'stand-ins for the hook, settings and server files';

export const isForServers = ({ file }: ProgramFile): boolean => /mcp[^/]*$/.test(file) && !/\/hooks?\//.test(file);

const withHooks = (survey: Surveyed): ProgramFile[] => [
  ...[...survey.settingsFiles, ...survey.hookFiles],
  ...survey.strayFiles.filter((source) => !isForServers(source)),
];

/** A hook that posts to an address, or is for another system, becomes a command. */
function asCommands(value: JsonObject): JsonObject {
  const change = (entry: JsonObject): JsonObject => {
    if (Array.isArray(entry.hooks))
      return { ...entry, hooks: entry.hooks.map((one) => (isMap(one) ? change(one) : one)) };
    const isForeign = entry.type === 'http' || commandKeys.find((key) => key in entry)?.match(/^(powershell|windows)$/);
    return isForeign ? { ...filterMap(entry, (key) => /^(matcher|timeout(Sec)?)$/.test(key)), bash: ':' } : entry;
  };
  return Object.fromEntries(
    Object.entries(value).map(([event, list]) => [
      event,
      Array.isArray(list) ? list.map((one) => (isMap(one) ? change(one) : one)) : list,
    ]),
  );
}

/** One more hook, at the start, shows whether the file was taken. */
function marked(value: JsonObject, index: number): JsonObject {
  const { hooks = null, ...rest } = withHooksOnly(value);
  if (!isMap(hooks)) return 'hooks' in value ? { ...rest, hooks: inertHooks(hooks) } : rest;
  const events = asCommands(mapAt(inertHooks(hooks)));
  const { sessionStart = [] } = events;
  const mark = { type: 'command', bash: log(`file ${index}`) };
  return {
    ...rest,
    hooks: { ...events, sessionStart: Array.isArray(sessionStart) ? [...sessionStart, mark] : sessionStart },
  };
}

/** The same keys and types. The command ends at once, and the address leads nowhere. */
const inertServer = ({ entry }: Server): JsonObject =>
  mapAt(
    replaceStrings(entry, (text, [key, inner]) => {
      if (key === 'fileExtensions' || (key === 'type' && !inner) || text === '') return text;
      return key === 'url' ? 'none:none' : key === 'cwd' ? '.' : 'true';
    }),
  );

export function mirrorRows(survey: Surveyed): Row[] {
  const ofServers = [...survey.serverFiles, ...survey.languageServerFiles, ...survey.strayFiles.filter(isForServers)];
  const texts = [
    ...withHooks(survey).map((source, index) => [source, savedLike(source, (value) => marked(value, index))] as const),
    ...ofServers.map((source) => [source, savedLike(source, () => withServers(source, inertServer))] as const),
  ];
  if (texts.length === 0) return [];
  const cwd = path.posix.join('workspace', survey.start);
  const files = Object.fromEntries(texts.map(([{ file }, text]) => [inCell(survey, file), text]));
  return [
    rowWith(
      mirrorId,
      {},
      {
        ...keepsLog,
        cwd,
        files: { ...files, [`${cwd}/.keep`]: { text: '' } },
        setup: ['git init -q "$PROBE_ROOT/workspace"'],
      },
    ),
  ];
}

/** What Copilot did with the files. */
export interface Mirror {
  /** Whether the file's hooks were taken. */
  took(source: ProgramFile): boolean;
  /** Why Copilot's log says that it dropped the file. */
  complaintAbout(source: ProgramFile): string | undefined;
  /** Why Copilot's log says that it skipped the server. */
  complaintAboutServer(server: Server): string | undefined;
  servers: Map<string, JsonObject>;
  hasLanguageTool: boolean;
}

/** Copilot's log, with paths from the cell's root. */
export function ownLogOf({ evidence: { log: given, files, root } }: Trial): string {
  const file = Object.keys(files).findLast((one) => one.includes('/.copilot/logs/'));
  return (given ?? files[file ?? ''] ?? '').replaceAll(`${root}/`, '');
}

/** Name -> what the session said of the server. */
export const serversOf = ({ evidence }: Trial): Map<string, JsonObject> =>
  serverStates(eventsIn(evidence.ended.stdout));

export function mirrorOf(survey: Surveyed, trials: Trials): Mirror | undefined {
  const trial = trials.get(mirrorId);
  if (!trial) return undefined;
  const [marks, files] = [logOf(trial), withHooks(survey)];
  const text = ownLogOf(trial);
  const after = (starts: (file: string) => string[], { file }: ProgramFile) => {
    const names = [inCell(survey, file), inCell(survey, file).replace(/^workspace\//, '')];
    const start = names.flatMap(starts).find((one) => text.includes(one));
    return (
      start &&
      text
        .slice(text.indexOf(start) + start.length)
        .split(/"\}|\n/)[0]
        ?.replace(/^Settings config error: /, '')
        .replaceAll('\\n', '; ')
    );
  };
  return {
    took: (source) => marks.includes(`file ${files.indexOf(source)}`),
    complaintAbout: (source) =>
      after(
        (file) => [`hook configuration in ${file}: `, `'${file}' could not be loaded: `, `MCP config at ${file}: `],
        source,
      ),
    complaintAboutServer: ({ name, source }) => after((file) => [`MCP server "${name}" in ${file}: `], source),
    servers: serversOf(trial),
    hasLanguageTool: trial.parts.some(({ source, name }) => source === 'tools' && name === 'lsp'),
  };
}
