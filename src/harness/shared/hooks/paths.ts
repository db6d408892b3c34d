import { type HookCode, withoutComments } from './code.js';
import { nodesOf, wordsIn } from './shell.js';

/** A path in one person's home that a hook depends on. */
export interface HomePath {
  code: HookCode;
  line: number;
  /** The path as the code has it, with its quotes. */
  text: string;
  home: string;
  /** What follows the home, with forward slashes. */
  rest: string;
  /** Set if the path is only the target of a redirect. */
  isRedirect?: boolean;
}

const inHome =
  /^((?:\/(?:mnt\/)?[a-z]\/Users|[A-Za-z]:[\\/]+Users|\/Users|\/home)[\\/]+(?!(?:Shared|Public|linuxbrew)\b)[\p{L}\d_][\p{L}\d_. -]*)[\\/]+([^*]+)$/u;
/** A path below a visible folder of anyone's home, where one person may keep the checkout. */
export const belowAnyHome = /^((?:~|\$HOME|\$\{HOME\})\/[^./][^/]*)\/([^*]+)$/;
/** Programs that only print, compare or search for their arguments, and don't open them as paths. */
const takesText = /^(echo|printf|[efr]?grep|rg|sed|awk|jq|\[|test|say|osascript|notify-send)$/;

/** The paths that a piece starts, enters, writes to or hands to a program, without asking first whether they exist. */
export function homePathsIn(code: HookCode, start = inHome): HomePath[] {
  const asPath = (text: string, line: number): HomePath[] => {
    const [, home, rest] = start.exec(text.replace(/["']|\\(?= )/g, '')) ?? [];
    return home && rest ? [{ code, line: code.offset + line, text, home, rest: rest.replace(/\\+/g, '/') }] : [];
  };
  const { shell } = code;
  if (!shell) {
    const assigned = /^\s*(?:(?:const|let|var) )?\w+ *= *(?:\w*\.?Path\()?r?("[^"]+"|'[^']+')\)?;?\s*$/;
    const lines = withoutComments(code).split('\n');
    const namesOf = (line: string) => lines.filter((other) => other.trim().startsWith(`${line.trim().split('=')[0]}=`));
    return lines.flatMap((line, index) =>
      /^\S/.test(line) && namesOf(line).length === 1 ? asPath(assigned.exec(line)?.[1] ?? '', index + 1) : [],
    );
  }
  const tested = shell.nodes.flatMap(({ node }) => {
    if (node.type === 'TestUnary') return node.operand.value;
    const words = node.type === 'Command' ? wordsIn(node).map(({ value }) => value) : [];
    return /^(\[|test)$/.test(words[0] ?? '') ? words.slice(1) : [];
  });
  const assignments = nodesOf(shell, 'Assignment');
  return nodesOf(shell, 'Word').flatMap(({ node, above: [outer], line }) => {
    if (tested.some((path) => path.length > 6 && node.value.startsWith(path))) return [];
    const isUsed =
      outer?.type === 'Redirect' ||
      (outer?.type === 'Command' && !takesText.test(outer.name?.value ?? '')) ||
      (outer?.type === 'Assignment' &&
        !/^\w*PATH=.*\$/.test(outer.text) &&
        assignments.filter(({ node: { name } }) => name === outer.name).length === 1);
    return isUsed ? asPath(node.text, line).map((path) => ({ ...path, isRedirect: outer?.type === 'Redirect' })) : [];
  });
}
