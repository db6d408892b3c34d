import { parseDocument } from 'yaml';
import type { Edit } from '../../../core/edit.js';
import type { Finding } from '../../../core/inspection.js';
import { slipOf } from '../../../support/text.js';
import { aboutFile } from '../../shared/findings.js';
import { quoteBrokenValues, quoteValue, readFrontMatter, renameKey } from '../../shared/prose/front-matter.js';
import { frontMatterMend } from '../../shared/prose/skill-faults.js';
import type { DefinitionFile } from '../config/definitions.js';

// A session shows that Copilot dropped a file. This file only works out why, and how to fix it.

interface DropCause extends Partial<Pick<Finding, 'line' | 'edits' | 'cause'>> {
  why: string;
  fix: string;
}

export const isTemplate = ({ name, text }: DefinitionFile): boolean =>
  /^[<[{$].*[>\]}]$/.test(name) || /^name: *\{\{/m.test(text);

/** Set `isUnexplained` if no other skill took the name. There is then a fault even if its cause is unknown. */
export function skillFault(definition: DefinitionFile, isUnexplained: boolean): Finding | undefined {
  const { kind, file } = definition;
  const cause = syntaxCause(definition) ?? valueCause(definition);
  const isInUsualFolder = kind === 'skill' && /(^|\/)\.\w+\/skills$/.test(definition.folder);
  if (!cause && !(isUnexplained && isInUsualFolder)) return undefined;
  const { why, ...mend } = cause ?? { why: '', fix: 'Run `copilot skill list`, which names the cause.' };
  return {
    ...aboutFile(kind === 'skill' ? 'skill-unlisted' : 'not-loaded', file),
    message: `The model is not offered this ${kind}${why && `: ${why}`}.`,
    evidence: "The session's skills lack it.",
    ...(kind === 'command' && { severity: 'warning' }),
    ...mend,
  };
}

export function agentFault(definition: DefinitionFile, said: string): Finding {
  const { file, text } = definition;
  const { values, lineOf } = readFrontMatter(text);
  const key = Object.keys(values).find((one) => said.startsWith(`${one}: `));
  const { why, ...mend } = syntaxCause(definition) ??
    missingDescription(definition) ?? {
      why: '',
      line: lineOf(key ?? ''),
      fix: key ? `Give ${key} a value of the type that Copilot expects.` : 'Correct the front matter.',
    };
  return {
    ...aboutFile('not-loaded', file),
    message: `Copilot doesn't load this agent${why && `: ${why}`}.`,
    evidence: `It said: ${said}.`,
    ...mend,
  };
}

function syntaxCause({ kind, file, text }: DefinitionFile): DropCause | undefined {
  if (text.includes('\0')) return { why: 'it is not UTF-8', ...frontMatterMend(file, text) };
  const lines = text.replace(/\r\n?/g, '\n');
  const blank = /^\s+(?=---\n)/.exec(lines)?.[0];
  if (blank) {
    const edits: Edit[] = [{ file, kind: 'replace', line: 1, from: `${blank}---`, to: '---' }];
    return { why: "its front matter doesn't open the file", fix: 'Make --- the first line.', edits };
  }
  if (/^`{3,}\w*\n---\n/.test(lines)) {
    const fix = 'Delete the fence, so that --- is the first line.';
    return { why: 'the whole file stands in a code fence', fix, cause: 'fence' };
  }
  if (!lines.startsWith('---')) {
    if (kind === 'command') return undefined;
    return { why: 'it has no front matter', ...frontMatterMend(file, text), cause: 'no front matter' };
  }
  const source = /^---[ \t]*\n(.*?\n)??---/s.exec(lines);
  if (!source) return { why: 'its front matter never ends', fix: 'End the front matter with a line of ---.' };
  const [error] = parseDocument(source[1] ?? '', { logLevel: 'silent' }).errors;
  const edits = quoteBrokenValues(file, text);
  if (!error && !edits) return undefined;
  const line = (error?.linePos?.[0].line ?? 0) + 1;
  const invalid = { why: 'its front matter is no valid YAML', line, ...frontMatterMend(file, text) };
  if (!edits) return { ...invalid, fix: 'Correct the YAML. A value that holds ": " needs quotes.' };
  return { ...invalid, edits: [...edits, ...quoteHint(file, text, edits)], cause: 'quotes' };
}

/** Once the YAML parses, an `argument-hint` in brackets is a list, which Copilot would refuse next. */
function quoteHint(file: string, text: string, edits: Edit[]): Edit[] {
  const isQuoted = edits.some((edit) => 'from' in edit && edit.from.startsWith('argument-hint:'));
  if (isQuoted || !/^argument-hint: *[[{]/m.test(text)) return [];
  return quoteValue(file, text, 'argument-hint') ?? [];
}

const longestDescription = 1024;

function valueCause({ file, text, name }: DefinitionFile): DropCause | undefined {
  const { values, lineOf } = readFrontMatter(text);
  const isSet = (key: string) => values[key] !== undefined && values[key] !== null;
  const notText = ['argument-hint', 'description', 'name'].find((key) => isSet(key) && typeof values[key] !== 'string');
  if (notText) {
    const why = `${notText} is ${Array.isArray(values[notText]) ? 'a list' : 'no text'} to YAML, and Copilot takes only text`;
    const edits = quoteValue(file, text, notText);
    return { why, line: lineOf(notText), fix: 'Put the whole value in quotes.', edits, cause: notText };
  }
  const notFlag = ['disable-model-invocation', 'user-invocable'].find(
    (key) => isSet(key) && typeof values[key] !== 'boolean',
  );
  if (notFlag) {
    const [line, value] = [lineOf(notFlag), String(values[notFlag])];
    const from = text.split(/\r\n?|\n/)[line - 1] ?? '';
    const edits: Edit[] = [{ file, kind: 'replace', line, from, to: `${notFlag}: ${value}` }];
    const why = `${notFlag} is neither true nor false`;
    const fix = 'Write true or false, without quotes.';
    return { why, line, fix, cause: notFlag, ...(/^(true|false)$/.test(value) && { edits }) };
  }
  const { length } = String(values.description ?? '').trim();
  if (length > longestDescription) {
    const fix = `Shorten it to ${longestDescription} characters.`;
    return {
      why: `its description has ${length} characters`,
      line: lineOf('description'),
      fix,
      cause: 'long description',
    };
  }
  if (/^[a-z\d][\w.: -]{0,63}$/i.test(name)) return undefined;
  const fix = 'Give it a name of at most 64 ASCII letters, digits and hyphens.';
  return { why: `Copilot refuses the name ${name}`, line: lineOf('name'), fix };
}

function missingDescription({ file, text }: DefinitionFile): DropCause | undefined {
  const { values, lineOf } = readFrontMatter(text);
  if (values.description) return undefined;
  const slip = Object.keys(values).find((key) => key !== 'description' && slipOf(key, ['description']));
  const why = 'it has no description';
  if (!slip) return { why, fix: 'Give it a description.', cause: 'no description' };
  const line = lineOf(slip);
  return { why, line, fix: 'Write description.', edits: renameKey(file, line, slip, 'description') };
}
