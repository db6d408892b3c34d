import path from 'node:path';
import { stringsIn } from '../../../support/json.js';
import type { ConfigFile } from '../../shared/config/config-file.js';
import { findIgnoredScripts } from '../../shared/config/survey.js';
import { type HookCode, readHookCode } from '../../shared/hooks/code.js';
import { isInHome, type Subject, spell, statIn } from '../../subject.js';
import { type CodexHook, readHooks } from './hooks.js';
import { loadedHookFiles } from './plugin-programs.js';
import type { CodexPlugin } from './plugins.js';

/** A file that holds hooks. */
export interface HookSource {
  source: ConfigFile;
  plugin?: CodexPlugin;
  /** Whether another harness reads it too, so that some of it is not for Codex. */
  isShared: boolean;
  /** Whether it is one person's own: the home's, or one that git ignores. */
  isPersonal: boolean;
}

/** A hook that has a command, with what the disk shows of it. */
export interface CommandHook extends CodexHook, HookSource {
  command: string;
  code: [HookCode, ...HookCode[]];
  /** The scripts that it starts and that git ignores. */
  ignored: string[];
}

export function surveyHooks(subject: Subject, files: ConfigFile[], plugins: CodexPlugin[]) {
  const hasHooks = ({ value }: ConfigFile) => value?.hooks !== undefined;
  const describe = (sources: ConfigFile[], plugin?: CodexPlugin) =>
    sources.filter(hasHooks).map((source) => describeSource(subject, source, plugin));
  const hookSources = [
    ...describe(files),
    ...plugins.flatMap((plugin) => (plugin.isInstalled ? [] : describe(loadedHookFiles(plugin), plugin))),
  ];
  const hooks = hookSources.flatMap((from) =>
    readHooks(from.source, from.source.value?.hooks, ['hooks']).flatMap((hook): CommandHook | [] => {
      const [command] = stringsIn(hook.entry.command);
      if (!command?.trim() || hook.entry.type !== 'command') return [];
      const code = readHookCode(subject, command, foldersOf(subject, from));
      return { ...hook, ...from, command, code, ignored: findIgnoredScripts(subject, code) };
    }),
  );
  return { hookSources, hooks };
}

function describeSource(subject: Subject, source: ConfigFile, plugin?: CodexPlugin): HookSource {
  const isClaudeFile = /\/\.claude\/[^/]+$/.test(subject.locate(source.file) ?? '');
  const hasManifest = (name: string) => plugin && statIn(subject, path.posix.join(plugin.folder, name));
  const isShared = isClaudeFile || ['.claude-plugin', '.cursor-plugin'].some(hasManifest);
  const isPersonal = isInHome(source.file) || (subject.ignoredAmong?.([source.file]) ?? []).length > 0;
  return { source, plugin, isShared, isPersonal };
}

/** Codex doesn't set CLAUDE_PROJECT_DIR, but the script behind it is what the hook will run once it is mended. */
function foldersOf(subject: Subject, { source, plugin }: HookSource) {
  if (plugin) return { variables: { PLUGIN_ROOT: plugin.folder, CLAUDE_PLUGIN_ROOT: plugin.folder } };
  if (isInHome(source.file)) return { variables: { HOME: '~' } };
  return { cwd: '', variables: { CLAUDE_PROJECT_DIR: spell(subject, '') } };
}
