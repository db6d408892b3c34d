import path from 'node:path';
import { parseDocument } from 'yaml';
import { type Warning, warning } from '../../../core/codes.js';
import type { Evidence, ListedSkill } from '../../../facts/session.js';
import { allStringsIn } from '../../../protocol/request.js';
import { unique } from '../../../support/json.js';
import { listSome, plural } from '../../../support/text.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { dataOf, type SessionEvent, skillsLoadedIn } from '../read/events.js';
import { recordedIn, repositoryFolders } from '../read/recorded-config.js';
import { skillFolders } from '../read/recorded-files.js';

/** The skill files that Copilot didn't load. A skill that is turned off, or is only for the user, counts as loaded. */
export function findUnlistedSkills(evidence: Evidence, events: SessionEvent[]): Warning[] {
  const { row, root, files } = evidence;
  if (dataOf(events, 'session.skills_loaded').length === 0) return [];
  const loaded = skillsLoadedIn(events);
  const found = skillFolders(row, root, repositoryFolders(evidence)).flatMap((folder) => recordedIn(evidence, folder));
  return unique(found).flatMap((file): Warning | [] => {
    const text = files[file];
    if (!text || !/\/skill\.md$/i.test(file) || loaded.some((skill) => skill.path === file)) return [];
    if (wasWrittenMeanwhile(evidence, file)) return [];
    const { values } = readFrontMatter(text.replace(/^\uFEFF/, ''));
    const subject = String(values.name ?? path.basename(path.dirname(file)));
    const winner = loaded.find(({ name }) => name === subject)?.path;
    // A skill behind a link may be loaded under a path that was not recorded.
    if (typeof winner === 'string' && (files[winner] ?? text) === text) return [];
    const fault = findCause(file, text.replace(/^\uFEFF/, ''));
    const { cause, line } = fault ?? { cause: winner ? `${winner} has the same name, and wins` : unknownCause };
    const message = `The skill file ${file} is not listed: ${cause}.`;
    return { ...warning('skill-unlisted', message), file, ...(line && { line }), subject };
  });
}

const unknownCause = "its front matter is valid YAML, and Copilot CLI doesn't say what it refuses";

function wasWrittenMeanwhile({ root, workspace: { before, after } }: Evidence, file: string): boolean {
  const relative = path.relative(path.join(root, 'workspace'), file);
  return before.files[relative] !== after.files[relative];
}

function findCause(file: string, text: string): { cause: string; line?: number } | undefined {
  if (!file.endsWith('/SKILL.md')) return { cause: 'its name must be SKILL.md, in capitals' };
  if (text.includes('\0')) return { cause: 'it is saved as UTF-16' };
  const source = /^---[ \t]*\r?\n(.*?)\r?\n---/s.exec(text)?.[1];
  if (source === undefined) return { cause: "it doesn't open with front matter", line: 1 };
  const [error] = parseDocument(source, { logLevel: 'silent' }).errors;
  if (error) return { cause: 'its front matter is not valid YAML', line: (error.linePos?.[0].line ?? 0) + 1 };
  const { values, lineOf } = readFrontMatter(text);
  if (String(values.description).length > 1024)
    return { cause: 'its description has over 1,024 characters', line: lineOf('description') };
  return undefined;
}

export function findBareSkills(skills: ListedSkill[]): Warning[] {
  const bare = skills.filter(({ description }) => description === undefined).map(({ name }) => name);
  if (bare.length === 0) return [];
  const message = `The listing is over its budget, and only names ${plural(bare.length, 'skill')}: ${listSome(bare)}.`;
  return [warning('listing-over-budget', message)];
}

/** The files in .github/instructions that lack the right ending. One that a request holds or names is left out. */
export function findMisnamedInstructions(evidence: Evidence): Warning[] {
  const misnamed = repositoryFolders(evidence)
    .flatMap((folder) => recordedIn(evidence, path.join(folder, '.github/instructions')))
    .filter((file) => !/(\.instructions|\/(readme|index))\.md$/i.test(file) && evidence.files[file]?.trim());
  const sent = misnamed.length > 0 ? evidence.main.flatMap(({ exchange }) => allStringsIn(exchange.body)) : [];
  return misnamed.flatMap((file): Warning | [] => {
    const name = path.basename(file);
    const body = (evidence.files[file] ?? '').replace(/^\uFEFF?(---.*?\n---)?/s, '').trim();
    if (sent.some((text) => text.includes(`/${name}`) || text.includes(body))) return [];
    const suggestion = name.replace(/([._-]instructions?)?\.md$/i, '.instructions.md');
    const message = `Copilot CLI ignores ${file}: in that folder it reads only names such as ${suggestion}.`;
    return { ...warning('settings-dropped', message), file, suggestion };
  });
}
