import fs from 'node:fs';
import path from 'node:path';
import { isInside, statOf, walk } from '../../support/files.js';
import { isMap, parseMap, toList } from '../../support/json.js';
import { ownArguments } from '../flags.js';
import type { Evidence } from '../harness.js';
import { agentFolder } from './launch.js';
import type { LocatedSkill } from './listing.js';

/** pi says nothing of a path that leads nowhere or a skill file that it can't use, so the cell's files are checked. */
export function findIgnoredConfig(
  { row, files }: Evidence,
  listing: LocatedSkill[] | null,
  canList: boolean,
): string[] {
  const locate = (written: string, from: string) =>
    path.resolve(files.root, from, written.replace(/^~(?=\/)/, `${files.root}/home`));
  const args = ownArguments(row);
  const named = args.filter((_arg, index) => args[index - 1] === '--skill').map((written) => locate(written, row.cwd));
  const packages = toList(parseMap(files.read(`${agentFolder}/settings.json`) ?? '')?.packages ?? [])
    .map((entry) => String(isMap(entry) ? entry.source : entry))
    .filter((source) => !/^(\w+:|git@)/.test(source));

  const ofProject = args.includes('--approve') ? [`${row.cwd}/.pi/skills`, `${row.cwd}/.agents/skills`] : [];
  const discovered =
    args.includes('--no-skills') || args.includes('-ns')
      ? []
      : [`${agentFolder}/skills`, 'home/.agents/skills', ...ofProject];
  const unlisted = (listing && canList ? [...named, ...discovered.map((folder) => locate(folder, '.'))] : [])
    .flatMap((place) =>
      statOf(place)?.isFile()
        ? [place]
        : [...walk(place)].map(([file]) => file).filter((file) => file.endsWith('/SKILL.md')),
    )
    .filter((file) => !listing?.some(({ location }) => location && isInside(path.dirname(location), file)))
    .filter(
      (file) => statOf(file)?.isFile() && !/^disable-model-invocation: *true/m.test(fs.readFileSync(file, 'utf8')),
    );
  return [
    ...named.filter((place) => !statOf(place)).map((place) => `--skill ${place} points nowhere, and pi ignores it.`),
    ...packages
      .filter((source) => !statOf(locate(source, agentFolder)))
      .map((source) => `The packages entry ${source} points nowhere, and pi ignores it.`),
    ...unlisted.map(
      (file) =>
        `The skill file ${file} is not listed: its front matter didn't parse, it has no description, or its name is taken.`,
    ),
  ];
}
