import path from 'node:path';
import type { Finding } from '../../../core/inspection.js';
import { isSlip } from '../../../support/text.js';
import type { Rule, Trial } from '../../inspector.js';
import { liesIn } from '../../shared/config/config-file.js';
import { lineWith } from '../../shared/config/lines.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { requestText } from '../../shared/prose/instruction-faults.js';
import { unsentFiles } from '../../shared/prose/items.js';
import { linksIn } from '../../shared/prose/markdown.js';
import { frontMatterMend, listedSkillFaults, withoutMark } from '../../shared/prose/skill-faults.js';
import { fromSession } from '../config/session.js';
import { hidingEntry, isHiddenBy } from '../config/skill-policy.js';
import type { CodexSurvey } from '../config/survey.js';
import { sentSkills } from './items.js';

/** A skill that Codex drops or passes over, or lists though it was meant to be hidden. */
export const skillRule: Rule<CodexSurvey> = {
  codes: ['front-matter-invalid', 'misplaced', 'still-offered', 'path-missing', 'description-cut', 'front-matter-key'],
  check(survey, { sessions: [{ trial }] }) {
    if (trial.reading.skills === null) return {};
    const sent = sentSkills(survey, trial);
    const listed = sent.flatMap(({ file }) => (file !== null && survey.texts.has(file) ? file : []));
    const unsent = unsentFiles(survey.skills, sent).map(({ file }) => file);
    const hookTexts = survey.hooks.flatMap(({ code }) => code.map(({ text }) => text));
    const flat = survey.files.filter((file) => /(^|\/)\.(agents|codex)\/skills\/[^/]+\.md$/.test(file));
    return {
      findings: [
        ...droppedSkills(survey, trial),
        ...[...unsent, ...flat].flatMap((file) => (listed.includes(file) ? [] : (misplaced(file, survey) ?? []))),
        ...listed.flatMap((file) => stillOffered(file, survey) ?? []),
        ...listedSkillFaults(listed, survey, requestText(trial), hookTexts),
      ],
    };
  },
};

const droppedSkills = (survey: CodexSurvey, { reading, evidence }: Trial): Finding[] =>
  reading.warnings.flatMap(({ code, file: inCell = '', said }) => {
    const file = fromSession(survey, inCell.replace(`${evidence.root}/`, ''));
    if (code !== 'front-matter-invalid' || file === undefined || !survey.texts.has(file)) return [];
    const message = 'Codex drops the skill, so the model is not offered it.';
    const mend = survey.markedSkills.includes(file)
      ? withoutMark(file)
      : frontMatterMend(file, survey.texts.get(file) ?? '');
    return { code, file, line: 1, subject: '', message, evidence: `Codex said: ${said}.`, ...mend };
  });

function misplaced(file: string, survey: CodexSurvey): Finding | undefined {
  const [folder, name] = [path.posix.dirname(file), path.posix.basename(file)];
  const text = survey.texts.get(file) ?? '';
  const isFlat =
    survey.skillFolders.includes(folder) && !/^(skill|readme|index|agents|claude|.*template)\.md$|^[_.]/i.test(name);
  const isInSkill = survey.skills.some(
    (other) => other.file.endsWith('/SKILL.md') && liesIn(survey, path.posix.dirname(other.file), file),
  );
  const inPlural = file.replace(/^((?:\.\.\/)*\.(?:agents|codex))\/skill\//, '$1/skills/');
  if (isInSkill && inPlural === file) return undefined;
  if (!survey.skillFolders.some((one) => liesIn(survey, one, inPlural))) return undefined;
  if (isFlat ? !readFrontMatter(text).values.description : !/^skill\.md$/i.test(name)) return undefined;
  const to = `${isFlat ? file.replace(/\.md$/, '') : path.posix.dirname(inPlural)}/SKILL.md`;
  if (survey.files.includes(to)) return undefined;
  const staysWhole =
    path.posix.dirname(to) === folder || (isFlat && linksIn(text).every(({ target }) => /^(\w+:|#)/.test(target)));
  return {
    code: 'misplaced',
    file,
    line: 1,
    subject: '',
    message: 'Codex passes over this skill: it reads only a SKILL.md, in capitals, in a folder under skills/.',
    evidence: "The session doesn't list it.",
    fix: `Move it to ${to}.`,
    ...(staysWhole && { edits: [{ file, kind: 'move-file', to }] }),
  };
}

const hidingText = 'policy:\n  allow_implicit_invocation: false';

function stillOffered(skill: string, { texts, skillPolicies }: CodexSurvey): Finding | undefined {
  const folder = path.posix.dirname(skill);
  const proper = `${folder}/agents/openai.yaml`;
  const file = [proper, `${folder}/agents/openai.yml`, `${folder}/openai.yaml`, `${folder}/openai.yml`].find(
    (one) => skillPolicies.includes(one) && hidingEntry(texts.get(one)),
  );
  const found = {
    code: 'still-offered',
    message: `The model is offered the skill ${path.posix.basename(folder)}, which was meant to be hidden from it.`,
    evidence: 'The first request lists it.',
  } as const;
  const fix = `Write "policy: {allow_implicit_invocation: false}" in ${proper}.`;
  if (file === undefined) {
    const { values, lineOf } = readFrontMatter(texts.get(skill) ?? '');
    const key = [
      ...Object.keys(values).filter((one) => isSlip(one, 'disable-model-invocation') && `${values[one]}` === 'true'),
      ...(values.allow_implicit_invocation === false ? ['allow_implicit_invocation'] : []),
      ...(hidingEntry(JSON.stringify({ policy: values.policy })) ? ['policy'] : []),
    ][0];
    // A file that allows it for Codex in so many words is no oversight.
    if (key === undefined || /allow_implicit_invocation: *true/.test(texts.get(proper) ?? '')) return undefined;
    return {
      ...found,
      file: skill,
      line: lineOf(key),
      subject: key,
      cause: key,
      fix: `Codex doesn't read ${key} there. ${fix}`,
    };
  }
  const text = texts.get(file) ?? '';
  const key = hidingEntry(text)?.path.at(-1) ?? '';
  const at = { ...found, file, line: lineWith(text, `${key}:`), subject: key };
  if (isHiddenBy(text))
    return file === proper
      ? { ...at, fix: 'Correct the rest of the file, which Codex reads whole or not at all.' }
      : {
          ...at,
          fix: `Move it to ${proper}.`,
          edits: skillPolicies.includes(proper) ? undefined : [{ file, kind: 'move-file', to: proper }],
        };
  const from = /^allow_implicit_invocation: *false/m.exec(text)?.[0];
  const canWrap = from && file === proper && !/^policy:/m.test(text);
  return { ...at, fix, ...(canWrap && { edits: [{ file, kind: 'replace', line: at.line, from, to: hidingText }] }) };
}
