import { type HookCode, readsInput, withoutComments } from './code.js';
import { hasOtherInput, nodesOf, type ShellNode, type ShellText, valuesIn } from './shell.js';

/** A place where a hook takes a field from the event's JSON. */
export interface FieldRead {
  /** Such as `tool_input.command`. */
  path: string;
  code: HookCode;
  line: number;
}

/** Finds the reads that are plainly of the event's JSON, and not of some other JSON. */
export const findFieldReads = (pieces: HookCode[]): FieldRead[] =>
  pieces.flatMap((code) => (code.shell ? jqReads(code, code.shell) : programReads(code)));

/** Whether any piece names a key in a place where it could read that key from JSON. */
export const namesKey = (pieces: HookCode[], key: string): boolean =>
  pieces.some((code) =>
    new RegExp(`([.'"{,]\\s*|\\w +[.:]?|:)${key}\\b(?!=)`).test(
      code.shell ? keyTexts(code.shell) : withoutComments(code),
    ),
  );

/** A shell's words that may be a filter, a pattern or a program. */
const keyTexts = ({ nodes }: ShellText): string =>
  nodes
    .flatMap(({ node, above: [outer] }) => {
      if (node.type === 'HereDoc') return node.body.text;
      const isName = outer?.type === 'Command' && outer.name === node;
      return node.type === 'Word' && !isName ? `'${node.value}` : [];
    })
    .join('\n');

const takesAll =
  /^`cat`$|^\$\(\s*(cat( -| \/dev\/stdin)?|< ?\/dev\/stdin)( 2> ?\/dev\/null)?( \|\| (true|:|echo \S+))?\s*\)$/;

/** Whether a command's standard input is the event, as it came or from the one variable that holds it. */
function getsEvent({ shell, getsInput }: HookCode, call: ShellNode): boolean {
  const { node, above } = call;
  if (!shell || !getsInput || node.type !== 'Command') return false;
  // A function may be given any input.
  const isOwnInput = (at: ShellNode) => !hasOtherInput(at) && at.above.every(({ type }) => type !== 'Function');
  if (isOwnInput(call)) return true;
  const isEvent = (word = '') => {
    const name = /^\$\{?(\w+)\}?$/.exec(word)?.[1];
    const [first, second] = nodesOf(shell, 'Assignment').filter((at) => at.node.name === name);
    return first?.node.value.type === 'Word' && !second && takesAll.test(first.node.value.value) && isOwnInput(first);
  };
  const hereString = node.redirects.find((redirect) => redirect.type === 'HereString');
  if (hereString) return isEvent(hereString.target?.value);
  const [pipeline] = above;
  const [source, second] = pipeline?.type === 'Pipeline' ? pipeline.commands : [];
  if (second !== node || source?.type !== 'Command' || node.redirects.some(({ operator }) => operator.startsWith('<')))
    return false;
  const words = valuesIn(source);
  if (words.join() === 'cat') return isOwnInput({ ...call, node: source });
  return /^(echo( -[nE])?|printf %s(\\n)?) \S+$/.test(words.join(' ')) && isEvent(words.at(-1));
}

function jqReads(code: HookCode, shell: ShellText): FieldRead[] {
  return nodesOf(shell, 'Command').flatMap((call) => {
    const [program, filter = '', ...files] = valuesIn(call.node).filter(
      (word) => !/^-[rcej]+$|^--raw-output$/.test(word),
    );
    if (program !== 'jq' || files.length > 0 || !getsEvent(code, call)) return [];
    const choices = filter.split('//').map((choice) => choice.trim());
    if (!choices.every((choice) => /^((\.\w+\??)+|empty|null|"[^"]*")$/.test(choice))) return [];
    return choices
      .filter((choice) => choice.startsWith('.'))
      .map((choice) => ({ path: choice.slice(1).replaceAll('?', ''), code, line: code.offset + call.line }));
  });
}

const step = String.raw`\??\.get\(\s*["'](\w+)["']\s*(?:,\s*(?:\{\}|""|''|None)\s*)?\)|\[["'](\w+)["']\]|\??\.(\w+)\b(?!\()`;

/** Finds the reads in Python or JavaScript. It judges only code that parses exactly one JSON text, which is its input. */
function programReads(code: HookCode): FieldRead[] {
  const { parent, call } = code;
  const text = withoutComments(code);
  if (!parent || !call || !getsEvent(parent, call) || !readsInput({ ...code, getsInput: true })) return [];
  const [parse, other] = text.matchAll(
    /(?:\b(\w+) *= *)?\b(?:json\.loads?|JSON\.parse)\(((?:[^()]|\((?:[^()]|\(\))*\))*)\)/g,
  );
  if (!parse || other) return [];
  const [whole, name, source = ''] = parse;
  const isOfFile = /\b(open|read_text|readFileSync)\((?!0|["']\/dev\/stdin)/.test(text);
  if (!/stdin|\(0\b/.test(source) && (isOfFile || !/^\w+(\.trim\(\))?$/.test(source))) return [];
  const stepsAt = (index: number) => new RegExp(`^(?:${step})*`).exec(text.slice(index, index + 300))?.[0] ?? '';
  const readAt = (index: number, outer: string[]): FieldRead[] => {
    const steps = [...stepsAt(index).matchAll(new RegExp(step, 'g'))];
    const keys = [...outer, ...steps.map(([, called, indexed, dotted]) => called ?? indexed ?? dotted ?? '')];
    const before = text.slice(0, index).split('\n');
    const target = /\b(\w+) *= *(\w+|json\.load\(sys\.stdin\))$/.exec(before.at(-1) ?? '')?.[1];
    const own = { path: keys.join('.'), code, line: code.offset + before.length };
    return steps.length === 0 ? [] : [own, ...(target && keys.length === 1 ? usesOf(target, keys) : [])];
  };
  // A parameter of the same name may hold anything.
  const isParameter = (variable: string) =>
    new RegExp(
      `\\b(catch|def \\w+|function ?\\w*) *\\([^)]*\\b${variable}\\b|\\b${variable}\\)? *=>|\\b(as|lambda) ${variable}\\b`,
    ).test(text);
  const usesOf = (variable: string, outer: string[]): FieldRead[] =>
    isParameter(variable) ||
    (text.match(new RegExp(`\\b${variable} *=(?!=| *(\\{\\}|None|null))|\\bfor ${variable}\\b`, 'g')) ?? []).length > 1
      ? []
      : [...text.matchAll(new RegExp(`(?<![\\w.'"/])${variable}\\b`, 'g'))].flatMap(({ index }) =>
          readAt(index + variable.length, outer),
        );
  const end = parse.index + whole.length;
  return name && stepsAt(end) === '' ? usesOf(name, []) : readAt(end, []);
}
