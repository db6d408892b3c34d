import path from 'node:path';
import type { Edit } from '../../../core/edit.js';
import type { Finding } from '../../../core/inspection.js';
import { isGlob, matching } from '../../../support/path-pattern.js';
import type { Rule } from '../../inspector.js';
import { liesIn } from '../../shared/config/config-file.js';
import { type SentFile, sentFiles } from '../../shared/prose/items.js';
import { isInHome, resolveFrom } from '../../subject.js';
import type { ListedPath } from '../config/paths.js';
import { isPattern } from '../config/resources.js';
import type { PiSurvey } from '../config/survey.js';
import { type ReleaseBehaviour, readReleaseBehaviour, standInRow } from './stand-ins.js';

const isStarred = ({ written }: ListedPath): boolean => written.startsWith('-') && isGlob(written);

/** An entry of `packages`, `extensions`, `skills`, `prompts` or `themes` that adds or removes nothing. */
export const pathsRule: Rule<PiSurvey> = {
  codes: ['path-missing', 'setting-ignored'],
  experiments: (survey) => (survey.paths.some((one) => one.fromFolder || isStarred(one)) ? [standInRow(survey)] : []),
  check(survey, trials) {
    const skills = sentFiles(survey, trials.sessions[0].trial, 'skills');
    const seen = readReleaseBehaviour(trials);
    return {
      findings: survey.paths.flatMap(
        (entry) =>
          deadPath(entry, survey, seen) ??
          deadRemoval(entry, survey, skills, seen) ??
          deadGlob(entry, survey, skills) ??
          [],
      ),
    };
  },
};

const aboutIdleEntry = ({ file, line, written }: ListedPath) =>
  ({ code: 'setting-ignored', file, line, subject: written }) as const;
const setTo = ({ file, keys }: ListedPath, value: string): Edit[] => [{ file, kind: 'set', path: keys, value }];

/** pi searches its usual folders unasked, so a broken entry that means one of them loses nothing. */
function isSearchedAnyway({ keys: [key], written, missing, fromFolder }: ListedPath, survey: PiSurvey): boolean {
  const usual = [`.pi/${key}`, ...(key === 'skills' ? ['.agents/skills'] : [])];
  if (!fromFolder) return usual.some((folder) => folder === missing || folder === resolveFrom(survey, '.', written));
  if (!usual.some((folder) => liesIn(survey, folder, fromFolder))) return false;
  if (key !== 'extensions' || fromFolder === '.pi/extensions') return true;
  return [...survey.extensionTexts.keys()].some((loaded) => liesIn(survey, fromFolder, loaded));
}

function deadPath(entry: ListedPath, survey: PiSurvey, seen: ReleaseBehaviour | undefined): Finding | undefined {
  const { file, line, keys, written, missing, fromFolder } = entry;
  const [key] = keys;
  if (missing === undefined || (fromFolder && seen?.hasLoaded('from-top') !== false)) return undefined;
  if (isSearchedAnyway(entry, survey)) return undefined;
  const mended = fromFolder && path.posix.join('..', written).replace(/^\.\.\/\.pi\//, './');
  return {
    code: 'path-missing',
    file,
    line,
    subject: missing,
    message: `The ${key} entry ${written} leads nowhere, and pi ignores it.`,
    evidence: mended
      ? `Of two stand-ins, pi loaded the one whose path starts at .pi. There is no ${missing}.`
      : `A path in this file starts at ${path.posix.dirname(file)}, and there is no ${missing}.`,
    fix: mended ? `Write "${mended}".` : 'Correct the path, or remove it.',
    ...(key === 'extensions' && { severity: 'error' }),
    ...(mended && { edits: setTo(entry, mended) }),
  };
}

/** `-` takes an exact path, and `!` a name or a glob. */
function deadRemoval(
  entry: ListedPath,
  survey: PiSurvey,
  skills: SentFile[],
  seen: ReleaseBehaviour | undefined,
): Finding | undefined {
  const { file, keys, written } = entry;
  if (!written.startsWith('-')) return undefined;
  const fits = matching(`**/${written.slice(1)}`);
  const offered = skills.filter(
    (skill) =>
      keys[0] === 'skills' &&
      skill.file &&
      isInHome(skill.file) === isInHome(file) &&
      fits(path.posix.dirname(skill.file)),
  );
  // A skill of the same name in the other folder is not what an exact path meant.
  const isMissed = isStarred(entry) ? seen?.hasLoaded('starred') : offered.length > 0 && !written.includes('/');
  const mended = `!${written.slice(1)}`;
  if (!isMissed || survey.paths.some((other) => other.written === mended && other.keys[0] === keys[0]))
    return undefined;
  return {
    ...aboutIdleEntry(entry),
    message: `The ${keys[0]} entry ${written} removes nothing, because - takes only an exact path.`,
    evidence: offered[0]
      ? `The first request still lists ${offered[0].name}.`
      : 'pi loaded a stand-in that such an entry names.',
    fix: `Write "${mended}".`,
    edits: setTo(entry, mended),
  };
}

/** A glob only chooses among what the list's plain paths lead to. */
function deadGlob(entry: ListedPath, survey: PiSurvey, skills: SentFile[]): Finding | undefined {
  const { file, keys, written } = entry;
  if (keys[0] !== 'skills' || isPattern(written) || !/[*?]/.test(written)) return undefined;
  const fits = matching(resolveFrom(survey, path.posix.dirname(file), written));
  const named = survey.skills.filter((skill) => fits(skill.file) || fits(path.posix.dirname(skill.file)));
  const folder = written.replace(/\/?[^/]*[*?].*/, '');
  const hasPlain = survey.paths.some(
    (other) =>
      other.keys[0] === 'skills' &&
      !/^[!+-]|[*?]/.test(other.written) &&
      !other.missing &&
      written.startsWith(other.written),
  );
  if (hasPlain || named.length === 0 || named.some(({ name }) => skills.some((skill) => skill.name === name)))
    return undefined;
  return {
    ...aboutIdleEntry(entry),
    message: `The skills entry ${written} adds nothing, because a glob only chooses among the list's plain paths.`,
    evidence: `The first request doesn't list ${named[0]?.name}.`,
    fix: `Name the folder itself: "${folder}".`,
  };
}
