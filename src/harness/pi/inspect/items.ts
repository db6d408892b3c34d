import path from 'node:path';
import type { SessionItem } from '../../../core/inspection.js';
import { systemText } from '../../../protocol/request.js';
import type { FinishedTrials, Trial } from '../../inspector.js';
import { programItem } from '../../shared/config/declared-programs.js';
import { explainInstructions, notOffered, proseItems, sentFiles, toolItems } from '../../shared/prose/items.js';
import { instructionNames, type PiSurvey } from '../config/survey.js';
import { explainSkill } from '../read/skill-absence.js';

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
