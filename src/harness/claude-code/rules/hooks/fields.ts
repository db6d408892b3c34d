import { isMap, type JsonObject } from '../../../../support/json.js';
import { valueAt } from '../../../shared/config/saved-json.js';
import type { HookCode } from '../../../shared/hooks/code.js';
import { type FieldRead, findFieldReads, namesKey } from '../../../shared/hooks/fields.js';
import { type Hook, isOnTools, toolsInMatcher } from '../../config/declared.js';
import { placeInCode } from './edits.js';
import { type HookFinding, ifAny, standInRule } from './stand-in-rule.js';

/** What people write -> the field that they mean. A stand-in shows which of the two an event has. */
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

/** Finds each read of a field that may mean another field, which the hook never mentions. */
function suspectsIn(hook: Hook, code: HookCode[]): (FieldRead & { meant: string })[] {
  if (!(isOnTools(hook) || hook.event === 'UserPromptSubmit') || code.some(({ isOpaque }) => isOpaque)) return [];
  return findFieldReads(code).flatMap((read) =>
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

const hasField = (input: JsonObject, path: string): boolean => valueAt(input, path.split('.')) !== undefined;

/** A hook that reads a field which the event's JSON has under another name. */
export const hookFields = standInRule({
  code: 'hook-variable',
  question: "Which fields an event's JSON has",
  suspect: (hook, code) => ifAny(suspectsIn(hook, code)),
  check: (hook, reads, { inputs }) => reads.map((read) => checkRead(hook, read, inputs)).find(Boolean),
});

function checkRead(hook: Hook, read: FieldRead & { meant: string }, inputs: JsonObject[]): HookFinding | undefined {
  const { path, meant, code } = read;
  const isInner = path.startsWith('tool_input.');
  const takesAnyEvent = hook.event === 'PostToolUse' && meant.includes('.');
  // A call's input depends on its tool, so for a field of that input only the tools that the matcher names count.
  const isComparable = ({ tool_name, hook_event_name }: JsonObject) =>
    isInner
      ? toolsInMatcher(hook.matcher).includes(String(tool_name))
      : takesAnyEvent || hook_event_name === hook.event;
  const shown = inputs.find((input) => isComparable(input) && hasField(input, meant) && !hasField(input, path));
  if (!shown) return undefined;
  const tool = isInner ? ` for ${shown.tool_name}` : '';
  const keys = Object.keys(isInner && isMap(shown.tool_input) ? shown.tool_input : shown);
  const isRightElsewhere = isInner || inputs.some((input) => hasField(input, path));
  return {
    ...placeInCode(hook, code, read.line),
    subject: code.file ? `.${path}` : `.${path} in ${hook.action}`,
    cause: `.${path}`,
    message: `The ${hook.event} hook reads .${path}, which the event's JSON doesn't have${tool}.`,
    evidence: `A stand-in's ${isInner ? 'tool_input' : 'input'}${tool} had only ${keys.join(', ')}.`,
    fix: `Read .${meant}${isRightElsewhere ? ' too' : ' in its place'}.`,
  };
}
