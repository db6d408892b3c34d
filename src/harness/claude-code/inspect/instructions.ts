import path from 'node:path';
import { listOf } from '../../../core/fact.js';
import { listFolder, statOf } from '../../../support/files.js';
import { slipOf } from '../../../support/text.js';
import type { Finding, Item, Trial } from '../../inspector.js';
import { fromCell, readFrontMatter, readText } from '../../subject.js';
import { isOwn } from './declared.js';
import type { Survey } from './survey.js';

const isRule = (file: string): boolean => /^(~\/)?\.claude\/rules\/.*\.md$/.test(file);
const isInstructions = (file: string): boolean => /(^|\/)(CLAUDE(\.local)?|AGENTS)\.md$/.test(file) || isRule(file);

export const loadedFiles = ({ observation }: Trial): string[] | undefined =>
  listOf(observation.facts, 'memory.loaded')?.flatMap((file) => fromCell(file) ?? []);

export function checkInstructions(survey: Survey, trial: Trial): { findings: Finding[]; notChecked: string[] } {
  const loaded = loadedFiles(trial);
  if (!loaded)
    return { findings: [], notChecked: ["Instruction files: this release's request couldn't be read for them."] };
  const own = loaded.filter((file) => isOwn({ file }));
  const imports = own.flatMap((file) => importsIn(file, readText(survey.subject, file)));
  const outside = imports.filter(({ target }) => /^(~|\/|\.\.\/)/.test(target) && /\.\w+$/.test(target));
  const hasExclusions = survey.settings.some(({ value }) => value?.claudeMdExcludes);
  return {
    findings: [
      ...imports
        .filter((item) => !outside.includes(item) && !hasExclusions)
        .flatMap((item) => checkImport(item, loaded, survey)),
      ...own.filter(isRule).flatMap((file) => checkScope(file, survey)),
    ],
    notChecked: outside.map(
      ({ file, line, written }) => `The import of ${written} at ${file}:${line}: it leads out of the folder.`,
    ),
  };
}

interface Import {
  file: string;
  line: number;
  written: string;
  /** Relative to the subject. */
  target: string;
  standsAlone: boolean;
  /** All that follows the @ on its line. */
  rest: string;
}

