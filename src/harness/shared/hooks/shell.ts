import { type Command, parse, type SyntaxNode, type Word } from 'unbash';

/** A node of a shell text, with those around it, nearest first. */
export interface ShellNode<N extends SyntaxNode = SyntaxNode> {
  node: N;
  above: SyntaxNode[];
  line: number;
}

export interface ShellText {
  /** The nodes in the order of the text. A comment is no node, and a text in single quotes is a single one. */
  nodes: ShellNode[];
}

const childKeys = [
  ...['prefixes', 'prefix', 'name', 'suffix', 'command', 'commands', 'clause', 'then', 'elif', 'else', 'word'],
  ...['wordlist', 'items', 'pattern', 'initialize', 'test', 'update', 'expression', 'left', 'right', 'operand'],
  ...['operands', 'consequent', 'alternate', 'value', 'elements', 'index', 'operation', 'replacement', 'target'],
  ...['body', 'parts', 'script'],
];

export function readShell(text: string): ShellText {
  const nodes: ShellNode[] = [];
  const starts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const visit = (node: SyntaxNode, above: SyntaxNode[], fixedLine?: number) => {
    const line = fixedLine ?? starts.findLastIndex((start) => start <= node.pos) + 1;
    nodes.push({ node, above, line });
    // The positions inside escaped backticks are those of another text.
    const innerLine = fixedLine ?? (node.type === 'Script' && node.source !== undefined ? line : undefined);
    const around = [node, ...above];
    const keys = node.type === 'Redirected' ? ['command', 'redirects'] : childKeys;
    for (const child of keys.flatMap((key) => Reflect.get(node, key)))
      if (typeof child === 'object' && child !== null && 'type' in child) visit(child, around, innerLine);
  };
  visit(parse(text), []);
  return { nodes };
}

export const nodesOf = <T extends SyntaxNode['type']>({ nodes }: ShellText, type: T) =>
  nodes.filter(({ node }) => node.type === type) as ShellNode<Extract<SyntaxNode, { type: T }>>[];

export const wordsIn = ({ name, args }: Command): Word[] =>
  [name, ...args].filter((word): word is Word => word?.type === 'Word');

/** A command's words without their quotes. Variables stay as they are written. */
export const valuesIn = (command: Command): string[] => wordsIn(command).map(({ value }) => value);

/** The variable that a node expands. */
export function variableIn(node: SyntaxNode): string | undefined {
  if (node.type === 'SimpleExpansion') return node.text.slice(1);
  return node.type === 'ParameterExpansion' && node.prefix !== '!' ? node.parameter : undefined;
}

/** Whether a pipe or a redirect gives a command another input than the hook's. */
export function hasOtherInput({ node, above }: ShellNode): boolean {
  return [node, ...above].some((outer, index, all) => {
    if (outer.type === 'Pipeline') return index > 0 && outer.commands[0] !== all[index - 1];
    if (outer.type !== 'Command' && outer.type !== 'Redirected') return false;
    // A substitution among a command's words runs before the command's own redirects apply.
    if (index > 0 && (outer.type === 'Command' || outer.command !== all[index - 1])) return false;
    return outer.redirects.some(
      (redirect) =>
        redirect.operator.startsWith('<') &&
        (redirect.type === 'HereDoc' || !/^(\/dev\/stdin|0)$/.test(redirect.target?.value ?? '')),
    );
  });
}

/** Whether a shell text reads its standard input with one of the usual programs. */
export function shellReadsInput(shell: ShellText): boolean {
  if (nodesOf(shell, 'Word').some(({ node }) => /\/dev\/(stdin|fd\/0)/.test(node.text))) return true;
  return nodesOf(shell, 'Command').some((call) => {
    const values = valuesIn(call.node);
    const [program = '', ...args] = /^g?timeout$/.test(values[0] ?? '') ? values.slice(2) : values;
    const operands = args.filter((arg) => !/^-|^\d+$/.test(arg));
    if (hasOtherInput(call)) return false;
    if (/(^|\/)(read|mapfile|readarray|tee|tr|xargs|dd)$/.test(program)) return true;
    if (/(^|\/)(cat|head|tail)$/.test(program)) return operands.length === 0;
    if (/(^|\/)([efr]?grep|sed|awk|rg)$/.test(program)) return operands.length <= 1;
    const named = args.filter((arg) => /^--(arg|argjson|slurpfile|rawfile)$/.test(arg)).length;
    const hasNoInput = args.some((arg) => /^-[a-z]*n[a-z]*$|^--null-input$/.test(arg));
    return /(^|\/)(jq|jaq|gojq|yq)$/.test(program) && !hasNoInput && operands.length - 2 * named <= 1;
  });
}
