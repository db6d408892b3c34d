import { callsIn, type HookCode, readsInput, withoutComments } from './code.js';

/** An exit with status 1 by which a hook means to refuse a call. */
export interface Refusal {
  code: HookCode;
  line: number;
  /** Such as `exit 1` or `exit(1)`. */
  text: string;
}

const refuses =
  /\bblock(ed|ing)?\b|\bden(y|ied)\b|not (allowed|permitted)|forbidden|prohibited|\brefus|\breject|dangerous/i;
const onlyWarns =
  /\bwarn|non-?blocking|advis|(not|n't|never|without) block|fail.open|not (found|installed)|missing|usage|invalid json|except\b|catch\b/i;
/** A step that prepares the hook's work, and failed. */
const givesUp = /\b(cd|pushd|mkdir|mktemp|source|touch|command -v|which)\b[^;&|]*\|\|/;
const otherStatus = /\b(exit|Exit|exitCode)\b *[( =] *(?![01]\b|\))["$\w]|\breturn +2\b/;
export const mayExitWithTwo = (text: string): boolean => otherStatus.test(text.replace(/exit\(main\(\)\)/, ''));
/** What else could block after all: a decision, or code that probe didn't read. */
const mayBlock =
  /permissionDecision|["']?\bdecision\\?["']? *[:=]|\bcontinue\\?["'] *:|\bfrom +\.|(require\(|from )["']\./;

/** The exits of a guard that has no way to block. */
export function refusalsWithStatusOne(pieces: HookCode[]): Refusal[] {
  const textOf = (code: HookCode) => (code.shell ? code.text.replace(/^[ \t]*#.*/gm, '') : withoutComments(code));
  const isUnread = (code: HookCode) => code.isOpaque || callsIn(code).some(([program]) => program === 'trap');
  if (pieces.some((code) => isUnread(code) || mayExitWithTwo(textOf(code)) || mayBlock.test(textOf(code)))) return [];
  const isSwallowed = ({ call }: HookCode) =>
    call?.above.some((node) => node.type === 'AndOr' && node.operators.includes('||'));
  if (pieces.some(isSwallowed)) return [];
  return pieces
    .filter(({ start }) => start !== 'inline')
    .flatMap((code) => {
      const lines = textOf(code).split('\n');
      return lines.flatMap((line, index): Refusal[] => {
        const text = /\bexit(?: +1\b|\(1\))/.exec(line)?.[0];
        const near = lines
          .slice(Math.max(index - 3, 0), index + 1)
          .join('\n')
          .replace(/^[\s\S]*\b(fi|esac|exit\W+\d)\b.*\n/, '');
        const followsMatch =
          pieces.some(readsInput) &&
          /\bgrep\b.*(&&|then)|=~|\*\)/.test(near) &&
          !/\becho\b[^|]*$|printf|print\(/.test(near);
        const isMeant = (refuses.test(near) || followsMatch) && !onlyWarns.test(near);
        return text && isMeant && !givesUp.test(line) ? [{ code, line: index + 1, text }] : [];
      });
    });
}
