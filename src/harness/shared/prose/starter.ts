import path from 'node:path';
import { unique } from '../../../support/json.js';
import { instructionsRow, programsCaution, type Starter, type StarterJob } from '../../starter.js';
import { readText, type Subject } from '../../subject.js';
import { readFrontMatter } from './front-matter.js';

/** Where a harness looks in the folder in which it starts. */
interface ProseLayout {
  /** Matches the files that show a folder to be set up for this harness. Files that it borrows from another don't. */
  ownFiles: RegExp;
  skillFolders(subject: Subject): string[];
  /** Whether a skill is meant to stay out of the listing. Default: its front matter has `disable-model-invocation`. */
  isHidden?(file: string, subject: Subject): boolean;
  /** What the listing puts before a skill's name. */
  prefixOf?(file: string, subject: Subject): string;
  /** How the listing spells a skill's name. Default: as it is written. */
  spellName?(written: string): string;
  /** The files that every session gets. */
  instructions(subject: Subject): string[];
  moreRows?(subject: Subject, location: string): Starter['rows'];
}

/** The starter of a harness whose first request shows its skills and instruction files. */
export const proseStarter =
  (layout: ProseLayout) =>
  ({ location, checkout }: StarterJob): Starter | undefined => {
    const subject = checkout();
    if (!subject.files.some((file) => layout.ownFiles.test(file))) return undefined;
    const rows = {
      ...skillsRow(layout, subject, location),
      ...instructionsRow(subject, layout.instructions(subject), { repo: location }),
      ...layout.moreRows?.(subject, location),
    };
    if (Object.keys(rows).length === 0) return undefined;
    const cautions = Object.values(rows).some(({ repo }) => repo) ? [programsCaution] : [];
    return { title: `The configuration of ${subject.name}`, rows, cautions };
  };

/** The first of these files that the folder has, as a list of at most one. */
export const firstOf = ({ files }: Subject, names: string[]): string[] =>
  names.filter((name) => files.includes(name)).slice(0, 1);

function skillsRow(layout: ProseLayout, subject: Subject, repo: string): Starter['rows'] {
  const folders = layout.skillFolders(subject);
  const names = subject.files.flatMap((file) => {
    const [, folder = '', own = ''] = /^(.+)\/([^./][^/]*)\/SKILL\.md$/.exec(file) ?? [];
    if (!folders.includes(path.posix.normalize(folder))) return [];
    const { values } = readFrontMatter(readText(subject, file));
    const { name, description } = values;
    const isHidden = layout.isHidden?.(file, subject) ?? values['disable-model-invocation'] === true;
    if (isHidden || typeof description !== 'string' || description.trim() === '') return [];
    const written = typeof name === 'string' ? name.trim() : '';
    const listed = layout.spellName?.(written || own) ?? (written || own);
    return (layout.prefixOf?.(file, subject) ?? '') + listed;
  });
  if (names.length === 0) return {};
  const expect = { 'skills.offered': { includes: unique(names) } };
  return { skills: { note: 'The model is told of each skill that it may call.', repo, expect } };
}
