import path from 'node:path';
import type { Prohibition, Prohibitions } from '../../guarding.js';
import { mapAt, stringsIn } from '../../shared/config/config-file.js';
import { absolutePathOf, realFoldersOf } from '../../shared/config/real-paths.js';
import { splitRule } from '../../shared/policy/route-rules.js';
import { filesUnder, prefixesUp, readText, type Subject } from '../../subject.js';
import { type Hook, hooksIn, withCode } from '../config/hooks.js';
import { readProgramFile } from '../config/program-files.js';
import { asClaudeRule, denyRulesIn, folderSettings, lineIn, parseSettings, userSettingsFile } from './settings.js';

const kinds: Record<string, Prohibition['kind']> = { Read: 'read', Edit: 'write', Bash: 'run' };

/** The settings files that lie in the folder, above it and in the home, there or not. */
const settingsFilesOf = (subject: Subject): string[] => [
  ...prefixesUp(subject).flatMap((prefix) => folderSettings.map((file) => prefix + file)),
  ...(subject.hasHome ? [userSettingsFile] : []),
];

/** What Copilot's own settings files forbid, heeded or not. Claude Code's harness states the goals of its files. */
export function prohibitions(subject: Subject): Prohibitions {
  const where = realFoldersOf(subject);
  const own = settingsFilesOf(subject).filter((file) => !file.includes('.claude/'));
  const stated = own.flatMap((file): Prohibition[] => {
    const text = readText(subject, file);
    const settings = parseSettings(text);
    const folder = file === userSettingsFile ? where.origin : path.resolve(where.origin, file, '../../..');
    const pathOf = (written: string) => absolutePathOf(where, written, folder) + (written.endsWith('/') ? '/' : '');
    const rules = denyRulesIn(settings).map((rule): Prohibition => {
      const at = { file, line: lineIn(text, rule.keys), text: rule.text };
      const { tool, specifier } = splitRule(asClaudeRule(rule.text));
      const kind = kinds[tool];
      if (kind === undefined || specifier === '') return { at, pattern: '' };
      if (kind === 'run') return { at, kind, pattern: specifier.replace(/:\*/g, ' *') };
      return { at, kind, pattern: pathOf(specifier), isAtAnyDepth: /^(\.\/)?[^/]+$/.test(specifier) };
    });
    const keys = ['sandbox', 'userPolicy', 'filesystem', 'deniedPaths'];
    const denied = stringsIn(mapAt(mapAt(mapAt(settings.sandbox).userPolicy).filesystem).deniedPaths);
    const paths = denied.map((written, index): Prohibition => {
      const at = { file, line: lineIn(text, [...keys, index]), text: `deniedPaths: ${written}` };
      return { at, kind: 'read', pattern: pathOf(written) };
    });
    return [...rules, ...paths];
  });
  return { stated, scripts: scriptsOf(hooksOf(subject)) };
}

function hooksOf(subject: Subject): Hook[] {
  const folders = [...prefixesUp(subject).map((prefix) => `${prefix}.github/hooks`), '~/.copilot/hooks'];
  const hookFiles = folders.flatMap((folder) => filesUnder(subject, folder)).filter((file) => file.endsWith('.json'));
  return [...settingsFilesOf(subject), ...hookFiles]
    .flatMap((file) => hooksIn(readProgramFile(subject, file)))
    .map((hook) => withCode(subject, hook));
}

export const scriptsOf = (hooks: Hook[]): string[] =>
  hooks
    .flatMap(({ code }) => code ?? [])
    .flatMap(({ file, start, mode }) => (file && start !== 'inline' && mode !== undefined ? file : []));
