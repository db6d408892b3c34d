import path from 'node:path';
import { type JsonObject, toList, unique } from '../../../support/json.js';
import { type Definition, descriptionOf, isYes } from '../config/definitions.js';
import { isUserOnly, skillsIn } from '../inspect/definitions.js';

/** A plugin's skill goes by its folder, unless that folder is the plugin or a path that the manifest names. */
export function nameOf({ kind, file, values, names, plugin }: Definition, pluginFolder = ''): string {
  if (!plugin || kind !== 'skill') return names[0];
  const folder = path.posix.dirname(file.slice(plugin.prefix.length));
  const isNamed = toList(plugin.manifest.skills ?? []).some((place) => path.relative(folder, String(place)) === '');
  const isOwnPlace = folder === '.' || (isNamed && path.posix.dirname(folder) !== 'skills');
  const own =
    isOwnPlace && typeof values.name === 'string' ? values.name : path.basename(path.join(pluginFolder, folder));
  return `${plugin.name}:${own.replace(/[^\w-]/g, '-')}`;
}

/** What a session should show of these skills and commands, as far as their front matter asks for it. */
export function pinSkills(definitions: Definition[], pluginFolder?: string): JsonObject {
  const name = (definition: Definition) => nameOf(definition, pluginFolder);
  // A skill with `paths` is listed only once a matching file is touched.
  const skills = skillsIn(definitions).filter(({ values }) => !values.paths);
  const offered = skills.filter((skill) => !isUserOnly(skill));
  const hidden = skills.filter(isUserOnly);
  const registered = skills.filter(({ kind, values }) => kind === 'skill' && isYes(values['user-invocable'] ?? true));
  const names = (key: string, some: Definition[]) => (some.length > 0 ? { [key]: unique(some.map(name)) } : {});
  const descriptions = offered.flatMap((skill) => {
    const opening = openingOf(descriptionOf(skill));
    return opening ? [[`skills.description.${name(skill)}`, { includes: opening }]] : [];
  });
  return {
    ...(registered.length > 0 && { 'skills.registered': names('includes', registered) }),
    ...(skills.length > 0 && { 'skills.offered': { ...names('includes', offered), ...names('excludes', hidden) } }),
    ...(offered.length > 0 && { 'skills.described': names('includes', offered) }),
    ...Object.fromEntries(descriptions),
  };
}

/** Listings differ in how they fold white space, escape markup and cut, so the opening words stand for the whole. */
const openingOf = (description: string): string | undefined =>
  description
    .trim()
    .split(/\s\s|[\n\t<>]/)[0]
    ?.replace(/^(.{60}\S{0,40}).*/su, '$1');

export const skillsNote =
  'The harness knows each skill that a user may invoke, and the model is told of each that it may call, with its description.';
