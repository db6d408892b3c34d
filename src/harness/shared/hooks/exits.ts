import { callsIn, type HookCode, readsInput, uncommentedText } from './code.js';

/** An exit with status 1 by which a hook means to refuse a call. */
interface StatusOneExit {
  code: HookCode;
  line: number;
  /** Such as `exit 1` or `exit(1)`. */
  text: string;
}

const refuses =
  /\bblock(ed|ing)?\b|\bden(y|ied)\b|not (allowed|permitted)|forbidden|prohibited|\brefus|\breject|dangerous/i;
const onlyWarns =
  /\bwarn|non-?blocking|advis|(not|n't|never|without) block|fail.open|not (found|installed)|missing|usage|invalid json|except\b|catch\b/i;
/** A setup step that exits when it fails, such as `cd x || exit 1`. */
const givesUp = /\b(cd|pushd|mkdir|mktemp|source|touch|command -v|which)\b[^;&|]*\|\|/;
const otherStatus = /\b(exit|Exit|exitCode)\b *[( =] *(?![01]\b|\))["$\w]|\breturn +2\b/;
export const mayExitWithTwo = (text: string): boolean => otherStatus.test(text.replace(/exit\(main\(\)\)/, ''));
/** Signs that a hook can block in another way: a decision, or an import that probe didn't read. */
const mayBlock =
  /permissionDecision|["']?\bdecision\\?["']? *[:=]|\bcontinue\\?["'] *:|\bfrom +\.|(require\(|from )["']\./;

/** Whether the command that starts a piece goes on after a failure, as `./guard.sh || true` does. */
export const isSwallowed = ({ call }: HookCode): boolean =>
  call?.above.some((node) => node.type === 'AndOr' && node.operators.includes('||')) === true;

/** Finds the exits with status 1 that are meant to refuse a call, in a hook that has no other way to block. */
export function findRefusalsWithStatusOne(pieces: HookCode[]): StatusOneExit[] {
  const isUnread = (code: HookCode) => code.isOpaque || callsIn(code).some(([program]) => program === 'trap');
  const canBlock = (text: string) => mayExitWithTwo(text) || mayBlock.test(text);
  if (pieces.some((code) => isUnread(code) || canBlock(uncommentedText(code)))) return [];
  if (pieces.some(isSwallowed)) return [];
  return pieces
    .filter(({ start }) => start !== 'inline')
    .flatMap((code) => {
      const lines = uncommentedText(code).split('\n');
      return lines.flatMap((line, index): StatusOneExit[] => {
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
