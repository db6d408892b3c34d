import path from 'node:path';
import { type Warning, warning } from '../../../core/codes.js';
import type { Evidence } from '../../../facts/session.js';
import { clip } from '../../../support/text.js';
import { localPackages, settingsFiles, skillPlaces } from '../config/files.js';
import type { PiSkill } from './listing.js';
import { findUnlistedSkills } from './unlisted-skills.js';

/** The keys of other harnesses. Any other unknown key may be an extension's, since extensions use the same file. */
export const foreignSettings = [
  ...['permissions', 'hooks', 'disableAllHooks', 'sandbox', 'env', 'model', 'enabledPlugins', 'disableBundledSkills'],
  ...['mcp_servers', 'approval_policy', 'sandbox_mode', 'developer_instructions', 'features'],
];

/**
 * pi says nothing of a path that leads nowhere or a skill file that it can't use, so the cell's files are checked.
 * `listing` is `null` where it can't show which skills were found.
 */
export function findIgnoredConfig(evidence: Evidence, listing: PiSkill[] | null): Warning[] {
  const { row, root, files, folders } = evidence;
  const { named } = skillPlaces(row, root);
  const isMissing = (place: string) => files[place] === null && !folders.includes(place);
  const overrides = 'pi has no skillOverrides, and ignores it. Choose its skills with the flags no-skills and skill.';
  const foreign = (key: string) =>
    `pi has no setting ${key}, and ignores it unless an extension reads it. Move it under \`for\` to the harness that has it.`;
  const skipped = foreignSettings.filter((key) => row.settings[key] !== undefined).map(foreign);
  if (row.settings.skillOverrides !== undefined) skipped.unshift(overrides);
  const missing = named.filter(isMissing);
  return [
    ...skipped.map((message) => warning('setting-skipped', message)),
    ...missing.map((place) => warning('path-missing', `--skill ${place} points nowhere, and pi ignores it.`)),
    ...settingsFiles(row, root).flatMap((file) =>
      localPackages(file, files[file] ?? '', root)
        .filter(({ place }) => isMissing(place))
        .map(({ source, place }) => ({
          ...warning('path-missing', `The packages entry ${source} points nowhere, and pi ignores it.`),
          file,
          subject: place,
        })),
    ),
    ...(listing ? findUnlistedSkills(evidence, listing) : []),
  ];
}

/** Turns a line that pi printed on stderr into a warning. */
export function toComplaint(line: string, { launch }: Evidence): Warning {
  const said = clip(line, 400);
  const [, settings, extension] =
    /^Warning: Invalid settings file (.+?\.json): |^Extension error \((.+?)\): /.exec(line) ?? [];
  const isOfProject = /^Warning: \(.*project settings\)/.test(line);
  const file = isOfProject ? path.join(launch.cwd, '.pi/settings.json') : (settings ?? extension);
  return { ...warning('harness-warning', `pi printed: ${said}`), said, ...(file && { file }) };
}
