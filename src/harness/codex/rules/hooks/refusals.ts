import type { Finding, Place } from '../../../../core/inspection.js';
import { callsIn, type HookCode } from '../../../shared/hooks/code.js';
import type { CommandHook } from '../../config/hook-survey.js';
import { setValue } from '../../config/toml-edits.js';
import { placeIn } from '../../config/toml-file.js';
import { codeOfHook, findLines } from './code.js';
import type { HookBehaviour } from './stand-ins.js';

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
  const text = codeOfHook(hook);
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
export function judgeRefusal(hook: CommandHook, seen: HookBehaviour): Finding | undefined {
  const refusal = hook.event === 'PreToolUse' ? findRefusal(hook) : undefined;
  if (!refusal || !seen.letsThrough(refusal.way)) return undefined;
  const { way, at, fix, edits } = refusal;
  return {
    code: 'hook-output',
    ...at,
    subject: `${wordings[way]}: ${at.file === hook.at.file ? hook.command : at.file}`,
    message: `The PreToolUse hook ${wordings[way]}, which doesn't stop the call.`,
    evidence: 'A stand-in did the same, and the command ran.',
    severity: 'error',
    cause: way,
    fix,
    edits,
  };
}

const wordings = {
  async: 'runs in the background',
  ask: 'answers "ask"',
  silent: 'exits 2 with nothing on standard error',
  'exit-1': 'exits 1',
};

type DoubtfulRefusal = { way: keyof typeof wordings; at: Place } & Pick<Finding, 'fix' | 'edits'>;

function findRefusal(hook: CommandHook): DoubtfulRefusal | undefined {
  const text = codeOfHook(hook);
  const [blocks] = findLines(hook, exitsWith(2));
  if (hook.entry.async === true && (blocks || /["']deny\\?["']/.test(text)))
    return { way: 'async', at: placeIn(hook.source, [...hook.keys, 'async']), fix: 'Remove async.' };
  const [asks] = findLines(hook, /permissionDecision\W+ask\b/);
  // A script that names Codex may keep that answer for another harness.
  if (asks && !/codex/i.test(text.replace(/\.codex\//g, '')))
    return { way: 'ask', at: asks.at, fix: 'Answer "deny", or write a prefix_rule with decision = "prompt".' };
  if (hook.code.some(({ isOpaque }) => isOpaque)) return undefined;
  if (blocks && isSilent(hook))
    return { way: 'silent', at: blocks.at, fix: 'Write the reason to standard error before it exits.' };
  return findExitWithOne(hook, text);
}

/** An exit with status 1 that is meant as a refusal, in a hook that has no other way to block. */
function findExitWithOne(hook: CommandHook, text: string): DoubtfulRefusal | undefined {
  const returnsStatus = exitsWithMain.test(text) && !/\breturn (?![01]\b).*\S/.test(text);
  if (mayBlock.test(returnsStatus ? text.replace(exitsWithMain, '') : text)) return undefined;
  const failures = [
    ...findLines(hook, exitsWith(1)).filter(
      ({ text: line, around }) => refuses.test(around) || !(isOwnError.test(around) || /\|\|\s*exit 1/.test(line)),
    ),
    ...[exitsWithText, ...(returnsStatus ? [/\breturn 1\b/] : [])]
      .flatMap((end) => findLines(hook, end))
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
  const fix = 'Exit with 2, and write the reason to standard error.';
  return { way: 'exit-1', at, fix, edits: isPlain ? edits : undefined };
}
