import path from 'node:path';
import type { Edit } from '../../../core/edit.js';
import type { Finding } from '../../../core/inspection.js';
import { isSlip } from '../../../support/text.js';
import type { Rule, Trial } from '../../inspector.js';
import { liesIn } from '../../shared/config/config-file.js';
import { lineWith } from '../../shared/config/lines.js';
import { aboutFile } from '../../shared/findings.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { unsentFiles } from '../../shared/prose/items.js';
import { linksIn } from '../../shared/prose/markdown.js';
import { findListedSkillFaults, frontMatterMend, saveAsUtf8Mend } from '../../shared/prose/skill-faults.js';
import { findHidingEntry, isHiddenBy } from '../config/skill-policy.js';
import type { CodexSurvey } from '../config/survey.js';
import { fromSession, sentSkills } from '../inspect/session.js';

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
        ...[...unsent, ...flat].flatMap((file) => (listed.includes(file) ? [] : (misplacedSkill(file, survey) ?? []))),
        ...listed.flatMap((file) => stillOffered(file, survey) ?? []),
        ...findListedSkillFaults(listed, survey, trial, hookTexts),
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
      ? saveAsUtf8Mend(file)
      : frontMatterMend(file, survey.texts.get(file) ?? '');
    return { code, file, line: 1, subject: '', message, evidence: `Codex said: ${said}.`, ...mend };
  });

function misplacedSkill(file: string, survey: CodexSurvey): Finding | undefined {
  const folder = path.posix.dirname(file);
  const name = path.posix.basename(file);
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
    ...aboutFile('misplaced', file),
    message: 'Codex passes over this skill: it reads only a SKILL.md, in capitals, in a folder under skills/.',
    evidence: "The session doesn't list it.",
    fix: `Move it to ${to}.`,
    ...(staysWhole && { edits: [{ file, kind: 'move-file', to }] }),
  };
}

/** A listed skill whose policy file or front matter means to hide it. */
function stillOffered(skill: string, survey: CodexSurvey): Finding | undefined {
  const folder = path.posix.dirname(skill);
  const proper = `${folder}/agents/openai.yaml`;
  const policy = [proper, `${folder}/agents/openai.yml`, `${folder}/openai.yaml`, `${folder}/openai.yml`].find(
    (file) => survey.skillPolicies.includes(file) && findHidingEntry(survey.texts.get(file)),
  );
  const fault = policy ? policyFault(policy, proper, survey) : frontMatterFault(skill, proper, survey);
  const message = `The model is offered the skill ${path.posix.basename(folder)}, which was meant to be hidden from it.`;
  return fault && { code: 'still-offered', message, evidence: 'The first request lists it.', ...fault };
}

type HidingFault = Omit<Finding, 'code' | 'message' | 'evidence'>;

const hidingFix = (proper: string): string => `Write "policy: {allow_implicit_invocation: false}" in ${proper}.`;

function frontMatterFault(file: string, proper: string, { texts }: CodexSurvey): HidingFault | undefined {
  const { values, lineOf } = readFrontMatter(texts.get(file) ?? '');
  const [key] = [
    ...Object.keys(values).filter((one) => isSlip(one, 'disable-model-invocation') && `${values[one]}` === 'true'),
    ...(values.allow_implicit_invocation === false ? ['allow_implicit_invocation'] : []),
    ...(findHidingEntry(JSON.stringify({ policy: values.policy })) ? ['policy'] : []),
  ];
  // A policy file that allows the skill outright shows that Codex is meant to list it.
  if (key === undefined || /allow_implicit_invocation: *true/.test(texts.get(proper) ?? '')) return undefined;
  return {
    file,
    line: lineOf(key),
    subject: key,
    cause: key,
    fix: `Codex doesn't read ${key} there. ${hidingFix(proper)}`,
  };
}

function policyFault(file: string, proper: string, { texts, skillPolicies }: CodexSurvey): HidingFault {
  const text = texts.get(file) ?? '';
  const subject = findHidingEntry(text)?.path.at(-1) ?? '';
  const line = lineWith(text, `${subject}:`);
  const mend = (fix: string, edits?: Edit[]) => ({ file, line, subject, fix, edits });
  if (isHiddenBy(text) && file === proper)
    return mend('Correct the rest of the file, which Codex reads whole or not at all.');
  if (isHiddenBy(text))
    return mend(
      `Move it to ${proper}.`,
      skillPolicies.includes(proper) ? undefined : [{ file, kind: 'move-file', to: proper }],
    );
  const from = /^allow_implicit_invocation: *false/m.exec(text)?.[0];
  const to = 'policy:\n  allow_implicit_invocation: false';
  const canWrap = from && file === proper && !/^policy:/m.test(text);
  return mend(hidingFix(proper), canWrap ? [{ file, kind: 'replace', line, from, to }] : undefined);
}
