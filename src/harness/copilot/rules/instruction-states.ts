import type { SessionItem } from '../../../core/inspection.js';
import { unique } from '../../../support/json.js';
import type { Trial } from '../../inspector.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { notOffered, type StateAndReason } from '../../shared/prose/items.js';
import { fromTop } from '../../subject.js';
import { folderServedBy, isReadAtStart, isScoped } from '../config/instructions.js';
import type { CopilotSurvey } from '../config/survey.js';
import { importedFiles, systemPrompt } from './loaded.js';

const innermostImport =
  /\n\n<imported_custom_instruction source="[^"]*">\n(?:(?!<imported_custom_instruction ).)*?<\/imported_custom_instruction>/gs;

/** Removes the imported files, each of which Copilot puts right after the word that names it. */
function withoutImports(text: string): string {
  const rest = text.replace(innermostImport, '');
  return rest === text ? text : withoutImports(rest);
}

/** Copilot names few of the files that it sends, so each is known by its text. */
export function instructionItems(survey: CopilotSurvey, trial: Trial): (SessionItem & { file: string })[] {
  const system = withoutImports(systemPrompt(trial));
  const imported = importedFiles(survey, trial);
  const textOf = (file: string) => survey.texts.get(file)?.trim() ?? '';
  const identityOf = (file: string) => survey.instructions.find((one) => one.file === file)?.identity ?? file;
  const files = unique([...survey.instructions.map(({ file }) => file), ...imported]);
  // The system prompt has a table of the files that hold only for some paths.
  const tableRows = system.split('\n').filter((line) => line.startsWith('| '));
  const rowOf = (file: string) => {
    const names = [file, fromTop(survey, file), file.replace(/^~/, `${trial.evidence.root}/home`)];
    return tableRows.find((row) => names.some((name) => row.includes(`| '${name}' |`)));
  };
  const sent = files.filter((file) => isReadAtStart(file) && textOf(file) !== '' && system.includes(textOf(file)));
  const arrived = new Set([...sent, ...imported].map(identityOf));
  return files.flatMap((file) => {
    const item = { kind: 'instructions', name: file, file } as const;
    // Copilot sends the same text once.
    const first = sent.find((other) => textOf(other) === textOf(file));
    const times = Number(first === file) + imported.filter((other) => other === file).length;
    if (times > 0) return { ...item, state: 'offered', bytes: times * Buffer.byteLength(textOf(file)) };
    if (sent.includes(file)) return { ...item, state: 'offered', bytes: 0 };
    if (arrived.has(identityOf(file))) return [];
    const row = rowOf(file);
    const isOfUnreadKind =
      /^(\.\.\/)*\.claude\/rules\//.test(file) &&
      !files.some((other) => other.includes('.claude/rules/') && (sent.includes(other) || rowOf(other)));
    if (isOfUnreadKind && textOf(file) !== '')
      return { ...item, bytes: 0, ...notOffered('The first request holds or names no file of .claude/rules.') };
    if (!row) return { ...item, bytes: 0, ...explainUnsent(file, textOf(file)) };
    const reason = `It arrives when a file is read that matches ${row.split(' | ')[0]?.slice(2)}.`;
    return { ...item, state: 'on demand', bytes: Buffer.byteLength(row), reason };
  });
}

/** The files other than prose that instructions import, and that the session lacks. */
export function uncopiedImports({ imports }: CopilotSurvey, items: SessionItem[]): string[] {
  const isSent = (file: string) => items.some((item) => item.file === file && item.state === 'offered');
  return unique(
    imports.flatMap(({ file, arriving }) =>
      arriving && isSent(file) && !/\.(md|txt)$/.test(arriving) && !items.some((item) => item.file === arriving)
        ? arriving
        : [],
    ),
  );
}

function explainUnsent(file: string, text: string): StateAndReason {
  const folder = folderServedBy(file);
  if (folder === undefined) return notOffered("Copilot doesn't read instructions under this name, or in this folder.");
  if (text === '') return notOffered('The file is empty.');
  if (isScoped(file) && readFrontMatter(text).values.excludeAgent) return notOffered('Its excludeAgent keeps it out.');
  if (isReadAtStart(file)) return text.includes('\0') ? notOffered() : { state: 'not checked' };
  if (folder.startsWith('../')) return notOffered(`It is for work in ${folder}, which lies outside this folder.`);
  return { state: 'on demand', reason: `It arrives when a file in ${folder} is read.` };
}
