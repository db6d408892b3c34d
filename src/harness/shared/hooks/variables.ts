import type { Finding, Place } from '../../../core/inspection.js';
import { groupBy } from '../../../support/json.js';
import { callsIn, type HookCode, readsInput, uncommentedText } from './code.js';
import type { PlacedHook } from './findings.js';
import { readsIn, setsIn, type VariableRead } from './reads.js';

/** A read of a variable, argument or placeholder that the hook is never given. */
export interface EmptyRead extends Pick<VariableRead, 'name' | 'text' | 'code' | 'line' | 'isChecked'> {
  /** `event` is a part of the event's JSON, and `place` a folder or file that a harness names. */
  kind: 'event' | 'place' | 'argument' | 'template';
  /** Where the event's JSON has the value, as a jq path. */
  field?: string;
}

/** A variable's name -> the field of the event's JSON that its author meant. The first pattern that fits counts. */
const eventNames: [RegExp, string][] = [
  [
    /^(TOOL_)?((INPUT|ARGS?|PARAMS?|EDITED|CHANGED|MODIFIED|TARGET|CURRENT)_)?(FILE_?(PATH|NAME)?S?)$|^TOOL_(INPUT|ARGS?|PARAMS?)_PATH$/,
    '.tool_input.file_path',
  ],
  [/^(TOOL_)?((INPUT|ARGS?|PARAMS?|BASH)_)?COMMAND$/, '.tool_input.command'],
  [/^TOOL(_USE|_CALL)?(_NAME)?$/, '.tool_name'],
  [/^TOOL(_USE|_CALL)?_(INPUT|ARG(UMENT)?S?|PARAM(ETER)?S?|CONTENT)(_|$)|^FILE_CONTENTS?$/, '.tool_input'],
  [/^TOOL(_USE|_CALL)?_(OUTPUT|RESULT|RESPONSE|EXIT_CODE|SUCCESS)(_|$)/, '.tool_response'],
  [/^(USER_)?PROMPT(_TEXT)?$|^USER_(MESSAGE|INPUT)$/, '.prompt'],
  [/^NOTIFICATION(_MESSAGE|_TEXT)?$|^MESSAGE$/, '.message'],
  [/^(SESSION|CONVERSATION)_ID$/, '.session_id'],
  [/^TRANSCRIPT(_PATH|_FILE)?$/, '.transcript_path'],
  [/^(SUB|TEAMMATE_)?AGENT_(NAME|TYPE)$/, '.agent_type'],
  [/^STOP_HOOK_ACTIVE$/, '.stop_hook_active'],
  [/^EVENT(_NAME|_TYPE)?$/, '.hook_event_name'],
  [/^(INPUT|PAYLOAD|ARGUMENTS|EVENT_(DATA|JSON|PAYLOAD))(_JSON)?$/, '.'],
];
const harnessPrefix = /^((CLAUDE|CODEX)_(CODE_)?(HOOK_)?|HOOK_)/;
const placeNames =
  /^(CLAUDE|CODEX)_(CODE_)?((PROJECT|PLUGIN|SKILL|WORKSPACE|WORKING|REPO)_(DIR|DIRECTORY|ROOT|PATH|DATA)|ENV_FILE|CWD)$|^PLUGIN_ROOT$|^workspace(Folder|Root)$/;
/** The end of a name that a user sets, such as TOOL_OUTPUT_LIMIT. */
const ofUser = /_(DIR|LOG|LOGGING|LIMIT|MAX\w*|DEBUG|ENABLED?|DISABLED?|MODE|LEVEL)$/;
const emptyValue = /^(\{\\?\}?|\[\]|None|null|undefined|)$/;

const asConstant = (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])|\./g, '_').toUpperCase();

/** The part of the event that a name stands for. */
const fieldOf = (name: string): string | undefined =>
  eventNames.find(([pattern]) => pattern.test(asConstant(name).replace(harnessPrefix, '')))?.[1];

