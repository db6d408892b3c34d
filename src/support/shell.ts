import { type Command, parse, type Statement, type Word, type WordPart } from 'unbash';

/** The words of one simple command as they were written, or else a sentence that says why the text is something more. */
type SimpleCommand = { words: [string, ...string[]] } | { refusal: string };

/** Reads a command that starts one program and does nothing else, in sh, bash and zsh alike. */
export function readSimpleCommand(text: string): SimpleCommand {
  if (/[\n\r\p{Zl}\p{Zp}]/u.test(text)) return { refusal: 'It has a line break.' };
  if (/[\p{Cc}\p{Cf}\p{Cs}]/u.test(text)) return { refusal: 'It has a control character.' };
  if (text.length > longestCommand) return { refusal: `It is longer than ${longestCommand} characters.` };

  const { commands, errors } = parse(text);
  if (errors?.[0]) return { refusal: `A shell can't parse it: ${errors[0].message}.` };
  const [statement] = commands;
  if (!statement) return { refusal: 'It names no program.' };
  if (commands.length > 1) return { refusal: 'It is a list of commands.' };
  if (statement.background) return { refusal: 'It runs in the background.' };
  const { command } = statement;
  if (command.type !== 'Command') return { refusal: whyCompound(command) };

  const refusal = whyNotSimple(command, text);
  if (refusal) return { refusal };
  if (!command.name) return { refusal: 'It names no program.' };
  return { words: [command.name.text, ...command.args.map((word) => word.text)] };
}

/** Whether every shell passes a word on exactly as it is written. */
export const isPlainWord = (word: string): boolean => /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word);

const longestCommand = 2000;

function whyCompound(command: Statement['command']): string {
  if (command.type === 'AndOr') return 'It is a list of commands.';
  if (command.type === 'Pipeline' && command.commands.length > 1) return 'It has a pipe.';
  return "It starts with a shell's keyword or bracket, and not with a program.";
}

function whyNotSimple(command: Command, text: string): string | undefined {
  if (command.redirects.length > 0) return 'It has a redirect.';
  const words = command.args.filter((word) => word.type === 'Word');
  if (command.prefix.length > 0 || words.length < command.args.length) return 'It assigns a variable.';

  const rest = text.slice(command.end).replace(/^ +/, '');
  if (rest.startsWith('#')) return 'It has a comment.';
  if (rest !== '') return 'It is a list of commands.';
  if (/(?<!\\)(\\\\)*\\$/.test(text)) return 'It ends with a backslash.';
  const all = [...(command.name ? [command.name] : []), ...words];
  // The parser passes over an unclosed bracket after the program.
  const hasGap = all.some((word, index) => !/^ *$/.test(text.slice(all[index - 1]?.end ?? 0, word.pos)));
  if (hasGap || all.at(-1)?.end !== command.end) return "A shell can't parse it: it has a stray bracket.";
  return all.map(whyActive).find(Boolean);
}

const otherExpansion = 'It has an expansion other than a glob, ~ or $NAME.';

function whyActive(word: Word): string | undefined {
  const refusal = word.parts?.map(whyPartActive).find(Boolean);
  if (refusal) return refusal;
  // The parser takes some text for a literal that a shell expands: an unclosed `$[`, and zsh's `$NAME[…]` and `$~NAME`.
  const expanded = word.parts?.map((part) => (part.type === 'SingleQuoted' ? "''" : part.text)).join('') ?? word.text;
  const rest = expanded.replace(/\\./g, '-').replace(/\$(\w+\b(?!\[)|\{\w+\}|"?$)/g, '');
  return /[$`]/.test(rest) ? otherExpansion : undefined;
}

function whyPartActive(part: WordPart): string | undefined {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
      return undefined;
    case 'DoubleQuoted':
      return part.parts.map(whyPartActive).find(Boolean);
    case 'Glob':
    case 'BraceExpansion':
      return /^[\p{L}\p{N}_*?[\]{}!^,.:/@%+=~-]+$/u.test(part.text) ? undefined : otherExpansion;
    case 'SimpleExpansion':
    case 'ParameterExpansion':
      return /^\$([A-Za-z_]\w*|\{[A-Za-z_]\w*\})$/.test(part.text) ? undefined : otherExpansion;
    case 'CommandExpansion':
    case 'ProcessSubstitution':
      return 'It has a substitution, which runs another command.';
    default:
      return otherExpansion;
  }
}
