import type { Finding } from '../../../../core/inspection.js';
import { groupBy, isMap, type JsonObject } from '../../../../support/json.js';
import { valueAt } from '../../../shared/config/saved-json.js';
import { fieldReads } from '../../../shared/hooks/fields.js';
import type { Hook } from '../../config/hooks.js';
import { wholeCode } from './commands.js';
import { type Shown, toolOf } from './stand-ins.js';

/** The names that one field has in the two styles of event, in Claude Code, and in VS Code. */
const synonyms = [
  ['tool_name', 'toolName'],
  ['tool_input', 'toolArgs', 'toolInput', 'tool_args'],
  ['tool_result', 'toolResult', 'tool_response', 'toolResponse'],
  ['session_id', 'sessionId'],
  ['path', 'file_path', 'filePath'],
  ['file_text', 'content'],
  ['new_str', 'new_string', 'newString'],
  ['old_str', 'old_string', 'oldString'],
];

/** The path under which the input has what a hook looks for. */
function realPath(keys: string[], input: JsonObject): string[] | undefined {
  const found: string[] = [];
  for (const key of keys) {
    const names = [key, ...(synonyms.find((group) => group.includes(key)) ?? [])];
    const name = names.find((one) => valueAt(input, [...found, one]) !== undefined);
    if (name === undefined) return undefined;
    found.push(name);
  }
  return found;
}

/** A field that the event has under another name, which the hook never asks for. */
export function judgeFields(hook: Hook, shown: Shown): Finding[] {
  const { event, code, at, command, source } = hook;
  if (!code || code.some(({ isOpaque }) => isOpaque)) return [];
  const inputs = shown.inputs(event).filter((input) => shown.firings(hook)?.includes(toolOf(input)));
  const text = wholeCode(hook).replace(/\b(os|sys)\.path\b|(require\(|from )["'](node:)?path["']/g, '');
  const names = (key: string) => new RegExp(`[.'"]${key}\\b(?![(/])|[{,]\\s*${key}\\s*[,}:]`).test(text);
  const misses = fieldReads(code).flatMap((read) => {
    const keys = read.path.split('.');
    if (inputs.some((input) => valueAt(input, keys) !== undefined)) return [];
    const real = inputs.map((input) => realPath(keys, input)).find(Boolean);
    const first = real?.findIndex((key, index) => key !== keys[index]) ?? -1;
    return real && !names(real[first] ?? '') ? { ...read, real: real.join('.') } : [];
  });
  // One script that was written for another event's fields is one fault.
  return [...groupBy(misses, (miss) => miss.code.file ?? '').values()].map((all) => {
    const [{ path, real, code: piece, line }] = all;
    const pairs = [...new Map(all.map((one) => [one.path, one.real]))];
    const advice = pairs.map(([written, right]) => (source.isShared ? `.${written} // .${right}` : `.${right}`));
    return {
      code: 'hook-variable',
      ...(piece.file === undefined ? at : { file: piece.file, line }),
      subject: piece.file === undefined ? `${path} in ${command}` : path,
      message: `The ${event} hook reads ${pairs.map(([written]) => written).join(' and ')}, which Copilot doesn't send.`,
      evidence: `A stand-in under ${event} got ${real}, and no ${path}.`,
      fix: `Read ${advice.join(' and ')}${source.isShared ? ', which works on Claude Code too' : ''}.`,
      cause: path,
    };
  });
}

const secondParse =
  /\.toolArgs *\| *fromjson(?!\?)|\b(json\.loads|JSON\.parse)\(\s*\w+(\.toolArgs\b|(\[|\.get\()["']toolArgs["'])/;

/** Some releases send toolArgs as a text that holds JSON, and others as an object, which can't be parsed again. */
export function judgeSecondParse(hook: Hook, shown: Shown): Finding[] {
  const { event, code = [], at, command } = hook;
  const lines = wholeCode(hook).split('\n');
  const takesObject = /fromjson\?|\b(isinstance|typeof)\b|\btype\)? *==/.test(lines.join('\n'));
  const hasOtherRead = lines.some((line) => /\.toolArgs\b|["']toolArgs["']/.test(line) && !secondParse.test(line));
  const piece = code.findLast(({ text }) => secondParse.test(text));
  const isObject = shown.inputs(event).some(({ toolArgs }) => isMap(toolArgs));
  if (!piece || !isObject || takesObject || hasOtherRead || !lines.some((line) => secondParse.test(line))) return [];
  if (/\.toolArgs[.?]/.test(lines.join('\n'))) return [];
  const line =
    piece.offset + piece.text.split('\n').findIndex((one) => secondParse.test(one) && !/^\s*(#|\/\/)/.test(one)) + 1;
  return [
    {
      code: 'hook-variable',
      ...(piece.file === undefined ? at : { file: piece.file, line }),
      subject: piece.file === undefined ? `toolArgs in ${command}` : 'toolArgs',
      message: `The ${event} hook parses toolArgs as a text, which fails, so it never sees the call's arguments.`,
      evidence: `A stand-in under ${event} got toolArgs as an object.`,
      fix: "Parse it only if it is a string, as in jq '.toolArgs | fromjson? // .'.",
      cause: 'toolArgs',
    },
  ];
}
