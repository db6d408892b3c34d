import path from 'node:path';
import { stringsIn } from '../../../support/json.js';
import type { Prohibition, Prohibitions } from '../../guarding.js';
import { absolutePathOf, realFoldersOf } from '../../shared/config/real-paths.js';
import { valueAt } from '../../shared/config/saved-json.js';
import { hookScriptsOf } from '../../shared/config/survey.js';
import { splitRule } from '../../shared/policy/route-rules.js';
import { filesUnder, prefixesUp, readText, type Subject } from '../../subject.js';
import { parseSettings, settingsNames } from '../config/files.js';
import { hooksIn, withCode } from '../config/hooks.js';
import { readProgramFile } from '../config/program-files.js';
import { asClaudeRule, denyRulesIn, lineIn, userSettingsFile } from '../routes/settings.js';

const kinds: Record<string, Prohibition['kind']> = { Read: 'read', Edit: 'write', Bash: 'run' };

/** What Copilot's own settings files forbid, whether or not it obeys them. Claude Code's harness covers .claude/. */
export function prohibitions(subject: Subject): Prohibitions {
  const where = realFoldersOf(subject);
  const settingsFiles = [
    ...prefixesUp(subject).flatMap((prefix) => settingsNames.map((file) => prefix + file)),
    ...(subject.hasHome ? [userSettingsFile] : []),
  ];
  const own = settingsFiles.filter((file) => !file.includes('.claude/'));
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
    const denied = stringsIn(valueAt(settings, keys));
    const paths = denied.map((written, index): Prohibition => {
      const at = { file, line: lineIn(text, [...keys, index]), text: `deniedPaths: ${written}` };
      return { at, kind: 'read', pattern: pathOf(written) };
    });
    return [...rules, ...paths];
  });
  return { stated, scripts: findHookScripts(subject, settingsFiles) };
}

function findHookScripts(subject: Subject, settingsFiles: string[]): string[] {
  const folders = [...prefixesUp(subject).map((prefix) => `${prefix}.github/hooks`), '~/.copilot/hooks'];
  const hookFiles = folders.flatMap((folder) => filesUnder(subject, folder)).filter((file) => file.endsWith('.json'));
  const hooks = [...settingsFiles, ...hookFiles].flatMap((file) => hooksIn(readProgramFile(subject, file)));
  return hookScriptsOf(hooks.map((hook) => withCode(subject, hook))).map(({ file }) => file);
}
