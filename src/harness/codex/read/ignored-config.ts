import path from 'node:path';
import { type Warning, type WarningCode, warning } from '../../../core/codes.js';
import type { Evidence } from '../../../facts/session.js';
import { isInside } from '../../../support/files.js';
import { type JsonObject, mapAt } from '../../../support/json.js';
import { ownArguments } from '../../shared/session/flags.js';
import { foldersToCwd, userHome } from '../../shared/session/folders.js';
import { codexHome, isRuleFile, overridesIn, projectFiles, skillSettings, userConfig } from '../config/files.js';
import { parseConfig } from '../config/toml-file.js';
import { reviewsHooks } from '../launch/command.js';
import type { CodexSkill } from './listing.js';
import { namesServer } from './servers.js';

const fileWarning = (file: string, code: WarningCode, message: string): Warning => ({
  ...warning(code, message),
  file,
});

/** Codex says nothing of what it ignores here, so the cell's files are checked against the first request. */
export function findIgnoredConfig(evidence: Evidence, skills: CodexSkill[] | null, said: Warning[]): Warning[] {
  const { row, root, files } = evidence;
  const own = userConfig(row, root);
  const config = parseConfig(files[own]) ?? {};
  const top = topOfProject(evidence);
  const inProject = (name: string) => projectFiles(row, root, name).filter((file) => isInside(top, file));
  const configs = inProject('config.toml').filter((file) => files[file]);
  const hookFiles = inProject('hooks.json').filter((file) => files[file]);
  const ruleFiles = Object.keys(files).filter(
    (file) => files[file] && isRuleFile(file) && inProject('rules').includes(path.dirname(file)),
  );
  const isTrusted = Object.entries(mapAt(config.projects)).some(
    ([folder, project]) => isInside(top, folder) && mapAt(project).trust_level === 'trusted',
  );
  const readConfigs = isTrusted ? [own, ...configs] : [own];
  const listsSkills = readConfigs.every(
    (file) => mapAt(parseConfig(files[file])?.skills).include_instructions !== false,
  );
  return [
    ...(isTrusted ? findSkillSettings(evidence, configs) : [...configs, ...hookFiles, ...ruleFiles].map(untrusted)),
    ...findUnreviewedHooks(evidence, config, isTrusted ? hookFiles : []),
    ...findDeadSkillPaths(evidence, config),
    ...findSilentServers(evidence, readConfigs),
    ...(skills && listsSkills ? findUnlisted(evidence, config, skills, said) : []),
  ];
}

const untrusted = (file: string): Warning =>
  fileWarning(file, 'untrusted-workspace', `Codex ignores ${file} in a folder that isn't trusted. Set trusted: true.`);

const findSkillSettings = ({ files }: Evidence, projectConfigs: string[]): Warning[] =>
  projectConfigs
    .filter((file) => skillSettings(parseConfig(files[file]) ?? {}).length > 0)
    .map((file) => ({
      ...fileWarning(file, 'setting-skipped', `Codex ignores skills.config in ${file}. It works in settings.`),
      subject: 'skills.config',
      suggestion: 'Move it to ~/.codex/config.toml.',
    }));

function findUnreviewedHooks(
  { row, root, files, version }: Evidence,
  config: JsonObject,
  ofProject: string[],
): Warning[] {
  const flag = 'dangerously-bypass-hook-trust';
  if (!reviewsHooks(version) || ownArguments(row).includes(`--${flag}`) || mapAt(config.hooks).state) return [];
  const hookFiles = [path.join(codexHome(row, root), 'hooks.json'), ...ofProject].filter((file) => files[file]);
  if (config.hooks) hookFiles.push(userConfig(row, root));
  const advice = `Set flags: {${flag}: true}.`;
  return hookFiles.map((file) =>
    fileWarning(file, 'settings-dropped', `Codex runs no hook of ${file} until it is reviewed. ${advice}`),
  );
}

/** The repository's root, or the working folder where there is none. */
function topOfProject({ row, root, files, folders }: Evidence): string {
  const hasGit = (folder: string) => folders.includes(`${folder}/.git`) || Boolean(files[`${folder}/.git`]);
  return foldersToCwd(row, root).findLast(hasGit) ?? path.join(root, row.cwd);
}

function resolveSkillPath(written: string, { row, root }: Evidence): string {
  const expanded = written.replace(/^~(?=\/)/, () => userHome(row, root));
  return path.resolve(codexHome(row, root), expanded);
}

const findDeadSkillPaths = (evidence: Evidence, config: JsonObject): Warning[] =>
  skillSettings(config)
    .flatMap((entry) => (typeof entry.path === 'string' ? resolveSkillPath(entry.path, evidence) : []))
    .filter((place) => !place.endsWith('/SKILL.md') || !(place.includes('/.system/') || evidence.files[place]))
    .map((place) => ({
      ...warning('path-missing', `The skills.config path ${place} is no skill's SKILL.md, and Codex ignores it.`),
      file: userConfig(evidence.row, evidence.root),
      subject: place,
    }));

/** Warns of each server that no request names. A later settings file overrides an earlier one. */
function findSilentServers(evidence: Evidence, configFiles: string[]): Warning[] {
  const servers = new Map<string, { file: string; entry: JsonObject }>();
  for (const file of configFiles)
    for (const [name, entry] of Object.entries(mapAt(parseConfig(evidence.files[file])?.mcp_servers)))
      servers.set(name, { file, entry: { ...servers.get(name)?.entry, ...mapAt(entry) } });
  return [...servers]
    .filter(([name, { entry }]) => entry.enabled !== false && namesServer(evidence, name) === false)
    .map(([subject, { file }]) => {
      const message = `No request names a tool of the MCP server ${subject}: it did not start in time, or has none.`;
      return { ...fileWarning(file, 'mcp-failed', message), subject };
    });
}

function findUnlisted(evidence: Evidence, config: JsonObject, skills: CodexSkill[], said: Warning[]): Warning[] {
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
    const isExplained =
      skills.some((skill) => skill.name.replace(/^.*:/, '') === name || skill.file === file) ||
      said.some((notice) => isSame(notice.file)) ||
      disabled.some(
        (entry) => entry.name === name || (entry.path && resolveSkillPath(String(entry.path), evidence) === file),
      ) ||
      /allow_implicit_invocation: *false/.test(files[path.join(folder, 'agents/openai.yaml')] ?? '');
    return isExplained ? [] : file;
  });
  const cause = 'Codex skips a SKILL.md that is a link, and drops skills from a listing that is over its budget.';
  const summary = `${unlisted.length} skill files are not listed, such as ${unlisted[0]}. ${cause}`;
  if (unlisted.length > 10) return [warning('skill-unlisted', summary)];
  return unlisted.map((file) => fileWarning(file, 'skill-unlisted', `The skill file ${file} is not listed. ${cause}`));
}
