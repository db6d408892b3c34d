import path from 'node:path';
import type { SessionItem } from '../../core/inspection.js';
import { systemText } from '../../protocol/request.js';
import { liesIn } from '../config-file.js';
import { programItem } from '../declared-programs.js';
import { readFrontMatter } from '../front-matter.js';
import type { FinishedTrials, Trial } from '../inspector.js';
import {
  type Absence,
  explainInstructions,
  notOffered,
  type ProseFile,
  proseItems,
  type SentFile,
  sentFiles,
  toolItems,
} from '../prose-items.js';
import { instructionNames, isSearched, type PiSurvey } from './config/survey.js';
import { faultIn } from './unlisted-skills.js';

export function listItems(survey: PiSurvey, { sessions: [{ trial }] }: FinishedTrials): SessionItem[] {
  const isMemoryKnown = (trial.observation.facts['memory.loaded'] ?? null) !== null;
  const skills = sentFiles(survey, trial, 'skills');
  return [
    ...proseItems('instructions', survey.instructions, sentFiles(survey, trial, 'memory'), ({ file }) =>
      isMemoryKnown ? explainInstructions('pi', instructionNames, file, survey) : { state: 'not checked' },
    ),
    ...systemItems(survey, trial),
    ...proseItems('skill', survey.skills, skills, (skill) => {
      const { state, reason } = explainSkill(skill, skills, survey);
      return trial.reading.skills === null ? { state: 'not checked' } : { state, reason };
    }),
    // No request shows a template until a prompt calls it.
    ...survey.templates.map(
      (file): SessionItem => ({
        kind: 'command',
        name: path.posix.basename(file, '.md'),
        file,
        state: 'not checked',
        bytes: 0,
      }),
    ),
    ...survey.declared.map((program) => programItem(program, 'not checked')),
    ...toolItems(trial),
  ];
}

function systemItems({ systemFiles, texts }: PiSurvey, { evidence }: Trial): SessionItem[] {
  const system = evidence.main.slice(0, 1).map(systemText).join('');
  return systemFiles.map((file) => {
    const text = texts.get(file)?.trim() ?? '';
    const item = { kind: 'instructions', name: file, file } as const;
    if (text !== '' && system.includes(text)) return { ...item, state: 'offered', bytes: Buffer.byteLength(text) };
    const own = `.pi/${path.posix.basename(file)}`;
    const reason =
      text === ''
        ? 'The file is empty.'
        : own !== file && systemFiles.includes(own)
          ? `${own} takes its place.`
          : undefined;
    return { ...item, bytes: 0, ...notOffered(reason) };
  });
}

/** `isFault` is set where the skill's own file is why pi doesn't list it. */
export function explainSkill(
  { file, name }: ProseFile,
  sent: SentFile[],
  survey: PiSurvey,
): Absence & { isFault?: true } {
  if (!isSearched(survey, file)) {
    const folder = /^(.+)\/\.(agents|pi)\/skills\//.exec(file)?.[1];
    return notOffered(
      folder
        ? `pi reads it only in a session that starts in ${folder}.`
        : 'pi looks for skills in .pi/skills and .agents/skills, and in its packages.',
    );
  }
  const text = survey.texts.get(file) ?? '';
  const outer = survey.skills.find(
    (other) =>
      other.file !== file && isSearched(survey, other.file) && liesIn(survey, path.posix.dirname(other.file), file),
  );
  if (outer) return notOffered(`It lies inside the skill ${outer.name}, where pi looks no further.`);
  const { values } = readFrontMatter(text);
  const fault = (reason: string) => ({ ...notOffered(reason), isFault: true as const });
  const cause = faultIn(text);
  if (cause) return fault(cause);
  if (values['disable-model-invocation'] === true)
    return { state: 'on demand', reason: `Only a prompt that says /skill:${name} loads it.` };
  const winner = sent.find((other) => other.name === name)?.file;
  if (!winner)
    return notOffered(
      'A pattern in the settings, a manifest or an ignore file leaves it out, or its folder is hidden.',
    );
  return survey.texts.get(winner) === text
    ? notOffered(`The same skill is offered from ${winner}.`)
    : fault(`${winner} has the same name, and wins.`);
}
