import type { Finding } from '../../../../core/inspection.js';
import { callsIn, type HookCode, withoutComments } from '../../../shared/hooks/code.js';
import type { CommandHook } from '../../config/hook-survey.js';
import { placeIn } from '../../config/hooks.js';
import { setValue } from '../../config/toml-edits.js';
import type { Refusal, Shown } from './stand-ins.js';

const codeOf = (code: HookCode): string =>
  code.shell ? code.text.replace(/(^|[ \t])#.*/gm, '') : withoutComments(code);

export const wholeCode = ({ code }: CommandHook): string => code.map(codeOf).join('\n');

/** The lines of a hook's code that fit a pattern. `around` has the lines before too, with their comments. */
export const linesFitting = (hook: CommandHook, pattern: RegExp) =>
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

const exitsWith = (status: number) =>
  new RegExp(`\\b(exit ${status}\\b|[eE]xit\\(\\s*${status}\\s*\\)|exitCode\\s*=\\s*${status}\\b)`);
/** Python exits 1 for a text, and for a 1 that the function in `sys.exit(main())` returns. */
const exitsWithText = /\b(sys\.exit|SystemExit)\(\s*f?["']/;
const exitsWithMain = /\b(sys\.exit|SystemExit)\(\s*main\(\)\s*\)/;
const mayBlock = /\bexit\b[ (]*(["']?(2\b|\$)|[A-Za-z_]\w*[(),.])|(return|=)\s*2\b|["'](deny|block)\\?["']|\bexec\b/;
const writesError = />\s*&2|stderr|\bwrite(Sync)?\(\s*2\b|\/fd\/2\b|\/dev\/tty|console\.(error|warn)|\bwarn\b/i;
const refuses = /\b(block|den(y|ied)|forbid|not (allowed|permitted)|refus|reject|prohibit|protected|never|must not)/i;
const isOwnError =
  /not (found|installed)|missing|requir|usage|invalid|could ?n|unable|fail|except\b|catch\b|command -v|which |\bcd |-z |! -[defx] |\berr(or)?\b|unknown|unexpected|unsupported|malformed|\$#|\bif\s*\(?\s*(!|not\b)|\bis None\b/i;
const isAdvice =
  /warn|non-?blocking|advis|\bhint|remind|careful|caution|\bnote\b|heads.up|\b(go(es)? on|proceeds?|continues)\b|\b(not?|n't|without|never) block/i;

/** Programs and modules that write nothing to standard error when all is well. */
const quietProgram = /^(echo|printf|cat|jq|[ef]?grep|sed|tr|cut|head|read|set|test|\[|exit|true|:|local|basename|git)$/;
const quietModule = /^(node:)?(json|sys|re|os|pathlib|shlex|typing|fnmatch|fs|path|__future__)\b/;

function isSilent(hook: CommandHook): boolean {
  const text = wholeCode(hook);
  const modules = [
    ...text.matchAll(/(?:^\s*(?:from|import) (?=[\w.]+(?:,| import|\s*$))|(?:require\(|from )["'])(\S+)/gm),
  ];
  const isRead = (code: HookCode, words: string[]) =>
    hook.code.some(
      ({ parent, written, interpreter }) => parent === code && words.includes(written ?? interpreter ?? ''),
    );
  return (
    !writesError.test(text) &&
    !/\bset -\w*x/.test(text) &&
    modules.every(([, name = '']) => quietModule.test(name)) &&
    hook.code.every((code) =>
      callsIn(code).every((words) => words.length === 0 || quietProgram.test(words[0] ?? '') || isRead(code, words)),
    )
  );
}

/** A PreToolUse hook that is written to stop a call, in a way that Codex lets the call through. */
export function judgeRefusal(hook: CommandHook, shown: Shown): Finding | undefined {
  if (hook.event !== 'PreToolUse') return undefined;
  const say = (refusal: Refusal, how: string, rest: Pick<Finding, 'file' | 'line' | 'fix' | 'edits'>) =>
    shown.letsThrough(refusal)
      ? ({
          code: 'hook-output',
          subject: `${how}: ${rest.file === hook.at.file ? hook.command : rest.file}`,
          message: `The PreToolUse hook ${how}, which doesn't stop the call.`,
          evidence: 'A stand-in did the same, and the command ran.',
          severity: 'error',
          cause: refusal,
          ...rest,
        } as const)
      : undefined;
  const text = wholeCode(hook);
  const [blocks] = linesFitting(hook, exitsWith(2));
  if (hook.entry.async === true && (blocks || /["']deny\\?["']/.test(text)))
    return say('async', 'runs in the background', {
      ...placeIn(hook.source, [...hook.keys, 'async']),
      fix: 'Remove async.',
    });
  const [asks] = linesFitting(hook, /permissionDecision\W+ask\b/);
  // A script that names Codex may keep that answer for another harness.
  if (asks && !/codex/i.test(text.replace(/\.codex\//g, '')))
    return say('ask', 'answers "ask"', {
      ...asks.at,
      fix: 'Answer "deny", or write a prefix_rule with decision = "prompt".',
    });
  if (hook.code.some(({ isOpaque }) => isOpaque)) return undefined;
  if (blocks && isSilent(hook))
    return say('silent', 'exits 2 with nothing on standard error', {
      ...blocks.at,
      fix: 'Write the reason to standard error before it exits.',
    });
  const returnsStatus = exitsWithMain.test(text) && !/\breturn (?![01]\b).*\S/.test(text);
  if (mayBlock.test(returnsStatus ? text.replace(exitsWithMain, '') : text)) return undefined;
  const failures = [
    ...linesFitting(hook, exitsWith(1)).filter(
      ({ text: line, around }) => refuses.test(around) || !(isOwnError.test(around) || /\|\|\s*exit 1/.test(line)),
    ),
    ...[exitsWithText, ...(returnsStatus ? [/\breturn 1\b/] : [])]
      .flatMap((end) => linesFitting(hook, end))
      .filter(({ around }) => refuses.test(around)),
  ];
  const fails = failures.find(({ around }) => !isAdvice.test(around));
  if (!fails) return undefined;
  const { at, code, written, around } = fails;
  const to = written.replace('1', '2');
  const isPlain =
    to !== written && refuses.test(around) && writesError.test(around) && text.split(written).length === 2;
  const edits =
    code.file === undefined
      ? setValue(hook.source, [...hook.keys, 'command'], hook.command, hook.command.replace(written, to))
      : [{ ...at, kind: 'replace' as const, from: written, to }];
  return say('exit-1', 'exits 1', {
    ...at,
    fix: 'Exit with 2, and write the reason to standard error.',
    edits: isPlain ? edits : undefined,
  });
}
