import path from 'node:path';
import type { Finding } from '../../../../core/inspection.js';
import type { Json } from '../../../../support/json.js';
import { mapAt, stringsIn } from '../../../shared/config/config-file.js';
import { callsIn } from '../../../shared/hooks/code.js';
import { brokenScript } from '../../../shared/hooks/scripts.js';
import { emptyReadFinding, emptyReads } from '../../../shared/hooks/variables.js';
import { fromTop, spell } from '../../../subject.js';
import type { CommandHook } from '../../config/hook-survey.js';
import { placeIn } from '../../config/hooks.js';
import type { CodexSurvey } from '../../config/survey.js';
import { setValue } from '../../config/toml-edits.js';
import { linesFitting, wholeCode } from './refusals.js';
import { isOnTools, type Shown } from './stand-ins.js';

const gitTop = '$(git rev-parse --show-toplevel)';

const setKey = ({ source, keys, entry, isShared }: CommandHook, key: string, value: Json) =>
  isShared ? undefined : setValue(source, [...keys, key], entry[key] ?? null, value);

/** What the disk alone shows of a hook's script. */
export function judgeScript(hook: CommandHook, survey: CodexSurvey): Finding | undefined {
  const { event, command, at, code, ignored } = hook;
  const script = brokenScript(code, ignored);
  if (!script?.file) return undefined;
  const found = { code: 'hook-failed', ...at, subject: command } as const;
  if (script.mode !== undefined)
    return {
      ...found,
      message: `The ${event} hook can't run: ${script.file} is not executable.`,
      evidence: `Its mode is ${(script.mode & 0o777).toString(8)}.`,
      fix: `chmod +x ${script.file}, and commit that.`,
      edits: [{ file: script.file, kind: 'make-executable' }],
    };
  const folder = path.posix.dirname(at.file);
  const meant = [folder, `${folder}/..`]
    .map((start) => path.posix.join(start, script.file ?? ''))
    .find((file) => survey.files.includes(file));
  return {
    ...found,
    message: `The ${event} hook can't run: ${script.file} is missing.`,
    evidence: 'There is no such file.',
    fix: meant
      ? `A hook starts in the session's folder. Write "${gitTop}/${fromTop(survey, meant)}".`
      : 'Correct the path, or add the script.',
  };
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

export function judgeVariables(hook: CommandHook, survey: CodexSurvey, shown: Shown): Finding[] {
  const { event, at, command, plugin } = hook;
  const configured = survey.configs.flatMap(({ value }) =>
    Object.keys(mapAt(mapAt(value?.shell_environment_policy).set)),
  );
  const isSet = (name: string) =>
    [...shown.variables, ...configured].includes(name) ||
    (Boolean(plugin) && /^(CLAUDE_)?PLUGIN_(ROOT|DATA)$/.test(name));
  const hasSubject = isOnTools(hook) || event === 'UserPromptSubmit';
  return emptyReads(hook.code, isSet, hasSubject).map((read) => {
    const evidence = 'A stand-in hook got no arguments and no such variable, and the event on standard input.';
    const found = emptyReadFinding(read, { event, at, title: 'Codex' }, evidence);
    const isInCommand = read.code.start === 'command';
    const subject = isInCommand ? `${found.subject} in ${command}` : found.subject;
    if (read.field === '.tool_input.file_path' && !shown.patchKeys.includes('file_path'))
      return { ...found, subject, fix: fromPatch };
    if (read.kind !== 'place' || !/PROJECT|WORKSPACE|REPO/i.test(read.name)) return { ...found, subject };
    const mended = command.replace(new RegExp(`("?)\\$(${read.name}\\b|\\{${read.name}\\})`, 'g'), (_all, quote) =>
      quote ? `"${gitTop}` : `"${gitTop}"`,
    );
    // Quotes around more than the path would be turned inside out.
    const isPlain =
      !command.includes("'") && (!command.includes('"') || !new RegExp(`(?<!")\\$\\{?${read.name}`).test(command));
    const isAtTop = fromTop(survey, at.file).startsWith('.codex/');
    return {
      ...found,
      subject,
      fix: `Write ${isInCommand && !hook.isShared ? `"${gitTop}"` : `"\${${read.name}:-${gitTop}}"`} in its place.`,
      ...(!read.code.shell && { fix: "Fall back on the cwd of the event's JSON." }),
      edits: isInCommand && isPlain && isAtTop && mended !== command ? setKey(hook, 'command', mended) : undefined,
    };
  });
}

const fromPatch =
  "Read the event's JSON from standard input, and take the paths from the patch in tool_input.command, after `*** Add File:` and `*** Update File:`.";

/** A hook for Claude Code's Edit and Write looks for a field that a patch doesn't have. */
export function judgePatchField(hook: CommandHook, shown: Shown): Finding | undefined {
  const isOnPatches =
    isOnTools(hook) && `${shown.firings(hook)}` === 'apply_patch' && !/mcp__/.test(hook.matcher ?? '');
  if (!isOnPatches || shown.patchKeys.length === 0 || shown.patchKeys.includes('file_path')) return undefined;
  const [read] = linesFitting(hook, /tool_input\b.{0,24}\bfile_path\b/);
  const text = wholeCode(hook).replace(/\.codex\/|command -v/g, '');
  const hasOtherSource = /patch|codex|[."']command\b|\*\*\* |\bgit\b.*\b(diff|status|ls-files)\b/i.test(text);
  if (!read || hasOtherSource || hook.code.some(({ isOpaque }) => isOpaque)) return undefined;
  return {
    code: 'hook-variable',
    ...read.at,
    subject: read.code.file === undefined ? `tool_input.file_path in ${hook.command}` : 'tool_input.file_path',
    message: `The ${hook.event} hook reads tool_input.file_path, which Codex's patches don't have.`,
    evidence: `A stand-in got a patch whose tool_input has only ${shown.patchKeys.join(', ')}.`,
    fix: fromPatch,
    cause: 'tool_input.file_path',
  };
}

/** The keys of a hook that Codex reads in another way than was meant, or not at all. */
export function judgeKeys(hook: CommandHook, shown: Shown): Finding[] {
  const { event, entry, source, keys, command } = hook;
  const about = (key: string) => ({ ...placeIn(source, [...keys, key]), subject: `${event} ${command}`, cause: key });
  const findings: Finding[] = [];
  const { timeout } = entry;
  // Whole hours and half hours are meant as they stand.
  if (typeof timeout === 'number' && timeout >= 2000 && timeout % 1000 === 0 && shown.ran('seconds'))
    if (timeout % 1800 !== 0 || timeout >= 90_000)
      findings.push({
        code: 'hook-timeout',
        ...about('timeout'),
        message: `The ${event} hook may hold up a session for ${Math.round(timeout / 60)} minutes.`,
        evidence: 'A stand-in with a timeout of 50 ran for more than 50 milliseconds.',
        fix: `Write it in seconds: ${timeout / 1000}.`,
        edits: setKey(hook, 'timeout', timeout / 1000),
      });
  if (entry.if && shown.ran('if') && !hook.isShared)
    findings.push({
      code: 'hook-condition',
      ...about('if'),
      message: `Codex doesn't read "if", so the ${event} hook runs for everything that its matcher catches.`,
      evidence: 'A stand-in with "if": "Bash(git *)" ran for another command.',
      fix: "Remove it, and have the command check the event's JSON.",
      severity: 'warning',
    });
  if (stringsIn(entry.args).length > 0 && !shown.getsArguments)
    findings.push({
      code: 'hook-failed',
      ...about('args'),
      subject: [command, ...stringsIn(entry.args)].join(' '),
      message: `Codex doesn't read "args", so the ${event} hook runs without them.`,
      evidence: 'A stand-in with args got no arguments.',
      fix: 'Write them into the command.',
    });
  return findings;
}
