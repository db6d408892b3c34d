import { parseDocument } from 'yaml';
import type { Edit } from '../../../core/edit.js';
import type { Finding } from '../../../core/inspection.js';
import { slipOf } from '../../../support/text.js';
import { quoteBrokenValues, quoteValue, readFrontMatter, renameKey } from '../../shared/prose/front-matter.js';
import { frontMatterMend } from '../../shared/prose/skill-faults.js';
import type { Definition } from '../config/definitions.js';

// A session shows that a file was dropped. These causes only say why, and how it is mended.

interface Cause extends Partial<Pick<Finding, 'line' | 'edits' | 'cause'>> {
  why: string;
  fix: string;
}

export const isTemplate = ({ name, text }: Definition): boolean =>
  /^[<[{$].*[>\]}]$/.test(name) || /^name: *\{\{/m.test(text);

/** `isUnexplained` is set where no other skill has taken its name, so that there is a fault even if no cause is known. */
export function skillFault(definition: Definition, isUnexplained: boolean): Finding | undefined {
  const { kind, file } = definition;
  const cause = syntaxCause(definition) ?? valueCause(definition);
  if (!cause && (!isUnexplained || kind === 'command' || !/(^|\/)\.\w+\/skills$/.test(definition.folder)))
    return undefined;
  const { why, ...mend } = cause ?? { why: '', fix: 'Run `copilot skill list`, which names the cause.' };
  return {
    ...{ code: kind === 'skill' ? 'skill-unlisted' : 'not-loaded', file, line: 1, subject: '' },
    message: `The model is not offered this ${kind}${why && `: ${why}`}.`,
    evidence: "The session's skills lack it.",
    ...(kind === 'command' && { severity: 'warning' }),
    ...mend,
  };
}

export function agentFault(definition: Definition, said: string): Finding {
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
    ...{ code: 'not-loaded', file, line: 1, subject: '' },
    message: `Copilot doesn't load this agent${why && `: ${why}`}.`,
    evidence: `It said: ${said}.`,
    ...mend,
  };
}

function syntaxCause({ kind, file, text }: Definition): Cause | undefined {
  if (text.includes('\0')) return { why: 'it is not UTF-8', ...frontMatterMend(file, text) };
  const lines = text.replace(/\r\n?/g, '\n');
  const blank = /^\s+(?=---\n)/.exec(lines)?.[0];
  if (blank) {
    const edits: Edit[] = [{ file, kind: 'replace', line: 1, from: `${blank}---`, to: '---' }];
    return { why: "its front matter doesn't open the file", fix: 'Make --- the first line.', edits };
  }
  if (/^`{3,}\w*\n---\n/.test(lines))
    return {
      why: 'the whole file stands in a code fence',
      fix: 'Delete the fence, so that --- is the first line.',
      cause: 'fence',
    };
  if (!lines.startsWith('---'))
    return kind === 'command'
      ? undefined
      : { why: 'it has no front matter', ...frontMatterMend(file, text), cause: 'no front matter' };
  const source = /^---[ \t]*\n(.*?\n)??---/s.exec(lines);
  if (!source) return { why: 'its front matter never ends', fix: 'End the front matter with a line of ---.' };
  const [error] = parseDocument(source[1] ?? '', { logLevel: 'silent' }).errors;
  const edits = quoteBrokenValues(file, text);
  if (!error && !edits) return undefined;
  // A hint in brackets that parses is a list, which Copilot refuses next.
  const hint =
    edits && !edits.some((edit) => 'from' in edit && edit.from.startsWith('argument-hint:'))
      ? hintEdits(file, text)
      : undefined;
  return {
    why: 'its front matter is no valid YAML',
    line: (error?.linePos?.[0].line ?? 0) + 1,
    ...frontMatterMend(file, text),
    ...(edits
      ? { edits: [...edits, ...(hint ?? [])], cause: 'quotes' }
      : { fix: 'Correct the YAML. A value that holds ": " needs quotes.' }),
  };
}

const hintEdits = (file: string, text: string): Edit[] | undefined =>
  /^argument-hint: *[[{]/m.test(text) ? quoteValue(file, text, 'argument-hint') : undefined;

const longestDescription = 1024;

function valueCause({ file, text, name }: Definition): Cause | undefined {
  const { values, lineOf } = readFrontMatter(text);
  const isSet = (key: string) => values[key] !== undefined && values[key] !== null;
  const notText = ['argument-hint', 'description', 'name'].find((key) => isSet(key) && typeof values[key] !== 'string');
  if (notText)
    return {
      why: `${notText} is ${Array.isArray(values[notText]) ? 'a list' : 'no text'} to YAML, and Copilot takes only text`,
      ...{
        line: lineOf(notText),
        fix: 'Put the whole value in quotes.',
        edits: quoteValue(file, text, notText),
        cause: notText,
      },
    };
  const notFlag = ['disable-model-invocation', 'user-invocable'].find(
    (key) => isSet(key) && typeof values[key] !== 'boolean',
  );
  if (notFlag) {
    const [line, value] = [lineOf(notFlag), String(values[notFlag])];
    const from = text.split(/\r\n?|\n/)[line - 1] ?? '';
    const edits: Edit[] = [{ file, kind: 'replace', line, from, to: `${notFlag}: ${value}` }];
    const fix = 'Write true or false, without quotes.';
    return {
      why: `${notFlag} is neither true nor false`,
      line,
      fix,
      cause: notFlag,
      ...(/^(true|false)$/.test(value) && { edits }),
    };
  }
  const { length } = String(values.description ?? '').trim();
  if (length > longestDescription)
    return {
      why: `its description has ${length} characters`,
      ...{
        line: lineOf('description'),
        fix: `Shorten it to ${longestDescription} characters.`,
        cause: 'long description',
      },
    };
  if (/^[a-z\d][\w.: -]{0,63}$/i.test(name)) return undefined;
  const fix = 'Give it a name of at most 64 ASCII letters, digits and hyphens.';
  return { why: `Copilot refuses the name ${name}`, line: lineOf('name'), fix };
}

function missingDescription({ file, text }: Definition): Cause | undefined {
  const { values, lineOf } = readFrontMatter(text);
  if (values.description) return undefined;
  const slip = Object.keys(values).find((key) => key !== 'description' && slipOf(key, ['description']));
  if (!slip) return { why: 'it has no description', fix: 'Give it a description.', cause: 'no description' };
  return {
    why: 'it has no description',
    line: lineOf(slip),
    fix: 'Write description.',
    edits: renameKey(file, lineOf(slip), slip, 'description'),
  };
}
