import path from 'node:path';
import type { Row } from '../../../../core/row.js';
import {
  filterMap,
  isMap,
  type Json,
  type JsonObject,
  mapAt,
  mapStringValues,
  mapValues,
} from '../../../../support/json.js';
import type { Trials } from '../../../inspector.js';
import { keepsLog, log, logOf } from '../../../shared/hooks/stand-ins.js';
import { makeStandInRow } from '../../../shared/session/stand-in-row.js';
import { inCell } from '../../../subject.js';
import { commandKeys, inertHooks } from '../../config/hooks.js';
import { type ProgramFile, savedLike } from '../../config/program-files.js';
import { hookSources, serverSources } from '../../config/program-survey.js';
import { withHooksOnly } from '../../config/rewrite.js';
import { type CopilotServer, withServers } from '../../config/servers.js';
import type { CopilotSurvey } from '../../config/survey.js';
import { eventsIn, serverStates } from '../../read/events.js';
import { readLog } from '../../read/recorded-config.js';

// The file trial is one session with a stand-in for each file: the same place, keys and faults, and probe's commands.

const rowId = 'stand-ins for the hook, settings and server files';

export const isForServers = ({ file }: ProgramFile): boolean => /mcp[^/]*$/.test(file) && !/\/hooks?\//.test(file);

const filesWithHooks = (survey: CopilotSurvey): ProgramFile[] => [
  ...hookSources(survey),
  ...survey.strayFiles.filter((source) => !isForServers(source)),
];

/** Turns each hook of a list that posts to an address, or is for another system, into a command that does nothing. */
function asCommands(list: Json): Json {
  if (!Array.isArray(list)) return list;
  return list.map((entry) => {
    if (!isMap(entry)) return entry;
    if (Array.isArray(entry.hooks)) return { ...entry, hooks: asCommands(entry.hooks) };
    const isForeign = entry.type === 'http' || commandKeys.find((key) => key in entry)?.match(/^(powershell|windows)$/);
    return isForeign ? { ...filterMap(entry, (key) => /^(matcher|timeout(Sec)?)$/.test(key)), bash: ':' } : entry;
  });
}

/** Makes a file's hooks inert, and adds a sessionStart hook that shows whether Copilot took the file. */
function withMarkHook(value: JsonObject, index: number): JsonObject {
  const { hooks = null, ...rest } = withHooksOnly(value);
  if (!isMap(hooks)) return 'hooks' in value ? { ...rest, hooks: inertHooks(hooks) } : rest;
  const events = mapValues(mapAt(inertHooks(hooks)), asCommands);
  const { sessionStart = [] } = events;
  const mark = { type: 'command', bash: log(`file ${index}`) };
  return {
    ...rest,
    hooks: { ...events, sessionStart: Array.isArray(sessionStart) ? [...sessionStart, mark] : sessionStart },
  };
}

/** Keeps a server's keys and types. Its command ends at once, and its address leads nowhere. */
const inertServer = ({ entry }: CopilotServer): JsonObject =>
  mapAt(
    mapStringValues(entry, (text, [key, inner]) => {
      if (key === 'fileExtensions' || (key === 'type' && !inner) || text === '') return text;
      return key === 'url' ? 'none:none' : key === 'cwd' ? '.' : 'true';
    }),
  );

export function fileTrialRows(survey: CopilotSurvey): Row[] {
  const ofServers = [...serverSources(survey), ...survey.strayFiles.filter(isForServers)];
  const texts = [
    ...filesWithHooks(survey).map(
      (source, index) => [source, savedLike(source, (value) => withMarkHook(value, index))] as const,
    ),
    ...ofServers.map((source) => [source, savedLike(source, () => withServers(source, inertServer))] as const),
  ];
  if (texts.length === 0) return [];
  const cwd = path.posix.join('workspace', survey.start);
  const files = Object.fromEntries(texts.map(([{ file }, text]) => [inCell(survey, file), text]));
  const setup = ['git init -q "$PROBE_ROOT/workspace"'];
  return [makeStandInRow(rowId, {}, { ...keepsLog, cwd, files: { ...files, [`${cwd}/.keep`]: { text: '' } }, setup })];
}

/** What Copilot did with the files. */
export interface FileTrial {
  /** Whether the file's hooks were taken. */
  took(source: ProgramFile): boolean;
  /** Why Copilot's log says that it dropped the file. */
  complaintAbout(source: ProgramFile): string | undefined;
  /** Why Copilot's log says that it skipped the server. */
  complaintAboutServer(server: CopilotServer): string | undefined;
  /** Server name -> what the session said of the server. */
  servers: Map<string, JsonObject>;
  hasLanguageTool: boolean;
}

export function readFileTrial(survey: CopilotSurvey, trials: Trials): FileTrial | undefined {
  const trial = trials.get(rowId);
  if (!trial) return undefined;
  const [marks, files] = [logOf(trial), filesWithHooks(survey)];
  const text = readLog(trial.evidence).replaceAll(`${trial.evidence.root}/`, '');
  // The log names a file from the cell's root or from the workspace.
  const after = (starts: (file: string) => string[], { file }: ProgramFile) => {
    const names = [inCell(survey, file), inCell(survey, file).replace(/^workspace\//, '')];
    const start = names.flatMap(starts).find((one) => text.includes(one));
    if (start === undefined) return undefined;
    const [said = ''] = text.slice(text.indexOf(start) + start.length).split(/"\}|\n/);
    return said.replace(/^Settings config error: /, '').replaceAll('\\n', '; ');
  };
  return {
    took: (source) => marks.includes(`file ${files.indexOf(source)}`),
    complaintAbout: (source) =>
      after(
        (file) => [`hook configuration in ${file}: `, `'${file}' could not be loaded: `, `MCP config at ${file}: `],
        source,
      ),
    complaintAboutServer: ({ name, source }) => after((file) => [`MCP server "${name}" in ${file}: `], source),
    servers: serverStates(eventsIn(trial.evidence.ended.stdout)),
    hasLanguageTool: trial.parts.some(({ source, name }) => source === 'tools' && name === 'lsp'),
  };
}
