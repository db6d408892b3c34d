import path from 'node:path';
import { type Warning, warning } from '../../../core/codes.js';
import type { Evidence, ListedSkill } from '../../../facts/session.js';
import { toolNames } from '../../../protocol/request.js';
import { copilotHome, userSettingsPath } from '../config/files.js';
import { hooksIn } from '../config/hooks.js';
import type { ProgramFile } from '../config/program-files.js';
import { serversIn } from '../config/servers.js';
import { eventsIn, serverStates } from '../read/events.js';
import { hookFilesOf, keptJson, readLog, repositoryFolders, settingsIn } from '../read/recorded-config.js';
import { findIdleHooks } from './hooks.js';
import { findDroppedFiles, findNotices, findRefusedAgents } from './notices.js';
import { findIdleRules, findIgnoredRules } from './permissions.js';
import { findBareSkills, findMisnamedInstructions, findUnlistedSkills } from './prose.js';
import { findFailedServers, findUnreadServers } from './servers.js';

/** Copilot prints few of its complaints, so the cell's files are checked against its log, events and requests. */
export function findWarnings(evidence: Evidence, skills: ListedSkill[] | null): Warning[] {
  const { row, root, ended, main } = evidence;
  const home = copilotHome(row, root);
  const log = readLog(evidence);
  const events = eventsIn(ended.stdout);
  const refusedAgents = findRefusedAgents(log, path.resolve(root, row.cwd), home);
  const said = [...findDroppedFiles(log), ...findNotices(events), ...refusedAgents];
  const [first] = main;
  if (!first) return said;

  const read = (paths: string[]) => keptJson(evidence, paths);
  const folders = repositoryFolders(evidence);
  const userSettings = read([userSettingsPath(row, root)]);
  const hookFiles = hookFilesOf(evidence);
  const serverFiles = folders.map((folder) => serverFilesIn(evidence, folder));
  const takenFiles = read(serverFiles.map(({ taken }) => taken));
  const declared = [...read([path.join(home, 'mcp-config.json')]), ...takenFiles].flatMap(serversIn);
  const states = serverStates(events);
  const serverNames = [...states.keys(), ...declared.map(({ name }) => name)];
  // An environment variable can let in the servers of an untrusted folder. The log then says so.
  const takesServers = row.trusted || log.includes('Loading workspace MCP sources in prompt mode');
  const untrustedServerFiles = takesServers ? [] : takenFiles.filter((source) => serversIn(source).length > 0);
  const offered = toolNames(first);

  return [
    ...hookFiles.untrusted.map(({ file }) => warnOfUntrusted('hooks', file)),
    ...untrustedServerFiles.map(({ file }) => warnOfUntrusted('MCP servers', file)),
    ...said,
    ...findIgnoredRules([...userSettings, ...folders.flatMap((folder) => settingsIn(evidence, folder))]),
    ...findIdleRules(row, serverNames),
    ...hookFiles.belowTop.map(warnOfHooksBelowTop),
    ...findIdleHooks(hookFiles.taken.flatMap(hooksIn), offered, log),
    ...findFailedServers(states, declared, log),
    ...findUnreadServers(read(serverFiles.flatMap(({ unread }) => unread)).flatMap(serversIn), serverNames),
    ...findUnlistedSkills(evidence, events),
    ...findBareSkills(skills ?? []),
    ...findMisnamedInstructions(evidence),
  ];
}

/** Copilot takes a folder's servers from one file. */
function serverFilesIn({ files }: Evidence, folder: string): { taken: string; unread: string[] } {
  const [own, inGithub, ofEditor] = [`${folder}/.mcp.json`, `${folder}/.github/mcp.json`, `${folder}/.vscode/mcp.json`];
  return typeof files[own] === 'string'
    ? { taken: own, unread: [inGithub, ofEditor] }
    : { taken: inGithub, unread: [ofEditor] };
}

function warnOfUntrusted(what: string, file: string): Warning {
  const message = `Copilot CLI ignores the ${what} of ${file} in a folder that isn't trusted. Set trusted: true.`;
  return { ...warning('untrusted-workspace', message), file };
}

function warnOfHooksBelowTop({ file }: ProgramFile): Warning {
  const message = `Copilot CLI ignores the hooks of ${file}: it takes them from the repository's root.`;
  return { ...warning('settings-dropped', message), file };
}
