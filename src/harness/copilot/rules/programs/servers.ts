import type { Finding } from '../../../../core/inspection.js';
import { listSome } from '../../../../support/text.js';
import type { FinishedTrials } from '../../../inspector.js';
import { aboutFile } from '../../../shared/findings.js';
import { needsMachine } from '../../../shared/hooks/scripts.js';
import { notOffered, type StateAndReason } from '../../../shared/prose/items.js';
import { spell } from '../../../subject.js';
import { type ProgramFile, placeIn } from '../../config/program-files.js';
import { type CopilotServer, commandOf, serversIn } from '../../config/servers.js';
import type { CopilotSurvey } from '../../config/survey.js';
import { eventsIn, serverStates } from '../../read/events.js';
import { type FileTrial, isForServers } from './file-trial.js';
import { isForHome, syntaxFault } from './hook-files.js';
import { type HookTrial, placeholderIn } from './hook-trial.js';
import type { ProgramResults } from './index.js';

export function judgeServers({ survey, trials, fileTrial, hookTrial }: ProgramResults): (Finding | string)[] {
  if (!fileTrial) return [];
  return [
    ...survey.serverFiles.flatMap((source) => judgeFile(source, survey, fileTrial)),
    ...survey.strayFiles.filter(isForServers).flatMap((source) => judgeStray(source, survey, fileTrial)),
    ...judgeLanguageServers(survey, fileTrial),
    ...survey.servers
      .filter((server) => !isHidden(server, survey))
      .flatMap((server) => judgePlaceholder(server, fileTrial, hookTrial) ?? judgeStart(server, trials)),
  ];
}

/** The .mcp.json that Copilot reads in place of a .github/mcp.json. */
const rivalOf = ({ file }: ProgramFile, { serverFiles }: CopilotSurvey): ProgramFile | undefined =>
  serverFiles.find(
    (other) => file.endsWith('.github/mcp.json') && other.file === file.replace(/github\/mcp\.json$/, 'mcp.json'),
  );

/** `list` is the key under which Copilot expects the servers. */
function droppedFile(source: ProgramFile, said: string, list: string): Finding {
  const { file, meant = {} } = source;
  const servers = serversIn(source);
  const key = servers.find(({ keys }) => keys.length === 2)?.keys[0];
  const named = servers.find(({ keys }) => ['.', ':'].some((end) => said.includes(keys.join('.') + end)));
  const isMisnamed = key !== undefined && !(list in meant);
  const { why, ...fault } = syntaxFault(source) ?? {
    line: source.lineOf(isMisnamed ? [key] : (named?.keys ?? [])),
    subject: isMisnamed ? String(key) : '',
    why: list in meant ? 'it refuses a value' : `it has no "${list}"`,
    fix: list in meant ? 'Correct the value that Copilot names.' : `Put the servers under "${list}".`,
    // Visual Studio reads `servers` in a .mcp.json.
    edits: isMisnamed && !source.isShared ? [{ file, kind: 'move-key' as const, path: [key], to: [list] }] : undefined,
  };
  const message = `Copilot ignores this file, with every server in it, because ${why}.`;
  return { code: 'settings-dropped', file, ...fault, message, evidence: said };
}

function judgeFile(source: ProgramFile, survey: CopilotSurvey, fileTrial: FileTrial): Finding | Finding[] {
  const missing = serversIn(source).filter(({ name }) => !fileTrial.servers.has(name));
  const [said, rival] = [fileTrial.complaintAbout(source), rivalOf(source, survey)];
  if (missing.length === 0 && (source.meant || source.text.trim() === '')) return [];
  const evidence = 'From a stand-in with the same keys and syntax, the session listed no such server.';
  const quoted = syntaxFault(source) ? '' : ` Only its log says so: ${said}`;
  if (said) return droppedFile(source, evidence + quoted, 'mcpServers');
  if (rival && missing[0])
    return {
      code: 'shadowed',
      ...missing[0].at,
      subject: rival.file,
      message: `Copilot reads ${rival.file} in place of this file, so it never starts ${listSome(missing.map(({ name }) => name))}.`,
      evidence: 'With stand-ins in both files, the session listed no server of this one.',
      fix: `Move the servers into ${rival.file}.`,
    };
  return missing.flatMap((server): Finding | [] => {
    const why = fileTrial.complaintAboutServer(server);
    if (!why) return [];
    return {
      code: 'setting-skipped',
      ...placeIn(source, [...server.keys, ...(/^[\w.]+(?=:)/.exec(why)?.[0].split('.') ?? [])]),
      subject: server.name,
      message: `Copilot skips the MCP server ${server.name}, because its entry is invalid.`,
      evidence: `${evidence} Only its log says so: ${why}`,
      fix: why.startsWith('type')
        ? 'Write stdio, http or sse as its type.'
        : 'Correct the key that the log names. A server needs a command or a url, lists for args and tools, and strings in env.',
    };
  });
}

