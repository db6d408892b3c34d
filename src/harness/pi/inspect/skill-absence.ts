import path from 'node:path';
import { covering } from '../../../support/path-pattern.js';
import { liesIn } from '../../shared/config/config-file.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { notOffered, type ProseFile, type SentFile, type StateAndReason } from '../../shared/prose/items.js';
import { frontMatterMend, type SkillMend, saveAsUtf8Mend } from '../../shared/prose/skill-faults.js';
import { isSearched, type PiSurvey } from '../config/survey.js';
import { findSkillFault, turnsOff } from '../read/unlisted-skills.js';

/** `mend` is set where the absence is a fault. Its place is the skill's own file, unless it names another. */
interface SkillAbsence extends StateAndReason {
  mend?: SkillMend;
}

const fault = (reason: string, mend: SkillMend): SkillAbsence => ({ ...notOffered(reason), mend });

/** Why the first request doesn't list a skill. */
export function explainSkill({ file, name }: ProseFile, sent: SentFile[], survey: PiSurvey): SkillAbsence {
  if (!isSearched(survey, file)) {
    const folder = /^(.+)\/\.(agents|pi)\/skills\//.exec(file)?.[1];
    return notOffered(
      folder
        ? `pi reads it only in a session that starts in ${folder}.`
        : 'pi looks for skills in .pi/skills and .agents/skills, and in its packages.',
    );
  }
  const text = survey.texts.get(file) ?? '';
  const inside = insideAnother(file, name, survey);
  if (inside) return inside;
  const cause = findSkillFault(text);
  if (cause) return fault(cause, frontMatterMend(file, text));
  if (readFrontMatter(text).values['disable-model-invocation'] === true)
    return { state: 'on demand', reason: `Only a prompt that says /skill:${name} loads it.` };
  const winner = sent.find((other) => other.name === name)?.file;
  if (!winner) return whyUnseen(file, survey);
  return survey.texts.get(winner) === text
    ? notOffered(`The same skill is offered from ${winner}.`)
    : fault(`${winner} has the same name, and wins.`, { fix: 'Rename one of the two.' });
}

/** A skill inside another is a fault, unless the outer one sends the model to it or keeps it as a sample. */
function insideAnother(file: string, name: string, survey: PiSurvey): SkillAbsence | undefined {
  const outer = survey.skills.find(
    (other) =>
      other.file !== file && isSearched(survey, other.file) && liesIn(survey, path.posix.dirname(other.file), file),
  );
  if (!outer) return undefined;
  const reason = `It lies inside the skill ${outer.name}, where pi looks no further.`;
  const below = path.posix.relative(path.posix.dirname(outer.file), path.posix.dirname(file));
  const isPart =
    /(^|\/)[._]|example|template|sample|asset|reference|resource|fixture|test|eval|vendor|docs/i.test(below) ||
    below.split('/').some((part) => survey.texts.get(outer.file)?.includes(part)) ||
    survey.skills.some((other) => other.file !== file && other.name === name) ||
    findSkillFault(survey.texts.get(file) ?? '') !== undefined;
  return isPart ? notOffered(reason) : fault(reason, { fix: `Move its folder beside that of ${outer.name}.` });
}

/** Why pi passed over a skill whose front matter is sound. */
function whyUnseen(file: string, survey: PiSurvey): SkillAbsence {
  const mayBeDeliberate =
    survey.paths.some(({ keys, written }) => keys[0] === 'skills' && turnsOff(written, `/${file}`, '')) ||
    !/^(~\/\.pi\/agent|~\/\.agents|(\.\.\/)*\.agents|\.pi)\/skills\/((?!\.|node_modules\/)[^/]+\/)+[^/]+$/.test(file);
  const ignoring = mayBeDeliberate ? undefined : ignoringLine(file, survey);
  if (ignoring)
    return fault(`pi obeys ${ignoring.file}, which names it.`, {
      ...ignoring,
      fix: "Move the pattern to the .gitignore at the top of the repository, which pi doesn't read.",
    });
  const folder = path.posix.dirname(file);
  if (!mayBeDeliberate && !file.endsWith('/SKILL.md'))
    return fault('In this folder pi reads only the name SKILL.md, in capitals.', {
      fix: 'Rename it to SKILL.md.',
      edits: [{ file, kind: 'move-file', to: `${folder}/SKILL.md` }],
    });
  if (!mayBeDeliberate && survey.markedSkills.includes(file))
    return fault("It opens with a byte-order mark, which this release doesn't read.", saveAsUtf8Mend(file));
  return notOffered('A pattern in the settings, a manifest or an ignore file leaves it out, or its folder is hidden.');
}

/** The line of a .gitignore in a skills folder that names the file. An .ignore file hides a skill on purpose. */
function ignoringLine(skill: string, survey: PiSurvey): { file: string; line: number } | undefined {
  return [...survey.texts].flatMap(([file, text]) => {
    const folder = path.posix.dirname(file);
    if (!file.endsWith('/.gitignore') || !liesIn(survey, folder, skill)) return [];
    const names = (pattern: string) =>
      /^[^#!]/.test(pattern) &&
      covering(/\/./.test(pattern) ? pattern : `**/${pattern}`)(path.posix.relative(folder, skill));
    const line = text.split('\n').findLastIndex((pattern) => names(pattern.trim())) + 1;
    return line > 0 ? { file, line } : [];
  })[0];
}
