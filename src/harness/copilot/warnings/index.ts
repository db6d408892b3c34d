import path from 'node:path';
import { distinctWarnings, type Warning, warning } from '../../../core/codes.js';
import type { Evidence, ListedSkill } from '../../../facts/session.js';
import { copilotHome } from '../config/files.js';
import { hooksIn } from '../config/hooks.js';
import type { ProgramFile } from '../config/program-files.js';
import { serversIn } from '../config/servers.js';
import { eventsIn } from '../read/events.js';
import { repositoryFolders } from './files.js';
import { hookFilesOf, keptJson, logOf, settingsIn } from './hook-files.js';
import { findIdleHooks } from './hooks.js';
import { findDroppedFiles, findNotices, findRefusedAgents } from './notices.js';
import { findIdleRules, findIgnoredRules } from './permissions.js';
import { findBareSkills, findMisnamedInstructions, findUnlistedSkills } from './prose.js';
import { findFailedServers, findUnreadServers, serverStates } from './servers.js';

export { filesForWarnings } from './files.js';

/** Copilot prints next to nothing of these, so the cell's files are checked against its log, events and requests. */
export function findWarnings(evidence: Evidence, skills: ListedSkill[] | null): Warning[] {
  const { row, root, ended, main } = evidence;
  const home = copilotHome(row, root);
  const log = logOf(evidence);
  const events = eventsIn(ended.stdout);
  const dropped = findDroppedFiles(log);
  const said = [...dropped, ...findNotices(events), ...findRefusedAgents(log, path.resolve(root, row.cwd), home)];
  const [first] = main;
  if (!first) return distinctWarnings(said);

  const read = (paths: string[]) => keptJson(evidence, paths);
  const folders = repositoryFolders(evidence);
  const userSettings = read([path.join(home, 'settings.json')]);
  const hookFiles = hookFilesOf(evidence);
  const serverFiles = folders.map((folder) => serverFilesIn(evidence, folder));
  const takenFiles = read(serverFiles.map(({ taken }) => taken));
  const declared = [...read([path.join(home, 'mcp-config.json')]), ...takenFiles].flatMap(serversIn);
  const states = serverStates(events);
  const serverNames = [...states.keys(), ...declared.map(({ name }) => name)];
  // A variable can let in servers alone, and the log tells of it.
  const takesServers = row.trusted || log.includes('Loading workspace MCP sources in prompt mode');
  const hooks = hookFiles.taken.flatMap((source) => hooksIn(source));
  const offered = first.tools.map(({ name }) => name);

  return distinctWarnings([
    ...hookFiles.untrusted.map(untrusted('hooks')),
    ...(takesServers ? [] : takenFiles.filter((source) => serversIn(source).length > 0).map(untrusted('MCP servers'))),
    ...said,
    ...findIgnoredRules([...userSettings, ...folders.flatMap((folder) => settingsIn(evidence, folder))]),
    ...findIdleRules(row, serverNames),
    ...hookFiles.belowTop.map(belowTop),
    ...findIdleHooks(hooks, offered, log),
    ...findFailedServers(states, declared, log),
    ...findUnreadServers(read(serverFiles.flatMap(({ unread }) => unread)).flatMap(serversIn), serverNames),
    ...findUnlistedSkills(evidence, events),
    ...findBareSkills(skills ?? []),
    ...findMisnamedInstructions(evidence),
  ]);
}

/** Copilot takes a folder's servers from one file. */
function serverFilesIn({ files }: Evidence, folder: string): { taken: string; unread: string[] } {
  const [own, inGithub, ofEditor] = [`${folder}/.mcp.json`, `${folder}/.github/mcp.json`, `${folder}/.vscode/mcp.json`];
  return typeof files[own] === 'string'
    ? { taken: own, unread: [inGithub, ofEditor] }
    : { taken: inGithub, unread: [ofEditor] };
}

const untrusted =
  (what: string) =>
  ({ file }: ProgramFile): Warning => ({
    ...warning(
      'untrusted-workspace',
      `Copilot CLI ignores the ${what} of ${file} in a folder that isn't trusted. Set trusted: true.`,
    ),
    file,
  });

const belowTop = ({ file }: ProgramFile): Warning => ({
  ...warning('settings-dropped', `Copilot CLI ignores the hooks of ${file}: it takes them from the repository's root.`),
  file,
});
