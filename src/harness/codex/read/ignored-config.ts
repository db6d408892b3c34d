import path from 'node:path';
import semver from 'semver';
import { type Warning, type WarningCode, warning } from '../../../core/codes.js';
import type { Evidence } from '../../../facts/session.js';
import { isInside } from '../../../support/files.js';
import { isMap, type JsonObject } from '../../../support/json.js';
import { mapAt } from '../../shared/config/config-file.js';
import { ownArguments } from '../../shared/session/flags.js';
import {
  codexHome,
  isRuleFile,
  overridesIn,
  parseConfig,
  projectFiles,
  projectFolders,
  skillSettings,
  userConfig,
  userHome,
} from '../config/files.js';
import type { LocatedSkill } from './listing.js';
import { namesServer } from './servers.js';

/** Whether a release runs a hook only after a review, and has the flag that passes over it. */
export const reviewsHooks = (version: string): boolean => semver.satisfies(version, '>=0.129.0');

const about = (file: string, code: WarningCode, message: string): Warning => ({ ...warning(code, message), file });

/** Codex says nothing of these, so the cell's files are checked against the first request. */
export function findIgnoredConfig(evidence: Evidence, skills: LocatedSkill[] | null, said: Warning[]): Warning[] {
  const { row, root, files } = evidence;
  const own = userConfig(row, root);
  const config = parseConfig(files[own]) ?? {};
  const args = ownArguments(row);
  const top = topOfProject(evidence);
  const inProject = (name: string) =>
    projectFiles(row, root, name).filter((file) => files[file] && isInside(top, file));
  const ruleFolders = projectFiles(row, root, 'rules').filter((folder) => isInside(top, folder));
  const projectRules = Object.keys(files).filter(
    (file) => files[file] && isRuleFile(file) && ruleFolders.includes(path.dirname(file)),
  );
  const marks = isMap(config.projects) ? Object.entries(config.projects) : [];
  const isTrusted = marks.some(
    ([folder, mark]) => isInside(top, folder) && isMap(mark) && mark.trust_level === 'trusted',
  );
  const hookFiles = [path.join(codexHome(row, root), 'hooks.json'), ...(isTrusted ? inProject('hooks.json') : [])];
  const configFiles = [own, ...(isTrusted ? inProject('config.toml') : [])];
  const listsSkills = configFiles.every(
    (file) => mapAt(parseConfig(files[file])?.skills).include_instructions !== false,
  );
  const hooks = isMap(config.hooks) ? config.hooks : {};
  const skipsHooks =
    reviewsHooks(evidence.version) && !args.includes('--dangerously-bypass-hook-trust') && !hooks.state;
  return [
    ...(isTrusted ? [] : [...inProject('config.toml'), ...inProject('hooks.json'), ...projectRules]).map((file) =>
      about(file, 'untrusted-workspace', `Codex ignores ${file} in a folder that isn't trusted. Set trusted: true.`),
    ),
    ...(isTrusted ? inProject('config.toml') : [])
      .filter((file) => skillSettings(parseConfig(files[file]) ?? {}).length > 0)
      .map((file) => ({
        ...about(file, 'setting-skipped', `Codex ignores skills.config in ${file}. It works in settings.`),
        subject: 'skills.config',
        suggestion: 'Move it to ~/.codex/config.toml.',
      })),
    ...(skipsHooks ? [...hookFiles.filter((file) => files[file]), ...(config.hooks ? [own] : [])] : []).map((file) =>
      about(
        file,
        'settings-dropped',
        `Codex runs no hook of ${file} until it is reviewed. Set flags: {dangerously-bypass-hook-trust: true}.`,
      ),
    ),
    ...findIdlePaths(evidence, config),
    ...findSilentServers(evidence, configFiles),
    ...(skills && listsSkills ? findUnlisted(evidence, config, skills, said) : []),
  ];
}

/** The repository's root, or the working folder where there is none. */
function topOfProject({ row, root, files, folders }: Evidence): string {
  const hasGit = (folder: string) => folders.includes(`${folder}/.git`) || Boolean(files[`${folder}/.git`]);
  return projectFolders(row, root).findLast(hasGit) ?? path.join(root, row.cwd);
}

const placeOf = (written: string, { row, root }: Evidence): string =>
  path.resolve(
    codexHome(row, root),
    written.replace(/^~(?=\/)/, () => userHome(row, root)),
  );

const findIdlePaths = (evidence: Evidence, config: JsonObject): Warning[] =>
  skillSettings(config)
    .flatMap((entry) => (typeof entry.path === 'string' ? placeOf(entry.path, evidence) : []))
    .filter((place) => !place.endsWith('/SKILL.md') || !(place.includes('/.system/') || evidence.files[place]))
    .map((place) => ({
      ...warning('path-missing', `The skills.config path ${place} is no skill's SKILL.md, and Codex ignores it.`),
      file: userConfig(evidence.row, evidence.root),
      subject: place,
    }));

/** The servers of these settings files, the last of which wins, that no request names. */
function findSilentServers(evidence: Evidence, configFiles: string[]): Warning[] {
  const servers = new Map<string, { file: string; entry: JsonObject }>();
  for (const file of configFiles)
    for (const [name, entry] of Object.entries(mapAt(parseConfig(evidence.files[file])?.mcp_servers)))
      servers.set(name, { file, entry: { ...servers.get(name)?.entry, ...mapAt(entry) } });
  return [...servers]
    .filter(([name, { entry }]) => entry.enabled !== false && namesServer(evidence, name) === false)
    .map(([subject, { file }]) => ({
      ...about(
        file,
        'mcp-failed',
        `No request names a tool of the MCP server ${subject}: it did not start in time, or has none.`,
      ),
      subject,
    }));
}

function findUnlisted(evidence: Evidence, config: JsonObject, skills: LocatedSkill[], said: Warning[]): Warning[] {
  const { row, root, files } = evidence;
  if (overridesIn(row).some((text) => text.startsWith('skills'))) return [];
  if (said.some(({ code }) => code === 'listing-over-budget')) return [];
  const disabled = skillSettings(config).filter(({ enabled }) => enabled === false);
  const searched = [topOfProject(evidence), userHome(row, root), codexHome(row, root)];
  const unlisted = Object.entries(files).flatMap(([file, text]) => {
    if (!text || !file.endsWith('/SKILL.md') || !searched.some((folder) => isInside(folder, file))) return [];
    const folder = path.dirname(file);
    const name = /^name: *["']?(.*?)["']?\s*$/m.exec(text)?.[1] ?? path.basename(folder);
    // A skill behind a link is listed and reported under its real path.
    const isSame = (other?: string) =>
      other === file || path.basename(path.dirname(other ?? '')) === path.basename(folder);
    const isAccounted =
      skills.some((skill) => skill.name.replace(/^.*:/, '') === name || skill.file === file) ||
      said.some((notice) => isSame(notice.file)) ||
      disabled.some((entry) => entry.name === name || (entry.path && placeOf(String(entry.path), evidence) === file)) ||
      /allow_implicit_invocation: *false/.test(files[path.join(folder, 'agents/openai.yaml')] ?? '');
    return isAccounted ? [] : file;
  });
  const cause = 'Codex skips a SKILL.md that is a link, and drops skills from a listing that is over its budget.';
  if (unlisted.length > 10)
    return [
      warning('skill-unlisted', `${unlisted.length} skill files are not listed, such as ${unlisted[0]}. ${cause}`),
    ];
  return unlisted.map((file) => about(file, 'skill-unlisted', `The skill file ${file} is not listed. ${cause}`));
}
