import path from 'node:path';
import { isInside } from '../../../support/files.js';
import { isMap, type Json, listAt, stringsIn } from '../../../support/json.js';
import { expandBraces } from '../../../support/path-pattern.js';
import type { Prohibition, Prohibitions } from '../../guarding.js';
import { absolutePathOf, type RealFolders, realFoldersOf } from '../../shared/config/real-paths.js';
import { valueAt } from '../../shared/config/saved-json.js';
import { splitRule } from '../../shared/policy/route-rules.js';
import { type Subject, statIn } from '../../subject.js';
import { hooksIn, permissionRulesIn } from './declared.js';
import { absolutePath, writingTools } from './sample-calls.js';
import { scriptOf } from './scripts.js';
import { readSettings, type SettingsFile } from './survey.js';

export const readingTools = ['Read', 'Grep', 'Glob'];

/** The folder from which a settings file's own paths start. */
export const baseOf = ({ scope }: SettingsFile, where: RealFolders): string =>
  scope === 'userSettings' ? absolutePathOf(where, '~/.claude') : where.origin;

export function prohibitions(subject: Subject): Prohibitions {
  const where = realFoldersOf(subject);
  const { settings, settingsAbove } = readSettings(subject);
  // The rules of a folder above don't hold here. They are tried all the same, so that their author learns of it.
  const above = settingsAbove.map((source) => ({
    source: { ...source, scope: 'projectSettings' as const },
    where: { ...where, origin: path.resolve(where.origin, source.file, '../..') },
  }));
  return {
    stated: [...settings.map((source) => ({ source, where })), ...above].flatMap((own) => [
      ...denyRules(own.source, own.where, subject),
      ...sandboxPaths(own.source, own.where),
    ]),
    scripts: settings.flatMap(hooksIn).flatMap((hook) => scriptOf(subject, hook)?.file ?? []),
  };
}

function denyRules(source: SettingsFile, where: RealFolders, subject: Subject): Prohibition[] {
  const rules = permissionRulesIn(source)
    .filter(({ behaviour }) => behaviour === 'deny')
    .map(({ file, line, text }) => {
      const { tool, specifier } = splitRule(text);
      return { at: { file, line, text }, kind: kindOfTool(tool), specifier: specifier.trim() };
    });
  const meant = (specifier: string) => pathMeant(specifier, source, where, subject);
  const exceptions = rules.filter(({ kind, specifier }) => kind !== 'run' && specifier.startsWith('!'));
  return rules.flatMap((rule): Prohibition[] => {
    const { at, kind, specifier } = rule;
    if (kind === undefined || specifier === '') return [{ at, pattern: '' }];
    if (kind === 'run') return [{ at, kind, pattern: specifier.replace(/:\*/g, ' *') }];
    if (exceptions.includes(rule)) return [];
    const except = exceptions.filter((other) => other.kind === kind).map((other) => meant(other.specifier.slice(1)));
    return expandBraces(specifier).map((written) => {
      const isAtAnyDepth = /^(\.\/)?(?!\.\.?\/?$|~\/?$)[^/]+\/?$/.test(written);
      return { at, kind, pattern: meant(written) + (written.endsWith('/') ? '/' : ''), isAtAnyDepth, except };
    });
  });
}

const kindOfTool = (tool: string): Prohibition['kind'] =>
  tool === 'Bash' ? 'run' : readingTools.includes(tool) ? 'read' : writingTools.includes(tool) ? 'write' : undefined;

/** One leading slash means the settings' own folder, but people often write it for the root, and `$HOME` for `~`. */
function pathMeant(specifier: string, source: SettingsFile, where: RealFolders, subject: Subject): string {
  const written = specifier.replace(/^\$\{?HOME\}?\//, '~/');
  if (!/^\/(?!\/)/.test(written)) return absolutePathOf(where, written);
  const isOfSystem = absolutePath.test(written) && !statIn(subject, written.split('/')[1] ?? '');
  const isReal = [where.top, ...where.homes].some((folder) => folder !== '/' && isInside(folder, written));
  return isReal || isOfSystem ? path.resolve(written) : path.resolve(baseOf(source, where), `.${written}`);
}

function sandboxPaths(source: SettingsFile, where: RealFolders): Prohibition[] {
  const absolute = (written: string) => absolutePathOf(where, written, baseOf(source, where));
  const listed = (kind: 'read' | 'write', keys: string[], except: string[] = []) =>
    listAt(valueAt(source.value, ['sandbox', ...keys])).flatMap((entry, index) =>
      stringsIn(deniedPath(entry)).map((written) => ({
        at: { file: source.file, line: source.lineOf(['sandbox', ...keys, index]), text: `${keys[1]}: ${written}` },
        kind,
        pattern: absolute(written) + (written.endsWith('/') ? '/' : ''),
        except,
      })),
    );
  const allowed = stringsIn(valueAt(source.value, ['sandbox', 'filesystem', 'allowRead'])).map(absolute);
  return [
    ...listed('read', ['filesystem', 'denyRead'], allowed),
    ...listed('read', ['credentials', 'files']),
    ...listed('write', ['filesystem', 'denyWrite']),
  ];
}

const deniedPath = (entry: Json): Json | undefined => (isMap(entry) ? entry.path : entry);
