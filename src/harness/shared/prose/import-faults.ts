import path from 'node:path';
import type { Finding } from '../../../core/inspection.js';
import type { Survey } from '../../inspector.js';
import { fromTop, isInHome, resolveFrom, spell } from '../../subject.js';
import { readFrontMatter } from './front-matter.js';
import type { Import } from './imports.js';

// For the harnesses that expand `@file` in an instruction file.

/** Whether an import reached the model. A loaded file with the same text counts, since a link gives a file two names. */
export function hasArrived({ arriving }: Import, loaded: string[], { texts }: Survey): boolean {
  const text = texts.get(arriving ?? '')?.trim();
  return loaded.some((other) => other === arriving || (text && texts.get(other)?.trim() === text));
}

export const brokenImportFinding = ({ file, line, written, bare }: Import, why: string, fix: string): Finding => ({
  code: 'import-broken',
  file,
  line,
  subject: written,
  message: `The import of ${written} never arrives: ${why}.`,
  evidence: `${file} is in the first request, and ${bare} is not.`,
  fix,
});

/** Explains an import that never arrived, if it was meant as one. `main` is the file that the fix advises importing from. */
export function checkImport(item: Import, loaded: string[], survey: Survey, main: string): Finding | [] {
  const { file, line, standsAlone, rest: restOfLine, exists } = item;
  const { files, texts } = survey;
  const folder = path.posix.dirname(file);
  const afterKeyword = /^(?:import|include) +["']?([^\s"']+\.md)["']?;?$/.exec(restOfLine)?.[1];
  const named = afterKeyword && resolveFrom(survey, folder, afterKeyword);
  const [written, bare] = named ? [afterKeyword, named] : [item.written, item.bare];
  const say = (why: string, fix: string, mend?: { from: string; to: string }): Finding => ({
    ...brokenImportFinding({ ...item, written, bare }, why, fix),
    ...(mend && { edits: [{ file, kind: 'replace', line, from: `@${mend.from}`, to: `@${mend.to}` }] }),
  });
  const fromImporter = (other: string) =>
    path.posix.relative(`/${fromTop(survey, folder)}`, `/${fromTop(survey, other)}`).replaceAll(' ', '\\ ');
  const from = written.replace(/[.,;:!?)\]*"']+$/, '').replaceAll(' ', '\\ ');
  if (named) {
    if (!files.includes(named) || loaded.includes(named)) return [];
    const to = fromImporter(named);
    return say('the path must follow the @ directly', `Write @${to}.`, { from: restOfLine, to });
  }
  const unloaded = documentsUnderGlob(restOfLine, folder, loaded, survey);
  if (unloaded[0])
    return say(
      'an import takes no wildcard',
      `Import each file by its own path, such as @${fromImporter(unloaded[0])}.`,
    );
  const spelledOut = resolveFrom(survey, folder, restOfLine.replaceAll('\\', '/'));
  const isLost = (other: string) => other !== bare && files.includes(other) && !loaded.includes(other);
  if (/[ \\]/.test(restOfLine) && isLost(spelledOut))
    return say('a path ends at a space or a backslash', 'Write / between folders, and a backslash before each space.', {
      from: restOfLine,
      to: fromImporter(spelledOut),
    });
  if (standsAlone && !exists && isLost(`${bare}.md`))
    return say('there is no such file', `Did you mean @${from}.md?`, { from, to: `${from}.md` });
  if (exists) {
    const text = texts.get(bare)?.trim() ?? '';
    if (text === '' || !/\.(md|txt)$/.test(bare) || readFrontMatter(text).values.paths) return [];
    return say(
      'the file is there, and the path is followed by other text or lies too many imports deep',
      `Import it from ${main}, on a line of its own.`,
    );
  }

  // "@scope/package" and "@someone" are no imports. A path has a file's ending, and starts where the subject has something.
  const [head = '', ...rest] = written.split('/');
  const isText = /\.(md|mdx|txt)$/i.test(bare);
  const startsHere = rest.length > 0 && (head === '.' || item.startsInFolder);
  const fromRoot = spell(survey, path.posix.normalize(written));
  const atRoot = !isInHome(file) && files.includes(fromRoot) ? fromRoot : undefined;
  const isPath = isText
    ? startsHere || standsAlone || rest.length === 0 || atRoot
    : /\.\w{1,5}$/.test(bare) && startsHere && (standsAlone || head === '.');
  if (!isPath || /[<>{}*$[]/.test(bare) || /\.local\./.test(bare)) return [];
  const proper = atRoot ?? item.nearMiss;
  if (!proper) return say('there is no such file', `Correct the path, which is relative to ${file}.`);
  return say('there is no such file', `Did you mean @${fromImporter(proper)}?`, { from, to: fromImporter(proper) });
}

/** The documents that a path such as `docs/*` names, if none of them arrived. A folder of code is an alias or a package. */
function documentsUnderGlob(text: string, folder: string, loaded: string[], survey: Survey): string[] {
  const start = /^([\w.][\w./-]*)\/(?:\\?\*\\?\*\/)?(?:\\?\*){1,2}(?:\.md)?(?![\w/*\\]|\.\w)/.exec(text)?.[1];
  // A harness loads the skills, agents, commands and rules in its own folder without an import.
  if (start === undefined || /(^|\/)\.\w+\/(skills|agents|commands|rules)(\/|$)/.test(start)) return [];
  const prefix = `${resolveFrom(survey, folder, start)}/`;
  const below = survey.files.filter((file) => file.startsWith(prefix));
  const documents = below.filter((file) => file.endsWith('.md'));
  // Any folder may have a README, also the one that a scope such as `@types/*` happens to name.
  if (documents.every((file) => /\/readme\.md$/i.test(file))) return [];
  return documents.length * 2 > below.length && !documents.some((file) => loaded.includes(file)) ? documents : [];
}
