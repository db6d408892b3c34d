import path from 'node:path';
import { rootVariable } from '../../../core/row.js';
import { filterMap, type JsonObject, mapAt, mapStringValues, mapValues, stringsIn } from '../../../support/json.js';
import type { ConfigFile } from '../../shared/config/config-file.js';
import { withoutCredentials } from '../../shared/config/declared-programs.js';
import { inCell, isInHome, isOutside } from '../../subject.js';
import { isPattern, type PackageManifest, resourceKinds } from './resources.js';
import type { PiSurvey } from './survey.js';

/** Even with consent, pi gets only the scripts and servers that the survey lists, and nothing to fetch. */
export function rewrite(survey: PiSurvey, withPrograms: boolean): Record<string, string> {
  const values = [
    ...survey.manifests.map((manifest) => [manifest.file, manifestFor(manifest, survey, withPrograms)]),
    ...survey.settings.map(({ file, inert, whole }) => [file, withPrograms ? whole : inert]),
    ...(withPrograms ? survey.serverFiles.map((source) => [source.file, serversFor(source)]) : []),
  ];
  return Object.fromEntries(values.map(([file, value]) => [file, JSON.stringify(value)]));
}

function manifestFor(
  { file, value = {}, extensions }: PackageManifest,
  survey: PiSurvey,
  withPrograms: boolean,
): JsonObject {
  const listed = filterMap(mapAt(value.pi), (key, entries) => resourceKinds.includes(key) && Array.isArray(entries));
  const folder = path.posix.dirname(inCell(survey, file));
  const scripts = extensions.map((script) => `./${path.posix.relative(folder, inCell(survey, script))}`);
  const staysInCell = (entry: string) =>
    !/^[/~]|^\w+:|[{,]\.\./.test(entry.trim()) &&
    !entry.includes(rootVariable) &&
    !isOutside(path.posix.join(folder, entry));
  const pi = mapValues(listed, (entries, kind) => {
    if (kind !== 'extensions') return stringsIn(entries).filter(staysInCell);
    return withPrograms ? [...scripts, ...stringsIn(entries).filter(isPattern)] : [];
  });
  return { ...(withPrograms && value), pi };
}

/** A value that starts with `!` is a command, which pi would run. */
const serversFor = ({ file, value }: ConfigFile): JsonObject => ({
  mcpServers: mapValues(mapAt(value?.mcpServers), (server) =>
    mapStringValues(isInHome(file) ? withoutCredentials(mapAt(server)) : server, (text, [key]) =>
      key !== 'args' && text.trimStart().startsWith('!') ? '' : text,
    ),
  ),
});
