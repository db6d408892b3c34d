import path from 'node:path';
import type { Finding } from '../../../core/inspection.js';
import { escapeRegex } from '../../../support/text.js';
import type { Rule, Trial } from '../../inspector.js';
import { aboutFile } from '../../shared/findings.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { importsIn, linksIn } from '../../shared/prose/markdown.js';
import type { CopilotMisplacedFile } from '../config/misplaced.js';
import type { CopilotSurvey } from '../config/survey.js';
import { loadedSkills, offeredAgents, systemPrompt } from './loaded.js';

/** Finds the files that were meant for Copilot, and that the session lacks because of their name or folder. */
export const misplacedRule: Rule<CopilotSurvey> = {
  codes: ['misplaced'],
  check: (survey, { sessions: [{ trial }] }) => ({
    findings: survey.misplaced
      .filter((one) => isLost(one, survey, trial) && !isNamedElsewhere(one, survey))
      .map((one) => toFinding(one, survey)),
  }),
};

function isLost({ kind, file, proper }: CopilotMisplacedFile, survey: CopilotSurvey, trial: Trial): boolean {
  const text = survey.texts.get(file)?.trim() ?? '';
  if (text === '' || text === survey.texts.get(proper)?.trim()) return false;
  if (kind === 'instructions') return !systemPrompt(trial).includes(text);
  const loaded = kind === 'skill' ? loadedSkills(survey, trial) : offeredAgents(trial);
  const { name = path.posix.basename(kind === 'skill' ? path.posix.dirname(proper) : proper, '.agent.md') } =
    readFrontMatter(text).values;
  return !loaded?.some((one) => one.name === name);
}

/** A file that other configuration names is meant to be read on request, unless it has the front matter to be loaded. */
function isNamedElsewhere({ kind, file, proper }: CopilotMisplacedFile, { texts, misplaced }: CopilotSurvey): boolean {
  const { values } = readFrontMatter(texts.get(file) ?? '');
  if (kind === 'instructions' ? 'applyTo' in values : 'description' in values) return false;
  const own = file.replace(/^(\.\.\/)+/, '');
  const name = path.posix.basename(file);
  // If the proper file has the same name, the bare name may mean that file, so only the whole path counts.
  const words =
    name === path.posix.basename(proper)
      ? `(?<![\\w/.-])(\\.{1,2}/)*${escapeRegex(own)}`
      : `(?<![\\w.-])${escapeRegex(name)}`;
  const folder = path.posix.dirname(own);
  const named = new RegExp(folder.split('/').length > 2 ? `${words}|${escapeRegex(folder)}` : words);
  return [...texts].some(([other, text]) => !misplaced.some((one) => one.file === other) && named.test(text));
}

const nouns = { instructions: 'instructions', skill: 'a skill', agent: 'an agent' };

function toFinding(
  { kind, file, proper, isProperIgnored }: CopilotMisplacedFile,
  { files, texts, misplaced }: CopilotSurvey,
): Finding {
  const [from, to] = [path.posix.dirname(file), path.posix.dirname(proper)];
  const text = texts.get(file) ?? '';
  const isTaken = files.includes(proper);
  const isFolder = kind === 'skill' && file.endsWith('/SKILL.md');
  const hasCompany = isFolder && files.some((other) => other !== file && other.startsWith(`${from}/`));
  const hasRelativePaths =
    importsIn(text).some(({ standsAlone }) => standsAlone) ||
    linksIn(text).some(({ kind, target }) => kind !== 'code' && !/^(\w+:|#|\/)/.test(target));
  const lacksFrontMatter = kind === 'skill' && !text.trimStart().startsWith('---');
  const move = isTaken ? `Merge it into ${proper}.` : isFolder ? `Move its folder to ${to}.` : `Move it to ${proper}.`;
  const isMovable =
    !lacksFrontMatter &&
    !isTaken &&
    !isProperIgnored &&
    !hasCompany &&
    (from === to || !hasRelativePaths) &&
    misplaced.filter((one) => one.proper === proper).length === 1;
  return {
    ...aboutFile('misplaced', file),
    message: `Copilot doesn't read this file as ${nouns[kind]}.`,
    evidence: kind === 'instructions' ? "The first request doesn't hold its text." : `The session's ${kind}s lack it.`,
    fix: lacksFrontMatter && !isTaken ? `${move} Open it with front matter that has a name and a description.` : move,
    ...(from === to && kind === 'instructions' && { cause: from }),
    ...(isMovable && { edits: [{ file, kind: 'move-file', to: proper }] }),
  };
}
