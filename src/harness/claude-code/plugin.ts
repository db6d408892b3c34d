import path from 'node:path';
import { parseDocument } from 'yaml';
import { UsageError } from '../../support/errors.js';
import { decodeText, listFolder, statOf } from '../../support/files.js';
import { isMap, type JsonObject, parseMap, toList, unique } from '../../support/json.js';
import { readRegularFile } from '../../support/special-files.js';
import type { PluginSkill } from '../harness.js';

/** A plugin's skills as they lie on disk, under the names that Claude Code should give them. */
export function readPlugin(folder: string): PluginSkill[] | undefined {
  const manifestFile = path.join(folder, '.claude-plugin/plugin.json');
  const hasManifest = statOf(manifestFile) !== undefined;
  if (!hasManifest && !statOf(path.join(folder, 'skills'))) return undefined;
  const manifest = hasManifest ? parseMap(readText(manifestFile)) : {};
  if (!manifest) throw new UsageError(`${manifestFile} is not valid JSON.`);

  const plugin = String(manifest.name ?? path.basename(folder));
  const places = unique(
    ['skills', ...toList(manifest.skills ?? [])].map((place) => path.resolve(folder, String(place))),
  );
  const isSkill = (place: string) => statOf(path.join(place, 'SKILL.md')) !== undefined;
  const skills = places.flatMap((place) =>
    isSkill(place)
      ? [place]
      : listFolder(place)
          .map((name) => path.join(place, name))
          .filter(isSkill),
  );
  return unique(skills).map((skill) => {
    const matter = frontMatter(readText(path.join(skill, 'SKILL.md')));
    const own = skill === folder && typeof matter.name === 'string' ? matter.name : path.basename(skill);
    return {
      name: `${plugin}:${own.replace(/[^\w-]/g, '-')}`,
      description: typeof matter.description === 'string' ? matter.description : undefined,
      registered: isTrue(matter['user-invocable'] ?? true),
      offered: !isTrue(matter['disable-model-invocation']),
    };
  });
}

const isTrue = (value: unknown): boolean => /^(true|yes|on|1)$/i.test(String(value));

function readText(file: string): string {
  try {
    return decodeText(readRegularFile(file));
  } catch {
    throw new UsageError(`${file} can't be read as UTF-8 text.`);
  }
}

// Claude Code forgives a ": " in a plain description, so a line that YAML rejects is taken as it stands.
function frontMatter(text: string): JsonObject {
  const source = /^---[ \t]*\n(.*?)\n---/s.exec(text)?.[1] ?? '';
  const document = parseDocument(source);
  const value: unknown = document.errors.length === 0 ? document.toJS() : undefined;
  if (isMap(value)) return value;
  return Object.fromEntries(
    [...source.matchAll(/^([\w-]+): +["']?(.*?)["']?$/gm)].map(([, key, written]) => [key, written]),
  );
}
