import path from 'node:path';
import type { Finding } from '../../../../core/inspection.js';
import { type Json, mapAt, stringsIn } from '../../../../support/json.js';
import { callsIn } from '../../../shared/hooks/code.js';
import {
  brokenScriptFinding,
  looksLikeMilliseconds,
  timeoutFinding,
  unreadArgsFinding,
  unreadIfFinding,
} from '../../../shared/hooks/findings.js';
import { findBrokenScript } from '../../../shared/hooks/scripts.js';
import { type EmptyRead, findEmptyReads, unsetReadFinding } from '../../../shared/hooks/variables.js';
import { fromTop, spell } from '../../../subject.js';
import type { CommandHook } from '../../config/hook-survey.js';
import type { CodexSurvey } from '../../config/survey.js';
import { setValue } from '../../config/toml-edits.js';
import { placeIn } from '../../config/toml-file.js';
import { codeOfHook, findLines } from './code.js';
import { type HookBehaviour, isOnTools } from './stand-ins.js';

const gitTop = '$(git rev-parse --show-toplevel)';

/** A file that another harness reads too is never edited. */
const setKey = ({ source, keys, entry, isShared }: CommandHook, key: string, value: Json) =>
  isShared ? undefined : setValue(source, [...keys, key], entry[key] ?? null, value);

/** A script that is missing or not executable. */
export function judgeScript(hook: CommandHook, survey: CodexSurvey): Finding | undefined {
  const script = findBrokenScript(hook.code, hook.ignored);
  if (!script?.file) return undefined;
  const folder = path.posix.dirname(hook.at.file);
  const guesses = [path.posix.join(folder, script.file), path.posix.join(folder, '..', script.file)];
  const meant = guesses.find((file) => survey.files.includes(file));
  const pathFix = meant && `A hook starts in the session's folder. Write "${gitTop}/${fromTop(survey, meant)}".`;
  return brokenScriptFinding(hook, script, { pathFix });
}

