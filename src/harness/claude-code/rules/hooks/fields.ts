import type { Finding } from '../../../../core/inspection.js';
import { isMap, type JsonObject } from '../../../../support/json.js';
import type { HookCode } from '../../../shared/hooks/code.js';
import { type FieldRead, fieldReads, namesKey } from '../../../shared/hooks/fields.js';
import { type Hook, isOnTools, toolsInMatcher } from '../../config/declared.js';
import { placeInCode } from './edits.js';
import { standInRule } from './stand-in-rule.js';

/** What people write -> the field that they mean. Whether an event has either is for a stand-in to show. */
const meanings: [RegExp, string][] = [
  [/^(command|cmd)$/, 'tool_input.command'],
  [/^(file_?path|filePath|path|file)$/, 'tool_input.file_path'],
  [/^(input|params|parameters|args|arguments|toolInput|tool_(args|params|parameters|arguments))(\.|$)/, 'tool_input'],
  [/^(tool|toolName|tool\.name)$/, 'tool_name'],
  [/^tool\.\w+/, 'tool_input'],
  [/^(tool_(output|result)|toolResponse)(\.|$)/, 'tool_response'],
  [/^(user_(prompt|message|input)|userPrompt|message)$/, 'prompt'],
  [/^tool_input\.cmd$/, 'tool_input.command'],
  [/^tool_input\.(path|file|filePath|file_?name|target_file)$/, 'tool_input.file_path'],
  [/^tool_input\.(content|new_(content|str|text)|newString)$/, 'tool_input.new_string'],
  [/^tool_input\.(new_(content|string)|contents|file_text|text)$/, 'tool_input.content'],
];

/** Each read that may mean another field, of which the hook makes no mention. */
function suspectsIn(hook: Hook, code: HookCode[]): (FieldRead & { meant: string })[] {
  if (!(isOnTools(hook) || hook.event === 'UserPromptSubmit') || code.some(({ isOpaque }) => isOpaque)) return [];
  return fieldReads(code).flatMap((read) =>
    meanings.flatMap(([written, meant]) => {
      const [outer = '', inner = ''] = meant.split('.');
      const isInner = read.path.startsWith('tool_input.');
      // After a call the text is in the file, and a hook that tells the tools apart has chosen what to read of each.
      const mayBeChosen =
        /^(content|new_string)$/.test(inner) &&
        (hook.event !== 'PreToolUse' || hook.entry.if !== undefined || namesKey(code, 'tool_name'));
      return written.test(read.path) && !mayBeChosen && !namesKey(code, isInner ? inner : outer)
        ? { ...read, meant }
        : [];
    }),
  );
}

const has = (input: JsonObject, path: string): boolean =>
  path.split('.').reduce<unknown>((value, key) => (isMap(value) ? value[key] : undefined), input) !== undefined;

/** A hook that reads a field which the event's JSON has under another name. */
export const hookFields = standInRule({
  code: 'hook-variable',
  question: "Which fields an event's JSON has",
  isSuspect: (hook, code) => suspectsIn(hook, code).length > 0,
  check(hook, code, { inputs }): Finding[] {
    const named = toolsInMatcher(hook.matcher);
    const ofEvent = inputs.filter((input) => input.hook_event_name === hook.event);
    const [found] = suspectsIn(hook, code).flatMap((read) => {
      // What is in a call's input depends on its tool, so only the tools that the matcher names count.
      const isInner = read.path.startsWith('tool_input.');
      const shown = (isInner || (hook.event === 'PostToolUse' && read.meant.includes('.')) ? inputs : ofEvent).find(
        (input) =>
          has(input, read.meant) && !has(input, read.path) && (!isInner || named.includes(String(input.tool_name))),
      );
      return shown ? { read, shown, tool: isInner ? ` for ${shown.tool_name}` : '' } : [];
    });
    if (!found) return [];
    const { read, shown, tool } = found;
    const { path, meant } = read;
    const keys = Object.keys(tool && isMap(shown.tool_input) ? shown.tool_input : shown);
    const isRightElsewhere = inputs.some((input) => has(input, path));
    return [
      {
        code: 'hook-variable',
        ...placeInCode(hook, read.code, read.line),
        subject: read.code.file ? `.${path}` : `.${path} in ${hook.action}`,
        cause: `.${path}`,
        message: `The ${hook.event} hook reads .${path}, which the event's JSON doesn't have${tool}.`,
        evidence: `A stand-in's ${tool ? 'tool_input' : 'input'}${tool} had only ${keys.join(', ')}.`,
        fix: `Read .${meant}${isRightElsewhere || tool ? ' too' : ' in its place'}.`,
      },
    ];
  },
});