/** VS Code's file is right for VS Code. It is worth a note only where Copilot has no file of its own. */
function judgeStray(source: ProgramFile, survey: CopilotSurvey, fileTrial: FileTrial): Finding | [] {
  const { file } = source;
  const isVsCodes = file.endsWith('.vscode/mcp.json');
  const missing = serversIn(source).filter(
    ({ name }) => !fileTrial.servers.has(name) && survey.servers.every((other) => other.name !== name),
  );
  if (missing.length === 0 || isForHome(survey, file) || (isVsCodes && survey.serverFiles.length > 0)) return [];
  return {
    ...aboutFile('misplaced', file),
    message: `Copilot CLI doesn't read this file, so it never starts ${listSome(missing.map(({ name }) => name))}.`,
    evidence: 'From a stand-in in the same place, the session listed no server.',
    fix: `${isVsCodes ? 'Copy' : 'Move'} the servers into ${spell(survey, '.mcp.json')}, under "mcpServers".`,
    severity: isVsCodes ? 'note' : 'warning',
  };
}

function judgeLanguageServers({ languageServerFiles: files, start }: CopilotSurvey, fileTrial: FileTrial): Finding[] {
  if (fileTrial.hasLanguageTool || start !== '') return [];
  return files.flatMap((source): Finding[] => {
    const servers = serversIn(source);
    const evidence = 'With a stand-in of the same keys and syntax, the model was offered no lsp tool.';
    if (servers.length === 0 && (source.meant || source.text.trim() === '')) return [];
    if (syntaxFault(source) || !source.meant?.lspServers) return [droppedFile(source, evidence, 'lspServers')];
    return servers
      .filter(({ entry }) => entry.fileExtensions === undefined || Array.isArray(entry.fileExtensions))
      .map(({ name, at }) => ({
        code: 'settings-dropped',
        ...at,
        subject: name,
        evidence,
        message: `Copilot ignores this file, because ${name} has no map of fileExtensions.`,
        fix: 'Add one, such as "fileExtensions": {".ts": "typescript"}.',
      }));
  });
}

/** What the session that ran the folder's programs said of a server. */
function reportOn({ name }: CopilotServer, { sessions }: FinishedTrials) {
  const session = sessions.find(({ ranPrograms }) => ranPrograms);
  return session && serverStates(eventsIn(session.trial.evidence.ended.stdout)).get(name);
}

/** Judges a server that failed to start. If probe's copy may be the cause, it gives a sentence for `notChecked`. */
function judgeStart(server: CopilotServer, trials: FinishedTrials): Finding | string | [] {
  const { status, error = '' } = reportOn(server, trials) ?? {};
  const { name, at, entry } = server;
  if (status !== 'failed') return [];
  if (entry.url || entry.env || /\$\{/.test(commandOf(server)) || needsMachine.test(commandOf(server)))
    return `The MCP server ${name} did not start. It may need a network, a variable or a package that probe's copy lacks.`;
  return {
    code: 'mcp-failed',
    ...at,
    subject: name,
    message: `The MCP server ${name} doesn't start, so its tools are missing.`,
    evidence: `Copilot said: ${String(error).split('\n')[0]}`,
    fix: 'Run its command by hand, and correct its entry.',
  };
}

function judgePlaceholder(
  server: CopilotServer,
  fileTrial: FileTrial,
  hookTrial: HookTrial | undefined,
): Finding | undefined {
  const { name, at, source } = server;
  const written = placeholderIn(server);
  if (!written || !hookTrial?.leaves(written) || !fileTrial.servers.has(name) || server.entry.disabled)
    return undefined;
  const variable = /:(.*)\}/.exec(written)?.[1]?.replace(/\W/g, '_');
  const lines = source.text.split('\n');
  return {
    code: 'mcp-failed',
    file: at.file,
    line: Math.max(at.line, lines.findIndex((line, index) => index + 1 >= at.line && line.includes(written)) + 1),
    subject: name,
    message: `The MCP server ${name} gets ${written} as it is written: Copilot CLI doesn't fill it in.`,
    evidence: 'A stand-in server got such a placeholder unchanged.',
    fix: variable ? `Write \${${variable}}, and set that variable.` : 'Write the path from the top of the repository.',
  };
}

const isHidden = (server: CopilotServer, survey: CopilotSurvey): boolean =>
  survey.servers.some(({ name, source }) => name === server.name && source === rivalOf(server.source, survey));

export function serverState(server: CopilotServer, { survey, trials, fileTrial }: ProgramResults): StateAndReason {
  const listed = fileTrial?.servers.get(server.name);
  if (!survey.serverFiles.includes(server.source)) return notOffered("Copilot CLI doesn't read its file.");
  if (isHidden(server, survey)) return notOffered('The server of that name in .mcp.json is used.');
  if (server.entry.disabled === true) return notOffered('It is turned off.');
  if (fileTrial && !listed) return { state: 'ignored', reason: "Copilot doesn't list it." };
  if (listed?.status === 'disabled') return notOffered('The settings turn it off.');
  const { status } = reportOn(server, trials) ?? {};
  if (status === 'connected') return { state: 'offered' };
  return typeof judgeStart(server, trials) === 'object' && status === 'failed'
    ? { state: 'ignored', reason: "It doesn't start." }
    : { state: 'not checked' };
}
