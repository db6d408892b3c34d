import path from 'node:path';
import type { Finding } from '../../../core/inspection.js';
import type { Rule } from '../../inspector.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { requestText } from '../../shared/prose/instruction-faults.js';
import { sentFiles } from '../../shared/prose/items.js';
import type { MisplacedFile } from '../config/misplaced.js';
import type { PiSurvey } from '../config/survey.js';
import { standInRow, standInsOf } from '../inspect/stand-ins.js';

/** A file that is meant for pi, under a name or in a place that pi doesn't read. */
export const misplacedRule: Rule<PiSurvey> = {
  codes: ['misplaced'],
  experiments: (survey) => (survey.misplaced.some(({ kind }) => kind === 'extension') ? [standInRow(survey)] : []),
  check(survey, trials) {
    const [{ trial }] = trials.sessions;
    const skills = sentFiles(survey, trial, 'skills');
    const evidenceOf = ({ file, kind, text }: MisplacedFile, index: number): string | false => {
      if (kind === 'extension')
        return standInsOf(trials)?.hasLoaded(`${index}`) === false && 'pi did not load a stand-in under the same path.';
      if (kind === 'instructions')
        return !requestText(trial).includes(text.trim()) && "The first request doesn't hold its text.";
      if (kind !== 'skill') return 'pi reads .pi by fixed names, and no setting or script names this one.';
      const { name } = readFrontMatter(text).values;
      const isListed = skills.some((skill) => skill.file === file || skill.name === name);
      return trial.reading.skills !== null && !isListed && "The first request doesn't list it.";
    };
    return {
      findings: survey.misplaced.flatMap((one, index) => {
        const evidence = evidenceOf(one, index);
        return evidence ? toFinding(one, evidence, survey) : [];
      }),
    };
  },
};

function toFinding(one: MisplacedFile, evidence: string, { files, misplaced }: PiSurvey): Finding {
  const { file, kind, text, meant } = one;
  const isTaken = files.includes(meant) || (meant === 'AGENTS.md' && files.includes('CLAUDE.md'));
  const folder = path.posix.dirname(file);
  // Relative paths in a file that changes its folder would break.
  const isAlone =
    folder === path.posix.dirname(meant) ||
    (!/["'(@]\.\.?\/|\]\(\w[^:)]*\)/.test(text) &&
      (kind !== 'skill' ||
        !file.endsWith('/SKILL.md') ||
        files.every((other) => other === file || !other.startsWith(`${folder}/`))));
  const isOnlyMend =
    !isTaken &&
    isAlone &&
    misplaced.every((other) => other === one || other.meant !== meant) &&
    !/\.(cjs|cts|[jt]sx)$/.test(file);
  return {
    code: 'misplaced',
    file,
    line: 1,
    subject: '',
    message:
      kind === 'extension'
        ? "pi doesn't load this extension, so its handlers and tools are missing."
        : "pi doesn't read this file.",
    evidence,
    fix: isTaken ? `Move what it holds into ${files.includes(meant) ? meant : 'CLAUDE.md'}.` : `Move it to ${meant}.`,
    ...(isOnlyMend && { edits: [{ file, kind: 'move-file', to: meant }] }),
  };
}
