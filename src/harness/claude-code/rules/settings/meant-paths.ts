import { escapeRegex } from '../../../../support/text.js';
import type { PermissionRule } from '../../config/declared.js';
import { systemFolders } from '../../config/sample-calls.js';
import type { ClaudeSurvey } from '../../config/survey.js';

/** Folders that a machine or a container often has at its root, even if the project has one of the same name. */
const atRoot = [
  ...systemFolders,
  ...['bin', 'sbin', 'lib', 'lib64', 'boot', 'dev', 'proc', 'sys', 'run', 'srv', 'tmp', 'mnt', 'media', 'nix'],
  ...['app', 'code', 'config', 'data', 'secrets', 'work', 'workspace', 'workspaces'],
  ...['Applications', 'Library', 'System', 'Volumes'],
];

/** Gives the rule with the path or command that its author meant, if that differs, and says why. */
export function withMeantPaths(
  { text, file }: Pick<PermissionRule, 'text' | 'file'>,
  { files, settings }: Pick<ClaudeSurvey, 'files' | 'settings'>,
): { texts: string[]; why: string } | undefined {
  const [, tool, pattern = ''] = /^(Bash|Read|Edit|Write|MultiEdit)\((.+)\)$/.exec(text) ?? [];
  if (!tool) return undefined;
  const meant = (paths: string[], why: string) => ({ texts: paths.map((one) => `${tool}(${one})`), why });
  if (tool === 'Bash') {
    const [, , command, end = ''] = /^(["'])([a-z][\w-]* [^"']+)\1(:\*| \*)?$/.exec(pattern) ?? [];
    if (command) return meant([command + end], 'A command takes no quotes around it.');
    // Only between a subcommand and a flag is `.*` surely no part of a file's name.
    const [, start, flags] = /^([a-z]+(?: [a-z-]+)+)\.\*(-[\w -]+)(?:\.\*|:\*|\*)?$/.exec(pattern) ?? [];
    return start
      ? meant([`${start} ${flags}*`, `${start} * ${flags}*`], 'A rule is no regular expression: its dot is literal.')
      : undefined;
  }
  // A backslash before a dot or a bracket may be an escape, which works.
  if (/^(\.\\\.?|\*\*\\\.?)?[\w.*-]+(\\[\w*][\w.*-]*)*$/.test(pattern) && pattern.includes('\\'))
    return meant([pattern.replaceAll('\\', '/')], 'A path takes forward slashes.');
  const quoted = /^(["'`])([^"'`]+)\1$/.exec(pattern)?.[2];
  if (quoted) return meant([quoted], 'A path takes no quotes.');
  const listed = pattern.split(/, ?|\|/);
  if (listed.length > 1 && listed.every((one) => /^[^\s{}[\]]*[./*][^\s{}[\]]*$/.test(one)))
    return meant(listed, 'A rule takes one path.');

  const first = /^\/\/([^/]*\w\w[^/]*)/.exec(pattern)?.[1];
  const isOfProject = settings.some((source) => source.file === file && /^(project|local)/.test(source.scope));
  if (first === undefined || !isOfProject) return undefined;
  const glob = new RegExp(`^${first.split('*').map(escapeRegex).join('[^/]*')}(/|$)`);
  // Git usually ignores an .env file, so the checkout may have none.
  const isHere = /^\.env\b/.test(first) || files.some((name) => glob.test(name));
  return isHere && !atRoot.some((name) => glob.test(name))
    ? meant([pattern.slice(1)], "Two leading slashes mean the machine's root, and one the project's.")
    : undefined;
}
