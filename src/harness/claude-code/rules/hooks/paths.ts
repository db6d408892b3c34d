// biome-ignore-all lint/suspicious/noTemplateCurlyInString: These texts are a shell's.

import path from 'node:path';
import type { Finding } from '../../../../core/inspection.js';
import type { HookCode } from '../../../shared/hooks/code.js';
import { belowAnyHome, type HomePath, homePathsIn } from '../../../shared/hooks/paths.js';
import { nodesOf, type ShellNode, variableIn } from '../../../shared/hooks/shell.js';
import { isInHome } from '../../../subject.js';
import type { Hook } from '../../config/declared.js';
import type { ClaudeSurvey } from '../../config/survey.js';
import { codeOfHook } from '../../inspect/hook-runs.js';
import { hooksInForce } from '../../inspect/in-force.js';
import type { ClaudeRule } from '../rule.js';
import { changeCommand, placeInCode } from './edits.js';
import { standInRule } from './stand-in-rule.js';

/** A shared hook that has a path in one person's home. */
export const hookHomePaths: ClaudeRule = {
  codes: ['hook-path'],
  check: (survey, trials) => ({
    findings: hooksInForce(survey, trials)
      .filter(({ source: { file } }) => !isInHome(file) && !path.isAbsolute(file) && !file.endsWith('.local.json'))
      .flatMap((hook) => codeOfHook(hook, survey).flatMap((code) => checkHomePaths(hook, code, survey))),
  }),
};

/** A container gives everyone the same home. */
const sharedHome = /^\/home\/(node|vscode|codespace|gitpod|runner|ubuntu|user|app|coder|agent|claude|jovyan)$/;

function checkHomePaths(hook: Hook, code: HookCode, { files }: ClaudeSurvey): Finding | [] {
  const prefix = hook.source.plugin?.prefix ?? '';
  const root = hook.source.plugin ? '"${CLAUDE_PLUGIN_ROOT}"' : '"$CLAUDE_PROJECT_DIR"';
  /** Finds the longest end of the path that is a file of the checkout, after the checkout's own folder. */
  const ownFile = ({ home, rest }: HomePath) =>
    (/^[~$]/.test(home) ? `${path.posix.basename(home)}/${rest}` : rest)
      .split('/')
      .map((_, index, parts) => parts.slice(index).join('/'))
      .find((end, index) => index > 0 && end.includes('/') && files.includes(prefix + end));
  // Dotfiles are linked into the home, and serve other projects from where they lie.
  const isOfDotfiles = ({ home, rest }: HomePath) =>
    /dot-?files|config|claude.*\.claude\//i.test(`${home}/${rest}`.replace(/(?<=\.claude\/).*/, ''));
  const found = [
    ...homePathsIn(code).filter((one) => !sharedHome.test(one.home) || ownFile(one)),
    ...homePathsIn(code, belowAnyHome).filter((one) => ownFile(one)?.startsWith('.claude/') && !isOfDotfiles(one)),
  ];
  const [first] = found;
  if (!first) return [];
  const own = ownFile(first);
  const canMend =
    code.start === 'command' && found.every((one) => /^[\w./-]+$/.test(ownFile(one) ?? '') && !isOfDotfiles(one));
  const isLostGuard =
    hook.event === 'PreToolUse' && !hook.entry.async && code.file === undefined && found.some((one) => !one.isRedirect);
  const mend = (command: string) =>
    found.reduce((text, one) => text.replace(one.text, () => `${root}/${ownFile(one)}`), command);
  return {
    code: 'hook-path',
    ...placeInCode(hook, code, first.line),
    subject: code.file ? first.home : hook.action,
    cause: first.home,
    ...(isLostGuard && { severity: 'error' }),
    message: `The ${hook.event} hook names a path in ${first.home}, which other people don't have.`,
    evidence: `It has ${first.text}${own ? `, and the repository has ${prefix}${own}` : ''}.`,
    fix: own
      ? `Write ${root}/${own}.`
      : `Start the path at ${root} or "$HOME", or move the hook to .claude/settings.local.json.`,
    edits: canMend ? changeCommand(hook, mend) : undefined,
  };
}

export const unquotedCause = 'unquoted root';

/** A plugin's root that a shell splits at a space, or doesn't expand at all. */
export const hookQuoting = standInRule({
  code: 'hook-path',
  question: "How a plugin's root reaches its hooks",
  suspect(hook, code) {
    const [unquoted, literal] = [unquotedRoots(hook, code), literalRoot(hook, code)];
    return (unquoted.length > 0 || literal !== undefined) && { unquoted, literal };
  },
  check(hook, { unquoted, literal }, { printed }) {
    if (literal && printed('quoted')?.[0] === '${CLAUDE_PLUGIN_ROOT}')
      return {
        severity: 'error',
        cause: 'single quotes',
        message: `The ${hook.event} hook can't find its script: a variable is not expanded in single quotes.`,
        evidence: "A stand-in got '${CLAUDE_PLUGIN_ROOT}' as it was written.",
        fix: 'Use double quotes.',
        edits: changeCommand(hook, (command) => command.replace(literal, () => `"${literal.slice(1, -1)}"`)),
      };
    const wasSplit = Number(printed('words')?.[0]) > 1;
    if (unquoted.length === 0 || !wasSplit) return undefined;
    return {
      cause: unquotedCause,
      // Few homes have a space, so only a lost guard is more than a note.
      severity: hook.event === 'PreToolUse' ? undefined : 'note',
      message: `The ${hook.event} hook fails for anyone whose plugins lie under a path with a space, since its root has no quotes.`,
      evidence: 'In a plugin under such a path, a stand-in got the unquoted root as several words.',
      fix: 'Put the path in double quotes.',
      edits: changeCommand(hook, (command) => unquoted.reduceRight(addQuotes, command)),
    };
  },
});

/** Puts a variable in double quotes, with the rest of its word if that is a plain path. */
function addQuotes(command: string, { node: { pos, end }, above: [word] }: ShellNode): string {
  const to = word?.pos === pos && /^[\w./-]*$/.test(command.slice(end, word.end)) ? word.end : end;
  return `${command.slice(0, pos)}"${command.slice(pos, to)}"${command.slice(to)}`;
}

/** Finds each unquoted use of the plugin's root in the command's words. A shell doesn't split an assignment. */
function unquotedRoots({ source }: Hook, [command]: HookCode[]): ShellNode[] {
  // A plugin in the home is installed already, and is somebody else's to mend.
  if (!source.plugin || isInHome(source.file) || !command?.shell) return [];
  return command.shell.nodes.filter(
    ({ node, above: [word, outer] }) =>
      variableIn(node) === 'CLAUDE_PLUGIN_ROOT' &&
      word?.type === 'Word' &&
      outer?.type === 'Command' &&
      !/^(echo|export)$/.test(outer.name?.value ?? ''),
  );
}

/** A script's path in single quotes, with the quotes. */
function literalRoot({ entry }: Hook, [command, ...started]: HookCode[]): string | undefined {
  if (!command?.shell || entry.args) return undefined;
  return nodesOf(command.shell, 'SingleQuoted').find(
    ({ node }) =>
      /^\$\{?CLAUDE_\w+\}?\/[\w ./-]+$/.test(node.value) && started.some(({ written }) => written === node.value),
  )?.node.text;
}
