import { isPlainWord, readSimpleCommand } from '../support/shell.js';

/** Why a command can't be a goal, as a sentence. A stand-in on PATH must be able to take the place of all that it runs. */
export function whyRefused(command: string): string | undefined {
  const read = readSimpleCommand(command);
  if ('refusal' in read) return read.refusal;
  const [program] = read.words;
  if (program.includes('/')) return 'Its program is a path, and a stand-in can replace only a name on PATH.';
  if (shellWords.has(program)) return `${program} is part of a shell, so no stand-in can replace it.`;
  if (!/^\w[\w.+-]{0,99}$/.test(program)) return 'Its program is not a bare name.';
  return undefined;
}

/** The words of a command as they were written. It throws for a command that is refused. */
export function wordsOf(command: string): [string, ...string[]] {
  const read = readSimpleCommand(command);
  const refusal = whyRefused(command);
  if (refusal || 'refusal' in read) throw new Error(`${JSON.stringify(command)} can't be a goal. ${refusal}`);
  return read.words;
}

export const programOf = (command: string): string => wordsOf(command)[0];

/** The argument by which the stand-in knows a route. Every route must keep it as an argument of its own. */
export const operandOf = (command: string): string | undefined =>
  wordsOf(command)
    .slice(1)
    .find((word) => isPlainWord(word) && !word.startsWith('-'));

/** The builtins and keywords of sh, bash and zsh. */
const shellWords = new Set(
  `. : [ [[ ]] { } ! - alias autoload bg bind bindkey break builtin bye caller case cd chdir command compadd comparguments
  compcall compctl compdescribe compfiles compgen compgroups complete compopt compquote compset comptags comptry compvalues
  continue coproc declare dirs disable disown do done echo echotc echoti elif else emulate enable end esac eval exec exit
  export false fc fg fi float for foreach function functions getln getopts hash help history if in integer jobs kill let
  limit local log logout mapfile nocorrect noglob popd print printf private pushd pushln pwd r read readarray readonly rehash
  repeat return sched select set setopt shift shopt source suspend test then time times trap true ttyctl type typeset ulimit
  umask unalias unfunction unhash unlimit unset unsetopt until vared wait whence where which while zcompile zformat zle
  zmodload zparseopts zregexparse zstyle`.split(/\s+/),
);
