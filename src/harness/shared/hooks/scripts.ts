import type { HookCode } from './code.js';

/** Such a file may be missing from a checkout and there when it is needed. */
export const isBuiltOrInstalled = (file: string): boolean =>
  /(^|\/)(node_modules|\.?venv|dist|build|target|vendor)\//.test(file);

/** Finds a script of the hook's command that is missing or not executable. `ignored` lists those that git ignores. */
export function findBrokenScript(code: [HookCode, ...HookCode[]], ignored: string[]): HookCode | undefined {
  const [command] = code;
  const isOptional = /(\[|test)\s+(! )?-[efrsx]\s|command -v|\bwhich\s|\|\|/.test(command.text);
  const script = code.find(
    ({ parent, file = '', start, mode }) =>
      parent === command &&
      start !== 'inline' &&
      (mode === undefined || (start === 'direct' && !(mode & 0o111))) &&
      !ignored.includes(file) &&
      !isBuiltOrInstalled(file),
  );
  return (isOptional && script?.mode === undefined) || /\bchmod\b/.test(command.text) ? undefined : script;
}

/** Matches code that may fail only in probe's copy, which has no installed packages, no variables and little of the home. */
export const needsMachine =
  /~\/|\$\{?(HOME|[A-Z_]+_(HOME|BIN|PATH))\b|\b(p?npm|npx|yarn|bunx?|uvx?|pipx|poetry|bundle|mise|docker|make|node_modules|venv|vendor|dist|build|target)\b/;
