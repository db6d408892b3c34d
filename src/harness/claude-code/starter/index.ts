import path from 'node:path';
import { UsageError } from '../../../support/errors.js';
import { valueAt } from '../../shared/config/saved-json.js';
import { instructionsRow, programsCaution, type Starter, type StarterJob } from '../../starter.js';
import { readConfiguration } from '../config/survey.js';
import { has, hasManifest, pinPlugins } from './plugins.js';
import { pinSettings } from './settings.js';
import { pinSkills, skillsNote } from './skills.js';

/** A first matrix for a plugin, a marketplace or a repository. `undefined` if the folder has nothing to pin. */
export function starter(job: StarterJob): Starter | undefined {
  const own = pinConfiguration(job);
  if (!job.isAmongOthers) return own;
  const subject = job.checkout();
  const files = ['CLAUDE.md', '.claude/CLAUDE.md'].filter((file) => subject.files.includes(file));
  const rows = instructionsRow(subject, files, { repo: job.location, model: false });
  if (Object.keys(rows).length === 0) return own;
  return { title: own?.title ?? subject.name, rows: { ...own?.rows, ...rows }, cautions: [programsCaution] };
}

function pinConfiguration(job: StarterJob): Starter | undefined {
  const repository = !hasManifest(job.folder) && has(job.folder, '.claude') ? pinRepository(job) : undefined;
  if (!repository) return pinPlugins(job);
  // A skills folder makes the repository a plugin too. A commands folder does not, since it is more likely code.
  return { ...repository, rows: { ...repository.rows, ...(has(job.folder, 'skills') && pinPlugins(job)?.rows) } };
}

function pinRepository({ folder, location, checkout }: StarterJob): Starter | undefined {
  const survey = readConfiguration(checkout());
  const broken = survey.settings.find(({ value, text }) => !value && text.trim() !== '');
  if (broken) throw new UsageError(`${path.join(location, broken.file)} is not valid JSON.`);
  const isOverridden = (name: string) =>
    survey.settings.some(({ value }) => (valueAt(value, ['skillOverrides', name]) ?? 'on') !== 'on');
  const skills = pinSkills(survey.definitions.filter(({ plugin, names }) => !plugin && !names.some(isOverridden)));
  const settings = pinSettings(survey, location);
  if (Object.keys({ ...skills, ...settings }).length === 0) return undefined;
  const hasSkills = Object.keys(skills).length > 0;
  const session = {
    note: `${hasSkills ? `${skillsNote} ` : ''}No settings file is dropped.`,
    repo: location,
    model: false,
    expect: { ...skills, warnings: { excludes: ['settings-dropped'] } },
  };
  return {
    title: `The skills, hooks and deny rules of ${path.basename(folder)}`,
    rows: { [hasSkills ? 'skills' : 'settings']: session, ...settings },
    cautions: [programsCaution],
  };
}
