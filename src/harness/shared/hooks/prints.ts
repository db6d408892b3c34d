import { lineAt } from '../config/lines.js';
import { type HookCode, withoutComments } from './code.js';
import { nodesOf, type ShellNode, type ShellText, valuesIn } from './shell.js';

/** What a hook's code sends to the hook's own standard output. */
export interface Print {
  code: HookCode;
  line: number;
  /** The printed text as the code has it. With `isOfProgram`, the pipeline that makes the text. */
  text: string;
  isOfProgram?: boolean;
}

/** Whether a command's output escapes every pipe, redirect and substitution. In a function, its calls decide. */
const reachesOutput = ({ node, above }: ShellNode, shell?: ShellText): boolean =>
  [node, ...above].every((outer, index, all) => {
    if (outer.type === 'Pipeline') return index === 0 || outer.commands.at(-1) === all[index - 1];
    if (outer.type === 'Command' || outer.type === 'Redirected')
      return outer.redirects.every(
        (redirect) =>
          redirect.operator.startsWith('<') ||
          (redirect.descriptor?.type === 'FileDescriptor' && redirect.descriptor.value === 2),
      );
    if (outer.type !== 'Function') return outer.type !== 'Word';
    const calls = shell ? nodesOf(shell, 'Command').filter((call) => call.node.name?.value === outer.name.value) : [];
    return calls.some((call) => reachesOutput(call));
  });

const reachesHarness = (code: HookCode): boolean =>
  !/\bexec +\d?[>&]|sys\.stdout *=/.test(code.text) &&
  (!code.parent || !code.call || (reachesOutput(code.call) && reachesHarness(code.parent)));

export const printsIn = (pieces: HookCode[]): Print[] => pieces.filter(reachesHarness).flatMap(printsOf);

function printsOf(code: HookCode): Print[] {
  const { shell, offset } = code;
  if (!shell) {
    const text = withoutComments(code);
    const calls =
      /\b(?:print|console\.log|stdout\.write)\(\s*(?:(?:json\.dumps|JSON\.stringify)\(\s*)?((?:[^()]|\([^()]*\))*)\)(?!\s*,)/g;
    const dumps = /\bjson\.dump\(\s*(\{[^{}]*\}),\s*sys\.stdout\b/g;
    return [...text.matchAll(calls), ...text.matchAll(dumps)]
      .filter(([, printed = '']) => !/\bfile *=/.test(printed))
      .map(({ 1: printed = '', index }) => ({
        code,
        line: offset + lineAt(text, index),
        text: printed.replace(/^f?["'`]+/, ''),
      }));
  }
  return nodesOf(shell, 'Command')
    .filter((call) => reachesOutput(call, shell))
    .flatMap(({ node, above: [outer], line }): Print[] => {
      const [program = '', ...args] = valuesIn(node);
      const at = { code, line: offset + line };
      if (/^(echo|printf)$/.test(program))
        return [{ ...at, text: args.filter((arg) => !/^(-\w+|%s(\\n)?)$/.test(arg)).join(' ') }];
      if (program === 'jq' && args.some((arg) => /^-\w*n/.test(arg))) return [{ ...at, text: args.at(-1) ?? '' }];
      const hereDoc = node.redirects.find((redirect) => redirect.type === 'HereDoc');
      if (program === 'cat' && hereDoc) return [{ ...at, text: hereDoc.body.text.trim() }];
      if (outer?.type !== 'Pipeline') return [];
      const commands = outer.commands.map((one) => (one.type === 'Command' ? valuesIn(one).join(' ') : ''));
      return [{ ...at, text: commands.join(' | '), isOfProgram: true }];
    });
}
