// biome-ignore-all lint/suspicious/noTemplateCurlyInString: These texts are a shell's.
import type { HookCode } from './code.js';
import { type ShellNode, valuesIn } from './shell.js';

/** What bash has and a plain sh may lack -> a harmless line that succeeds only in a shell that has it. */
export const bashFeatures = {
  '[[ … ]]': '[[ a == a ]]',
  '(( … ))': '(( 1 + 1 ))',
  'an array': 'a=(b)',
  '<<<': ': <<< a',
  '<( … )': ': <(:)',
  '&>': 'false &>/dev/null && exit 1; :',
  '|&': ': |& :',
  '+=': 'a+=b',
  'function NAME': 'function a { :; }',
  'a substitution inside ${…}': 'a=b; : ${a/b/c}',
  'a substring inside ${…}': 'a=b; : ${a:0:1}',
  'a change of case inside ${…}': 'a=b; : ${a,,}',
  '${!NAME}': 'a=b; : ${!a}',
  '== inside [ … ]': '[ a == a ]',
  pipefail: 'set -o pipefail',
  source: 'type source',
  declare: 'type declare',
  shopt: 'type shopt',
  mapfile: 'type mapfile',
  pushd: 'type pushd',
  let: 'type let',
  'an option of read': "echo a | read -d '' a; [ $? = 1 ]",
} as const;

export type BashFeature = keyof typeof bashFeatures;

/** The bash features that a piece uses although sh runs it. Code that checks which shell it has is left out. */
export function bashOnlyIn({
  shell,
  text,
  interpreter = 'sh',
  offset,
}: HookCode): { feature: BashFeature; line: number }[] {
  if (!shell || interpreter !== 'sh' || /BASH_VERSION|\$\{?BASH\b|\bexec +\S*(env +)?(bash|zsh)\b/.test(text))
    return [];
  return shell.nodes.flatMap((at) => {
    const feature = featureOf(at, text);
    return feature ? { feature, line: offset + at.line } : [];
  });
}

const operations: Record<string, BashFeature> = {
  Replace: 'a substitution inside ${…}',
  Slice: 'a substring inside ${…}',
  CaseModification: 'a change of case inside ${…}',
};

function featureOf(at: ShellNode, text: string): BashFeature | undefined {
  const { node } = at;
  switch (node.type) {
    case 'TestCommand':
      return '[[ … ]]';
    case 'ArithmeticCommand':
    case 'ArithmeticFor':
      return '(( … ))';
    case 'ArrayValue':
      return 'an array';
    case 'HereString':
      return '<<<';
    case 'ProcessSubstitution':
      return '<( … )';
    case 'Redirect':
      return node.operator.startsWith('&>') && isCondition(at) ? '&>' : undefined;
    case 'Pipeline':
      return node.operators.includes('|&') ? '|&' : undefined;
    case 'Assignment':
      return node.append ? '+=' : undefined;
    case 'Function':
      return /^function\s/.test(text.replaceAll('\r\n', '\n').slice(node.pos)) ? 'function NAME' : undefined;
    case 'ParameterExpansion':
      return node.index ? 'an array' : node.prefix === '!' ? '${!NAME}' : operations[node.operation?.type ?? ''];
    case 'Command':
      return builtInOf(valuesIn(node), at);
    default:
      return undefined;
  }
}

function builtInOf([program = '', ...args]: string[], { node, above }: ShellNode): BashFeature | undefined {
  const [list] = above;
  if ((program === '[' || program === 'test') && args.includes('==')) return '== inside [ … ]';
  if (program === 'read' && args.some((arg) => /^-r?[adnNstu]r?$/.test(arg))) return 'an option of read';
  // A nested `set -o pipefail` only tests the shell, and so does `source x || . x`.
  const next =
    list?.type === 'AndOr' ? list.commands[list.commands.findIndex(({ pos }) => pos === node.pos) + 1] : undefined;
  if (program === 'set') return args.includes('pipefail') && above.length === 2 ? 'pipefail' : undefined;
  if (next?.type === 'Command' && next.name?.value === '.') return undefined;
  return (['source', 'declare', 'shopt', 'mapfile', 'pushd', 'let'] as const).find((name) => name === program);
}

/** To sh, `a &>/dev/null` starts `a` in the background and succeeds. That matters only where its status is asked for. */
function isCondition({ above }: ShellNode): boolean {
  const own = above.filter(({ type }) => type !== 'Pipeline');
  const [command, list, clause, outer] = own;
  if (list?.type !== 'AndOr') return outer !== undefined && 'clause' in outer && outer.clause === clause;
  const next = list.commands[list.commands.findIndex(({ end }) => end === command?.end) + 1];
  return next !== undefined && !(next.type === 'Command' && /^(true|:|exit 0)$/.test(valuesIn(next).join(' ')));
}
