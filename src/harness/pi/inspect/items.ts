import path from 'node:path';
import type { SessionItem } from '../../../core/inspection.js';
import { systemText } from '../../../protocol/request.js';
import type { FinishedTrials, Trial } from '../../inspector.js';
import { programItem } from '../../shared/config/declared-programs.js';
import { explainInstructions, notOffered, proseItems, sentFiles, toolItems } from '../../shared/prose/items.js';
import { isMemoryKnown } from '../../shared/session/memory.js';
import { instructionNames, type PiSurvey } from '../config/survey.js';
import { explainSkill } from './skill-absence.js';

export function listItems(survey: PiSurvey, { sessions: [{ trial }] }: FinishedTrials): SessionItem[] {
  const skills = sentFiles(survey, trial, 'skills');
  return [
    ...proseItems('instructions', survey.instructions, sentFiles(survey, trial, 'memory'), ({ file }) =>
      isMemoryKnown(trial) ? explainInstructions('pi', instructionNames, file, survey) : { state: 'not checked' },
    ),
    ...systemItems(survey, trial),
    ...proseItems('skill', survey.skills, skills, (skill) => {
      const { state, reason } = explainSkill(skill, skills, survey);
      return trial.reading.skills === null ? { state: 'not checked' } : { state, reason };
    }),
    // No request shows a template until a prompt calls it.
    ...survey.templates.map((file) => ({ ...uncheckedCommand, name: path.posix.basename(file, '.md'), file })),
    ...survey.declared.map((program) => programItem(program, 'not checked')),
    ...toolItems(trial),
  ];
}

const uncheckedCommand = { kind: 'command', state: 'not checked', bytes: 0 } as const;

function systemItems({ systemFiles, texts }: PiSurvey, { evidence }: Trial): SessionItem[] {
  const system = evidence.main.slice(0, 1).map(systemText).join('');
  return systemFiles.map((file) => {
    const text = texts.get(file)?.trim() ?? '';
    const item = { kind: 'instructions', name: file, file } as const;
    if (text !== '' && system.includes(text)) return { ...item, state: 'offered', bytes: Buffer.byteLength(text) };
    const own = `.pi/${path.posix.basename(file)}`;
    const replaced = own !== file && systemFiles.includes(own) ? `${own} takes its place.` : undefined;
    return { ...item, bytes: 0, ...notOffered(text === '' ? 'The file is empty.' : replaced) };
  });
}