/** Each `@word` outside code and comments. Most are no imports. */
function importsIn(file: string, text: string): Import[] {
  const blank = (part: string) => part.replace(/[^\n]/g, ' ');
  const prose = text
    .replace(/^[ \t]*(```|~~~).*?(^[ \t]*\1|$(?![\s\S]))/gms, blank)
    .replace(/<!--.*?-->/gs, blank)
    .replace(/`[^`\n]*`/g, blank);
  return prose.split('\n').flatMap((line, index) =>
    [...(/^( {4}|\t)(?!\s*[-*\d])/.test(line) ? [] : line.matchAll(/(?:^|\s)@((?:\\ |[^\s\\])+)/g))].map(
      ({ 0: whole, 1: word = '', index: at }) => {
        const written = word.replaceAll('\\ ', ' ').replace(/#.*/, '');
        const target = /^[~/]/.test(written) ? written : path.posix.join(path.posix.dirname(file), written);
        const rest = line.slice(at + whole.indexOf('@') + 1).trim();
        return { file, line: index + 1, written, target, rest, standsAlone: /^\W*@\S+\s*$/.test(line) };
      },
    ),
  );
}

function checkImport(
  { file, line, written, target, standsAlone, rest: restOfLine }: Import,
  loaded: string[],
  { subject, files }: Survey,
): Finding[] {
  const stats = (relative: string) => statOf(path.join(subject.folder, relative.slice(0, 255)));
  const bare = target.replace(/[.,;:!?)\]*"']+$/, '');
  const text = readText(subject, bare.slice(0, 255)).trim();
  if (
    loaded.some(
      (other) => other === target || other === bare || (text !== '' && readText(subject, other).trim() === text),
    )
  )
    return [];
  const say = (why: string, fix: string): Finding[] => [
    {
      code: 'import-broken',
      file,
      line,
      subject: written,
      message: `The import of ${written} never arrives: ${why}.`,
      evidence: `${file} is in the first request, and ${bare} is not.`,
      fix,
    },
  ];
  const spelledOut = path.posix.join(path.posix.dirname(file), restOfLine.replaceAll('\\', '/'));
  const isLost = (other: string) => other !== bare && files.includes(other) && !loaded.includes(other);
  if (/[ \\]/.test(restOfLine) && isLost(spelledOut))
    return say('a path ends at a space or a backslash', 'Write / between folders, and a backslash before each space.');
  if (standsAlone && !stats(bare) && isLost(`${bare}.md`))
    return say('there is no such file', `Did you mean @${written}.md?`);
  if (stats(bare)) {
    if (!files.includes(bare) || text === '' || !/\.(md|txt)$/.test(bare) || readFrontMatter(text).values.paths)
      return [];
    return say(
      'the file is there, and the path is followed by other text or lies too many imports deep',
      'Import it from CLAUDE.md, on a line of its own.',
    );
  }

  // "@scope/package" and "@someone" are no imports. A path has a file's ending, and starts where the subject has something.
  const [head = '', ...rest] = written.split('/');
  const isText = /\.(md|mdx|txt)$/i.test(bare);
  const startsHere =
    rest.length > 0 && (head === '.' || stats(path.posix.join(path.posix.dirname(file), head))?.isDirectory() === true);
  const atRoot = files.includes(path.posix.normalize(written));
  const isPath = isText
    ? startsHere || standsAlone || rest.length === 0 || atRoot
    : /\.\w{1,5}$/.test(bare) && startsHere && (standsAlone || head === '.');
  if (!isPath || /[<>{}*$[]/.test(bare) || /\.local\./.test(bare)) return [];
  const folder = path.posix.dirname(bare);
  const meant = slipOf(path.posix.basename(bare), listFolder(path.join(subject.folder, folder)));
  const proper = atRoot ? path.posix.normalize(written) : meant && path.posix.join(folder, meant);
  return say(
    'there is no such file',
    proper
      ? `Did you mean @${path.posix.relative(path.posix.dirname(file), proper)}?`
      : `Correct the path, which is relative to ${file}.`,
  );
}

/** A rule that is in the first request although its front matter names files. */
function checkScope(file: string, { subject }: Survey): Finding[] {
  const { values, lineOf } = readFrontMatter(readText(subject, file));
  const key = Object.keys(values).find(
    (name) => ['globs', 'glob', 'applyTo'].includes(name) || slipOf(name, ['paths']),
  );
  const patterns = key === undefined ? '' : String(values[key] ?? '');
  if (
    key === undefined ||
    values.alwaysApply === true ||
    patterns === '' ||
    /(^|,)\s*\*\*(\/\*+)?\s*(,|$)/.test(patterns)
  )
    return [];
  const fix =
    key === 'paths'
      ? 'Put each pattern in quotes, and open the file with its front matter.'
      : `Write paths in place of ${key}.`;
  const message = `The rule is loaded in every session, and not only for ${patterns}.`;
  return [
    {
      code: 'rule-unscoped',
      file,
      line: lineOf(key),
      subject: key,
      message,
      evidence: 'It is in the first request, before any file was touched.',
      fix,
    },
  ];
}

export function instructionItems({ subject, files }: Survey, trial: Trial): Item[] {
  const loaded = loadedFiles(trial) ?? [];
  const bytesOf = (file: string) =>
    trial.parts.reduce(
      (sum, part) => sum + (part.source === 'memory' && fromCell(part.file ?? '') === file ? part.bytes : 0),
      0,
    );
  const hasOwnKind = loaded.some((file) => /^(\.claude\/)?CLAUDE\.md$/.test(file));
  return [...new Set([...loaded, ...files.filter(isInstructions)])].map((file) => {
    const isLater = isRule(file)
      ? Boolean(readFrontMatter(readText(subject, file)).values.paths)
      : /^(?!\.claude\/|~).*\//.test(file) && !(hasOwnKind && file.endsWith('AGENTS.md'));
    return {
      kind: 'instructions',
      name: file,
      file,
      state: loaded.includes(file) ? 'offered' : isLater ? 'on demand' : 'ignored',
      bytes: bytesOf(file),
    };
  });
}
