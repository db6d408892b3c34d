import { stringsIn } from '../../../support/json.js';
import { readJsonFile } from '../../shared/config/config-file.js';
import { firstOf, proseStarter } from '../../shared/prose/starter.js';
import type { Subject } from '../../subject.js';
import { instructionNames } from './survey.js';

export const starter = proseStarter({
  ownFiles: /^\.pi\//,
  skillFolders: (subject) => (turnsSkillsOff(subject) ? [] : ['.pi/skills', '.agents/skills']),
  instructions: (subject) => firstOf(subject, instructionNames),
});

/** Only a session tells which skills are left by a pattern that starts with `!` or `-`. */
const turnsSkillsOff = (subject: Subject): boolean =>
  subject.files.includes('.pi/settings.json') &&
  stringsIn(readJsonFile(subject, '.pi/settings.json').value?.skills).some((entry) => /^[!-]/.test(entry));
