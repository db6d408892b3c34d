import path from 'node:path';
import { parseDocument } from 'yaml';
import { type Warning, warning } from '../../../core/codes.js';
import type { Evidence } from '../../../facts/session.js';
import { isInside } from '../../../support/files.js';
import { stringsIn } from '../../../support/json.js';
import { matching } from '../../../support/path-pattern.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { isIgnoreFile, parseConfig, settingsFiles, skillPlaces } from '../config/files.js';
import type { PiSkill } from './listing.js';

/** The skill files that pi should have listed and didn't. One that is left out on purpose gets no warning. */
export function findUnlistedSkills(evidence: Evidence, listing: PiSkill[]): Warning[] {
  const { row, root, files } = evidence;
  const { named, searched } = skillPlaces(row, root);
  const patterns = settingsFiles(row, root).flatMap((file) => stringsIn(parseConfig(files[file])?.skills));
  const skillFiles = Object.keys(files).filter((file) => files[file] !== null && file.endsWith('/SKILL.md'));
  return Object.entries(files).flatMap(([file, text]) => {
    const place = [...named, ...searched].find((folder) => isInside(folder, file));
    if (text === null || place === undefined || !(named.includes(file) || skillFiles.includes(file))) return [];
    if (listing.some(({ location }) => location === undefined || location === file)) return [];
    if (patterns.some((pattern) => turnsOff(pattern, file, root))) return [];
    // A SKILL.md inside another skill is one of that skill's own files.
    if (skillFiles.some((outer) => outer !== file && isInside(place, outer) && isInside(path.dirname(outer), file)))
      return [];

    const { values } = readFrontMatter(text);
    if (values['disable-model-invocation'] === true) return [];
    const fault = findSkillFault(text.replace(/^\uFEFF/, ''));
    if (fault) return unlistedSkill(file, fault);
    const name = values.name || path.basename(path.dirname(file));
    const winner = listing.find((skill) => skill.name === name)?.location;
    if (winner === undefined) return unlistedSkill(file, whyUnseen(file, place, evidence));
    return files[winner] === text ? [] : unlistedSkill(file, `${winner} has the same name, and wins.`);
  });
}

/** What in a skill file's own text makes pi drop it. */
export function findSkillFault(text: string): string | undefined {
  const source = /^---\r?\n(.*?)\n---/s.exec(text)?.[1];
  if (text.includes('\0')) return 'It is saved as UTF-16, and pi reads UTF-8.';
  if (source === undefined) return "It doesn't open with front matter.";
  if (parseDocument(source.trimEnd(), { logLevel: 'silent' }).errors.length > 0)
    return 'Its front matter is not valid YAML.';
  const { description } = readFrontMatter(text).values;
  if (description && typeof description !== 'string') return 'Its description is not text.';
  return String(description ?? '').trim() ? undefined : 'It has no description.';
}

const unlistedSkill = (file: string, cause: string): Warning => ({
  ...warning('skill-unlisted', `The skill file ${file} is not listed: ${cause.replace(/^It/, 'it')}`),
  file,
});

/** `!GLOB` and `-PATH` in the `skills` setting name a skill's file or its folder. */
export function turnsOff(pattern: string, file: string, root: string): boolean {
  if (!/^[!-]/.test(pattern)) return false;
  const written = path.normalize(pattern.slice(1).replace(/^~(?=\/)/, () => `${root}/home`)).replace(/\/$/, '');
  const matches = (place: string) =>
    pattern.startsWith('!')
      ? matching(path.isAbsolute(written) ? written : `**/${written}`)(place)
      : `/${place}`.endsWith(`/${written}`);
  return matches(file) || matches(path.dirname(file));
}

/** Why pi may have passed over a skill whose front matter is sound. */
function whyUnseen(file: string, place: string, { files }: Evidence): string {
  const skipped = path
    .relative(place, file)
    .split('/')
    .find((name) => name.startsWith('.') || name === 'node_modules');
  if (skipped) return `pi doesn't search the folder ${skipped}.`;
  const ignoreFiles = Object.keys(files).filter(
    (other) => files[other] && isIgnoreFile(other) && isInside(path.dirname(other), file),
  );
  if (ignoreFiles.length > 0) return `its front matter is sound, but pi obeys ${ignoreFiles.join(' and ')}.`;
  return files[file]?.startsWith('\uFEFF')
    ? 'it opens with a byte-order mark, which not every release reads.'
    : "its front matter is sound, and pi doesn't say why.";
}
