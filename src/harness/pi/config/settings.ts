import path from 'node:path';
import { filterMap, isMap, type Json, type JsonObject, stringsIn, toList } from '../../../support/json.js';
import { type ConfigFile, cellPath, originsOf, spellSetting } from '../../shared/config/config-file.js';
import { isInHome, type Subject, statIn } from '../../subject.js';
import { isPattern, isRemote, type Resources, sourceOf } from './resources.js';

/** A settings.json. A copy holds `inert` without programs, and `whole` with them. Their paths lead into the cell. */
export interface PiSettings extends ConfigFile {
  inert: JsonObject;
  whole: JsonObject;
}

const shapingKey = /^(defaultTools|defaultThinkingLevel|enableSkillCommands|codemode)$/;
const unsafeKey = /^(npmCommand|shellPath|shellCommandPrefix|sessionDir)$/;

/** Adds what the file names to `resources`. */
export function readSettings(subject: Subject, source: ConfigFile, resources: Resources): PiSettings {
  const { file, value = {} } = source;
  const spell = (written: string) => {
    const place = isRemote(written) ? undefined : spellSetting(originsOf(subject), path.posix.dirname(file), written);
    if (place === undefined) resources.unloaded.add(written);
    return place;
  };
  const paths = (key: string, take: (place: string) => string[]) =>
    stringsIn(value[key]).flatMap((entry) => {
      if (isPattern(entry) || /[*?]|^builtin:/.test(entry)) return entry;
      const place = spell(entry);
      return place === undefined ? [] : take(place).map((found) => cellPath(subject, found));
    });
  const into = (places: Set<string>) => (place: string) => {
    places.add(place);
    return [place];
  };
  const packages = toList(value.packages ?? []).flatMap((entry) => {
    const place = spell(sourceOf(entry));
    if (place === undefined) return [];
    const stats = statIn(subject, place);
    const isInert = !stats || (stats.isDirectory() && resources.addPackage(place, isMap(entry)));
    // A folder with nothing but an extension is named by its scripts, so that pi runs no other.
    return (isInert ? [place] : resources.addExtensions(place, false)).map((found) => {
      const located = cellPath(subject, found);
      return { isInert, entry: (isMap(entry) ? { ...entry, source: located } : located) as Json };
    });
  });
  const shared = {
    ...filterMap(value, (key) => shapingKey.test(key)),
    skills: paths('skills', into(resources.skillPlaces)),
    prompts: paths('prompts', into(resources.promptPlaces)),
  };
  return {
    ...source,
    inert: { ...shared, packages: packages.flatMap(({ isInert, entry }) => (isInert ? [entry] : [])) },
    whole: {
      // The home's other settings are left out, since an extension may keep an API key there.
      ...filterMap(value, (key) => !isInHome(file) && !unsafeKey.test(key)),
      ...shared,
      extensions: paths('extensions', (place) => resources.addExtensions(place)),
      packages: packages.map(({ entry }) => entry),
    },
  };
}
