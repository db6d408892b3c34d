import type { Finding } from '../../../../core/inspection.js';
import { groupBy, isMap, type JsonObject } from '../../../../support/json.js';
import { valueAt } from '../../../shared/config/saved-json.js';
import type { HookCode } from '../../../shared/hooks/code.js';
import { findFieldReads } from '../../../shared/hooks/fields.js';
import type { CopilotHook } from '../../config/hooks.js';
import { codeTextOf } from './commands.js';
import { type HookTrial, toolOf } from './hook-trial.js';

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

/** The path at which the event's JSON has the field that a hook looks for, under any of its names. */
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

/** Finds the fields that a hook reads and the event has only under another name. */
export function judgeFields(hook: CopilotHook, hookTrial: HookTrial): Finding[] {
  const { event, code, source } = hook;
  if (!code || code.some(({ isOpaque }) => isOpaque)) return [];
  const inputs = hookTrial.inputs(event).filter((input) => hookTrial.firings(hook)?.includes(toolOf(input)));
  const text = codeTextOf(hook).replace(/\b(os|sys)\.path\b|(require\(|from )["'](node:)?path["']/g, '');
  const names = (key: string) => new RegExp(`[.'"]${key}\\b(?![(/])|[{,]\\s*${key}\\s*[,}:]`).test(text);
  const misses = findFieldReads(code).flatMap((read) => {
    const keys = read.path.split('.');
    if (inputs.some((input) => valueAt(input, keys) !== undefined)) return [];
    const real = inputs.map((input) => realPath(keys, input)).find(Boolean);
    const first = real?.findIndex((key, index) => key !== keys[index]) ?? -1;
    return real && !names(real[first] ?? '') ? { ...read, real: real.join('.') } : [];
  });
  // A script that reads several wrong fields gets one finding.
  return [...groupBy(misses, (miss) => miss.code.file ?? '').values()].map((all) => {
    const [{ path, real, code: piece, line }] = all;
    const pairs = [...new Map(all.map((one) => [one.path, one.real]))];
    const advice = pairs.map(([written, right]) => (source.isShared ? `.${written} // .${right}` : `.${right}`));
    return {
      ...aboutField(hook, path, piece, line),
      message: `The ${event} hook reads ${pairs.map(([written]) => written).join(' and ')}, which Copilot doesn't send.`,
      evidence: `A stand-in under ${event} got ${real}, and no ${path}.`,
      fix: `Read ${advice.join(' and ')}${source.isShared ? ', which works on Claude Code too' : ''}.`,
    };
  });
}

const secondParse =
  /\.toolArgs *\| *fromjson(?!\?)|\b(json\.loads|JSON\.parse)\(\s*\w+(\.toolArgs\b|(\[|\.get\()["']toolArgs["'])/;

/** Some releases send toolArgs as a text that holds JSON, and others as an object, which can't be parsed again. */
export function judgeSecondParse(hook: CopilotHook, hookTrial: HookTrial): Finding | [] {
  const { event, code = [] } = hook;
  const text = codeTextOf(hook);
  const lines = text.split('\n');
  const takesObject = /fromjson\?|\b(isinstance|typeof)\b|\btype\)? *==/.test(text);
  const hasOtherRead = lines.some((line) => /\.toolArgs\b|["']toolArgs["']/.test(line) && !secondParse.test(line));
  const piece = code.findLast((one) => secondParse.test(one.text));
  const isObject = hookTrial.inputs(event).some(({ toolArgs }) => isMap(toolArgs));
  if (!piece || !isObject || takesObject || hasOtherRead || !lines.some((line) => secondParse.test(line))) return [];
  if (/\.toolArgs[.?]/.test(text)) return [];
  const line =
    piece.offset + piece.text.split('\n').findIndex((one) => secondParse.test(one) && !/^\s*(#|\/\/)/.test(one)) + 1;
  return {
    ...aboutField(hook, 'toolArgs', piece, line),
    message: `The ${event} hook parses toolArgs as a text, which fails, so it never sees the call's arguments.`,
    evidence: `A stand-in under ${event} got toolArgs as an object.`,
    fix: "Parse it only if it is a string, as in jq '.toolArgs | fromjson? // .'.",
  };
}

/** A finding on a field stands in the script that reads it, or else at the hook's own command. */
const aboutField = ({ at, command }: CopilotHook, field: string, { file }: HookCode, line: number) => ({
  code: 'hook-variable' as const,
  ...(file === undefined ? { ...at, subject: `${field} in ${command}` } : { file, line, subject: field }),
  cause: field,
});
