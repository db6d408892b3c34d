import { type HookCode, withoutComments } from './code.js';
import { nodesOf, type ShellNode, type ShellText, valuesIn, variableIn } from './shell.js';

/** One place where a hook's code reads a variable or an argument. */
export interface VariableRead {
  /** `1` is the first argument. */
  name: string;
  /** The read as the code has it. */
  text: string;
  code: HookCode;
  /** The line in the code's file, if it has a file. */
  line: number;
  /** The value that is used when the variable is unset. */
  fallback?: string;
  /** Whether the code tests that the variable is set, or otherwise allows for its absence. */
  isChecked: boolean;
  /** Whether the variable is one of several sources for the same value. */
  isAlternative: boolean;
  /** The variable to which the value is assigned. */
  target?: string;
  /** The node of the read, in shell code. */
  at?: ShellNode;
}

export const readsIn = (code: HookCode): VariableRead[] =>
  code.shell ? shellReads(code, code.shell) : otherReads(code);

/** The variables that a piece gives a value. `X="${X:-}"` gives none. */
export function setsIn(code: HookCode): string[] {
  const { shell } = code;
  if (!shell) {
    const sets = /(?:environ\[|ENV[[{]|env[.[]|setdefault\()["']?(\w+)(?:["']?[\]}]?\s*(?:\|\||\?\?)?=(?!=)|["'],)/g;
    return [...withoutComments(code).matchAll(sets)].map(([, name = '']) => name);
  }
  return shell.nodes.flatMap(({ node }) => {
    if (node.type === 'Assignment') {
      const isSame =
        node.value.type === 'Word' &&
        [`$${node.name}`, `\${${node.name}}`, `\${${node.name}:-}`].includes(node.value.value);
      return isSame ? [] : node.name;
    }
    if (node.type === 'For' || node.type === 'Select') return node.name.value;
    if (node.type === 'ParameterExpansion')
      return node.operation?.type === 'Default' && node.operation.operator.endsWith('=') && node.operation.operand.value
        ? node.parameter
        : [];
    if (node.type !== 'Command') return [];
    const [program = '', ...args] = valuesIn(node);
    if (program === 'set' && args.some((arg) => arg === '--' || arg.startsWith('$'))) return ['1', '2'];
    if (/^(read|mapfile|readarray|getopts|local|declare|typeset)$/.test(program) || args[0] === '-v') return args;
    return /^(env|export|eval|jq)$/.test(program) ? args.flatMap((arg) => arg.match(/\w+(?==(?!=))/g) ?? []) : [];
  });
}

function shellReads(code: HookCode, shell: ShellText): VariableRead[] {
  const assignments = nodesOf(shell, 'Assignment').map(({ node }) => node);
  return shell.nodes.flatMap((at): VariableRead[] => {
    const { node, above, line } = at;
    if (node.type === 'Command') {
      const [program, name] = valuesIn(node);
      const common = { code, line: code.offset + line, at, isChecked: true, isAlternative: false };
      return program === 'printenv' && name ? [{ ...common, name, text: `printenv ${name}` }] : [];
    }
    const name = variableIn(node);
    if (name === undefined || !('text' in node)) return [];
    // A function has arguments of its own.
    if (/^\d$/.test(name) && above.some(({ type }) => type === 'Function')) return [];
    const operation =
      node.type === 'ParameterExpansion' && node.operation?.type === 'Default' ? node.operation : undefined;
    const assignment = above.find((outer) => outer.type === 'Assignment');
    const test = above.find(({ type }) => type === 'Command' || type === 'TestUnary');
    const isTested =
      test?.type === 'TestUnary' ||
      (test?.type === 'Command' && /^(\[|test) (! )?-[a-z] /.test(valuesIn(test).join(' ')));
    const hasRival = assignments.some(
      (other) =>
        other !== assignment &&
        other.name === assignment?.name &&
        /[$`]/.test(other.text) &&
        !new RegExp(`\\$\\{?(${other.name}\\b(?!:?-[^}])|${name.replace(/\W/g, '')}\\b)`).test(other.text),
    );
    const outer = above.find(
      (other) =>
        other.type === 'ParameterExpansion' &&
        other.operation?.type === 'Default' &&
        (code.hasArguments || other.parameter !== '1'),
    );
    return [
      {
        name,
        text: node.text,
        code,
        line: code.offset + line,
        target: assignment?.name,
        at,
        fallback: operation && /[-=]/.test(operation.operator) ? operation.operand.value : undefined,
        isChecked: isTested || (operation !== undefined && !operation.operator.endsWith('?')),
        isAlternative: hasRival || outer !== undefined,
      },
    ];
  });
}

const fromEnvironment =
  /\b(?:process\.env|Bun\.env)\.(\w+)|\b(?:environ|process\.env|ENV)[[{]["']?(\w+)["']?[\]}]|\b(?:environ\.get|getenv|env\.get|ENV\.fetch)\(\s*["'](\w+)["']\s*(?:,\s*("[^"]*"|'[^']*'|[^)]*))?\)?|\b(?:sys\.argv\[1\]|process\.argv\[2\])|\b(\w+)(?=(?:,[\w\s,]*)?\s*\}\s*=\s*process\.env\b(?![.[]))/g;

function otherReads(code: HookCode): VariableRead[] {
  const text = withoutComments(code);
  return [...text.matchAll(fromEnvironment)].map((match) => {
    const [whole, dotted, indexed, called, given, taken] = match;
    const lines = text.slice(0, match.index).split('\n');
    const before = lines.at(-1) ?? '';
    const after = text.slice(match.index + whole.length, match.index + whole.length + 200);
    const other = /^\s*(?:\|\||\?\?|or\b|if [^\n]* else\b)\s*("[^"]*"|'[^']*'|[^\s;,)]+)/.exec(after)?.[1];
    const target = /(\w+)\s*=(?!=)[^=]*$/.exec(before)?.[1];
    const rivals = target ? text.match(new RegExp(`\\b${target}\\s*=(?!=)(?!.*\\b${target}\\b).*\\(`, 'g')) : null;
    return {
      name: dotted ?? indexed ?? called ?? taken ?? '1',
      text: whole,
      code,
      line: code.offset + lines.length,
      target,
      fallback: (other ?? given)?.replace(/^["']|["']$/g, ''),
      isChecked: !whole.startsWith('environ[') || text.includes(`in os.environ`),
      isAlternative: /(\|\||\?\?|\bor|\belse)\s*[\w.]*$/.test(before) || (rivals?.length ?? 0) > 1,
    };
  });
}
