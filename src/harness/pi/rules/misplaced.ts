import path from 'node:path';
import type { Finding } from '../../../core/inspection.js';
import type { Rule } from '../../inspector.js';
import { aboutFile } from '../../shared/findings.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { requestText } from '../../shared/prose/instruction-faults.js';
import { sentFiles } from '../../shared/prose/items.js';
import type { MisplacedPiFile } from '../config/misplaced.js';
import type { PiSurvey } from '../config/survey.js';
import { readReleaseBehaviour, standInRow } from './stand-ins.js';

/** A file that is meant for pi, under a name or in a place that pi doesn't read. */
export const misplacedRule: Rule<PiSurvey> = {
  codes: ['misplaced'],
  experiments: (survey) => (survey.misplaced.some(({ kind }) => kind === 'extension') ? [standInRow(survey)] : []),
  check(survey, trials) {
    const [{ trial }] = trials.sessions;
    const skills = sentFiles(survey, trial, 'skills');
    const evidenceOf = ({ file, kind, text }: MisplacedPiFile, index: number): string | false => {
      if (kind === 'extension')
        return (
          readReleaseBehaviour(trials)?.hasLoaded(`${index}`) === false &&
          'pi did not load a stand-in under the same path.'
        );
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

function toFinding(one: MisplacedPiFile, evidence: string, { files, misplaced }: PiSurvey): Finding {
  const { file, kind, text, proper } = one;
  const isTaken = files.includes(proper) || (proper === 'AGENTS.md' && files.includes('CLAUDE.md'));
  const folder = path.posix.dirname(file);
  // A move to another folder would break the file's relative paths, or leave a skill's other files behind.
  const hasRelativePaths = /["'(@]\.\.?\/|\]\(\w[^:)]*\)/.test(text);
  const hasSiblings =
    kind === 'skill' &&
    file.endsWith('/SKILL.md') &&
    files.some((other) => other !== file && other.startsWith(`${folder}/`));
  const staysWhole = folder === path.posix.dirname(proper) || (!hasRelativePaths && !hasSiblings);
  const hasRival = misplaced.some((other) => other !== one && other.proper === proper);
  const canMove = !isTaken && staysWhole && !hasRival && !/\.(cjs|cts|[jt]sx)$/.test(file);
  return {
    ...aboutFile('misplaced', file),
    message:
      kind === 'extension'
        ? "pi doesn't load this extension, so its handlers and tools are missing."
        : "pi doesn't read this file.",
    evidence,
    fix: isTaken
      ? `Move what it holds into ${files.includes(proper) ? proper : 'CLAUDE.md'}.`
      : `Move it to ${proper}.`,
    ...(canMove && { edits: [{ file, kind: 'move-file', to: proper }] }),
  };
}