/**
 * The first read of each variable that looks like a harness's, that nothing sets, and that the hook has no other source for.
 * `isSet` tells what the harness and its settings give the hook. `hasSubject` is for an event about a call or a prompt.
 * `ownPrefix` starts the names of the harness's variables, such as `CLAUDE_`.
 */
export function findEmptyReads(
  pieces: HookCode[],
  isSet: (name: string) => boolean,
  hasSubject: boolean,
  ownPrefix = 'CLAUDE_',
): EmptyRead[] {
  const sets = new Set(pieces.flatMap(setsIn));
  const isUnset = (name: string) => !sets.has(name) && !isSet(name);
  const words = new Set(
    pieces
      .flatMap(({ shell }) => shell?.nodes ?? [])
      .flatMap(({ node, above: [outer] }) => (node.type === 'Word' && outer?.type !== 'Function' ? node.value : [])),
  );
  // A library has functions that this hook never calls.
  const reads = pieces
    .flatMap(readsIn)
    .filter(({ at }) => !at?.above.some((node) => node.type === 'Function' && !words.has(node.name.value)));
  // A library that a script imports may read the input for it.
  const takesInput = pieces.some((code) => readsInput(code) || (code.isOpaque && code.getsInput));
  const isOpaque = pieces.some(
    (code) => code.isOpaque || callsIn(code).some(([program]) => /^(eval|pwsh|powershell)\b/.test(program ?? '')),
  );
  const allText = pieces.map(uncommentedText).join('\n');
  const hasDefault = ({ fallback, name, code }: VariableRead) => {
    if (fallback === undefined || emptyValue.test(fallback)) return false;
    const others = /^(\$\{\w+:?-)*(\$\{?\w+)?\}*$/.test(fallback) ? fallback.match(/\w+/g) : null;
    const isAboutCall = fieldOf(name)?.startsWith('.tool_');
    const isEmpty = (other: string) =>
      isUnset(other) && (other === '1' ? !code.hasArguments : isAboutCall || fieldOf(other));
    if (others?.every(isEmpty)) return false;
    return !(/^unknown$/i.test(fallback) && isAboutCall);
  };

  const judge = (all: [VariableRead, ...VariableRead[]]): EmptyRead | undefined => {
    const [first] = all;
    const { code } = first;
    const name = first.name.replace(new RegExp(`^${ownPrefix}`), 'CLAUDE_');
    if (!isUnset(first.name) || all.some((read) => read.isAlternative || hasDefault(read))) return undefined;
    const isChecked = all.some((read) => read.isChecked);
    if (placeNames.test(name))
      return isChecked && !name.endsWith('_ENV_FILE') ? undefined : { ...first, isChecked, kind: 'place' };
    if (name === '1')
      return hasSubject && !takesInput && !code.hasArguments && all.some(isMeantAsEvent)
        ? { ...first, kind: 'argument', field: fieldOf(first.target ?? '') }
        : undefined;
    const field = fieldOf(name);
    // A name without a harness's prefix may be the user's own, so it counts only where its meaning is plain.
    const isMarked = /^(CLAUDE|CODEX)_|^(HOOK_)?TOOL_/.test(name);
    const isPlain = hasSubject && !isOpaque && name !== 'BASH_COMMAND' && /^\.(tool_|prompt|$)/.test(field ?? '');
    if (!field || ofUser.test(name) || !(isMarked || isPlain) || (isOpaque && !/^(CLAUDE|CODEX)_/.test(name)))
      return undefined;
    if (!isMarked && code.file !== undefined && (isChecked || takesInput) && !/^(HOOK_|USER_PROMPT)/.test(name))
      return undefined;
    if (takesInput) {
      const key = field.split('.').at(-1) ?? '';
      const isPassedOn = pieces.some(({ call }) => call && all.some(({ at }) => at?.above.includes(call.node)));
      const isAlsoFromInput = new RegExp(`(?<!\\w)${key}\\b`).test(allText);
      const mayBeOptional = (isChecked || !code.shell) && /^\.(tool_input|tool_response|)$/.test(field);
      if (isPassedOn || isAlsoFromInput || mayBeOptional) return undefined;
    }
    return { ...first, isChecked, kind: 'event', field };
  };
  const groups = groupBy(reads, ({ name, code }) => (name === '1' ? `1 ${pieces.indexOf(code)}` : name));
  return [...[...groups.values()].flatMap((all) => judge(all) ?? []), ...templatesIn(pieces[0])];
}

/** Whether a script takes its first argument for the event's file or command, and not for an option. */
function isMeantAsEvent({ target, at, isChecked, code }: VariableRead): boolean {
  if (target)
    return (
      /^\.(tool_|prompt|$)/.test(fieldOf(target.replace(/^cmd$/i, 'command')) ?? '') &&
      !new RegExp(`case "?\\$\\{?${target}\\}?"? in\\s+["\\w|-]+\\)`).test(code.text)
    );
  if (!at || isChecked || /\$#|getopts/.test(code.text)) return false;
  const use = at.above.find(({ type }) => type === 'Command' || type === 'Case' || type === 'TestBinary');
  if (use?.type === 'Case') return use.items.some(({ pattern }) => pattern.some(({ text }) => /^\*./.test(text)));
  if (use?.type === 'TestBinary')
    return /^\*./.test(use.right.text) || (use.operator === '=~' && !/^\W*-/.test(use.right.text));
  return use?.type === 'Command' && !/^(\[|test)$/.test(use.name?.value ?? '');
}

/** Placeholders of other tools, such as `{{tool.args}}`, in the hook's own command. */
function templatesIn(code: HookCode | undefined): EmptyRead[] {
  if (!code || /\b(sed|xargs|envsubst|mustache)\b|\.replace/.test(code.text)) return [];
  const found = code.text.matchAll(
    /\{\{\s*([A-Za-z][\w.]*)\s*\}\}|\$\{(tool\w*\.[\w.]+)\}|(?<=\s["']?)\{(file\w*)\}(?=["']?(?:\s|$))/g,
  );
  return [...found].flatMap(([text, doubled, dotted, single]): EmptyRead[] => {
    const name = doubled ?? dotted ?? single ?? '';
    const field = fieldOf(name) ?? fieldOf(name.split('.').at(-1) ?? '');
    const isOfProgram = !doubled && /\s(-[ce]|--eval)\s/.test(code.text);
    return field && !isOfProgram
      ? [{ name: text, text, code, line: 1, isChecked: false, kind: 'template', field }]
      : [];
  });
}

/** The finding for an empty read. `at` is where the hook's command stands, and `evidence` is what a stand-in showed. */
export function emptyReadFinding(
  read: EmptyRead,
  hook: { event: string; at: Place; title: string },
  evidence: string,
): Finding {
  const { name, kind, code, line, field = '.' } = read;
  const { event, at, title } = hook;
  const what = {
    event: `reads $${name}, which ${title} never sets`,
    place: `reads $${name}, which ${title} doesn't set for it`,
    argument: 'reads its first argument, and is given none',
    template: `has ${name} in its command, which ${title} doesn't fill in`,
  }[kind];
  const how = code.shell ? `, as in value=$(jq -r '${field}')` : field === '.' ? '' : `, and take ${field.slice(1)}`;
  return {
    code: 'hook-variable',
    ...(code.file === undefined ? at : { file: code.file, line }),
    subject: kind === 'argument' ? '$1' : name,
    cause: kind === 'argument' ? '$1' : name,
    message: `The ${event} hook ${what}.`,
    evidence,
    fix:
      kind === 'place'
        ? 'Start the path at a folder that this hook is told of.'
        : `Read the event's JSON from standard input${how}.`,
  };
}

/** Like `emptyReadFinding`, where a stand-in got nothing but the event. A read in the hook's own command names that too. */
export function unsetReadFinding(read: EmptyRead, { event, at, command }: PlacedHook, title: string): Finding {
  const evidence = 'A stand-in hook got no arguments and no such variable, and the event on standard input.';
  const found = emptyReadFinding(read, { event, at, title }, evidence);
  return read.code.start === 'command' ? { ...found, subject: `${found.subject} in ${command}` } : found;
}