/** A file that everyone shares names a program in one person's home. */
export function judgePath(hook: CommandHook, survey: CodexSurvey): Finding | undefined {
  const { event, command, at, isPersonal, plugin } = hook;
  const inHome = (word = '') => /^(\/(Users|home)\/(?!Shared\/|linuxbrew\/)[^/$]+\/|[A-Z]:[\\/]Users[\\/])/.test(word);
  const inRepository = (word: string) =>
    [...word.matchAll(/[\\/]/g)]
      .map(({ index }) => word.slice(index + 1).replaceAll('\\', '/'))
      .find((rest) => rest.includes('/') && survey.files.includes(spell(survey, rest)));
  const [written] = callsIn(hook.code[0]).flatMap((words) =>
    words.filter((word, index) => inHome(word) && (index === 0 || /\.(sh|py|[cm]?[jt]s|rb)$/.test(word))),
  );
  if (written === undefined || isPersonal || /(\[|test)\s+(! )?-[efx]\s/.test(command)) return undefined;
  const rest = plugin ? undefined : inRepository(written);
  const quoted = [`'${written}'`, `"${written}"`, ` ${written}`].find((form) => ` ${command}`.includes(form));
  const mended = quoted && ` ${command}`.replace(quoted, () => `${quoted[0] === ' ' ? ' ' : ''}"${gitTop}/${rest}"`);
  const isPlain = rest && !/["$`]/.test(rest) && hook.code.length === 1;
  return {
    code: 'hook-path',
    ...at,
    subject: command,
    message: `The ${event} hook works only on one person's machine.`,
    evidence: `It starts ${written}, and its file is shared with everyone who has the repository.`,
    fix: rest ? `Write "${gitTop}/${rest}".` : 'Keep the program in the repository, or start it by its name.',
    cause: "a path in one person's home",
    edits: mended && isPlain ? setKey(hook, 'command', mended.slice(1)) : undefined,
  };
}

/** A variable or an argument that the hook reads and Codex doesn't give it. */
export function judgeVariables(hook: CommandHook, survey: CodexSurvey, seen: HookBehaviour): Finding[] {
  const { event, plugin } = hook;
  const configured = survey.configs.flatMap(({ value }) =>
    Object.keys(mapAt(mapAt(value?.shell_environment_policy).set)),
  );
  const isSet = (name: string) =>
    [...seen.variables, ...configured].includes(name) ||
    (Boolean(plugin) && /^(CLAUDE_)?PLUGIN_(ROOT|DATA)$/.test(name));
  const hasSubject = isOnTools(hook) || event === 'UserPromptSubmit';
  return findEmptyReads(hook.code, isSet, hasSubject).map((read) => {
    const found = unsetReadFinding(read, hook, 'Codex');
    if (read.field === '.tool_input.file_path' && !seen.patchKeys.includes('file_path'))
      return { ...found, fix: fromPatch };
    const isProjectFolder = read.kind === 'place' && /PROJECT|WORKSPACE|REPO/i.test(read.name);
    return { ...found, ...(isProjectFolder && mendProjectFolder(hook, read, survey)) };
  });
}

/** Replaces a variable such as CLAUDE_PROJECT_DIR by the top of the repository. */
function mendProjectFolder(
  hook: CommandHook,
  { name, code }: EmptyRead,
  survey: CodexSurvey,
): Pick<Finding, 'fix' | 'edits'> {
  const { command, at, isShared } = hook;
  if (!code.shell) return { fix: "Fall back on the cwd of the event's JSON." };
  const isInCommand = code.start === 'command';
  const variable = new RegExp(`("?)\\$(${name}\\b|\\{${name}\\})`, 'g');
  const mended = command.replace(variable, (_all, quote) => (quote ? `"${gitTop}` : `"${gitTop}"`));
  // Quotes around more than the path would be turned inside out.
  const isPlain =
    !command.includes("'") && (!command.includes('"') || !new RegExp(`(?<!")\\$\\{?${name}`).test(command));
  const isAtTop = fromTop(survey, at.file).startsWith('.codex/');
  return {
    fix: `Write ${isInCommand && !isShared ? `"${gitTop}"` : `"\${${name}:-${gitTop}}"`} in its place.`,
    edits: isInCommand && isPlain && isAtTop && mended !== command ? setKey(hook, 'command', mended) : undefined,
  };
}

const fromPatch =
  "Read the event's JSON from standard input, and take the paths from the patch in tool_input.command, after `*** Add File:` and `*** Update File:`.";

/** A hook for Claude Code's Edit and Write looks for a field that a patch doesn't have. */
export function judgePatchField(hook: CommandHook, seen: HookBehaviour): Finding | undefined {
  const isOnPatches = isOnTools(hook) && `${seen.firings(hook)}` === 'apply_patch' && !/mcp__/.test(hook.matcher ?? '');
  if (!isOnPatches || seen.patchKeys.length === 0 || seen.patchKeys.includes('file_path')) return undefined;
  const [read] = findLines(hook, /tool_input\b.{0,24}\bfile_path\b/);
  const text = codeOfHook(hook).replace(/\.codex\/|command -v/g, '');
  const hasOtherSource = /patch|codex|[."']command\b|\*\*\* |\bgit\b.*\b(diff|status|ls-files)\b/i.test(text);
  if (!read || hasOtherSource || hook.code.some(({ isOpaque }) => isOpaque)) return undefined;
  return {
    code: 'hook-variable',
    ...read.at,
    subject: read.code.file === undefined ? `tool_input.file_path in ${hook.command}` : 'tool_input.file_path',
    message: `The ${hook.event} hook reads tool_input.file_path, which Codex's patches don't have.`,
    evidence: `A stand-in got a patch whose tool_input has only ${seen.patchKeys.join(', ')}.`,
    fix: fromPatch,
    cause: 'tool_input.file_path',
  };
}

/** The keys of a hook that Codex reads in another way than was meant, or not at all. */
export function judgeKeys(hook: CommandHook, seen: HookBehaviour): Finding[] {
  const { timeout } = hook.entry;
  const args = stringsIn(hook.entry.args);
  const at = (key: string) => placeIn(hook.source, [...hook.keys, key]);
  const findings: Finding[] = [];
  if (looksLikeMilliseconds(timeout) && seen.ran('seconds'))
    findings.push({
      ...timeoutFinding(hook, 'timeout', at('timeout'), timeout),
      edits: setKey(hook, 'timeout', timeout / 1000),
    });
  if (hook.entry.if && seen.ran('if') && !hook.isShared)
    findings.push(unreadIfFinding('Codex', hook, at('if'), "Remove it, and have the command check the event's JSON."));
  if (args.length > 0 && !seen.getsArguments)
    findings.push(unreadArgsFinding('Codex', { ...hook, command: [hook.command, ...args].join(' ') }, at('args')));
  return findings;
}
