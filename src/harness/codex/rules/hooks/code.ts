import { type HookCode, withoutComments } from '../../../shared/hooks/code.js';
import type { CommandHook } from '../../config/hook-survey.js';

const codeOf = (code: HookCode): string =>
  code.shell ? code.text.replace(/(^|[ \t])#.*/gm, '') : withoutComments(code);

/** All of a hook's code, without its comments. */
export const codeOfHook = ({ code }: CommandHook): string => code.map(codeOf).join('\n');

/** The lines of a hook's code that fit a pattern. `around` adds the four lines before, with their comments. */
export const findLines = (hook: CommandHook, pattern: RegExp) =>
  hook.code.flatMap((code) =>
    codeOf(code)
      .split('\n')
      .flatMap((text, index) => {
        const written = pattern.exec(text)?.[0];
        if (written === undefined) return [];
        const at = code.file === undefined ? hook.at : { file: code.file, line: code.offset + index + 1 };
        const lines = code.text.split('\n').slice(Math.max(0, index - 4), index + 1);
        return { code, at, text, written, around: lines.join('\n') };
      }),
  );
