import type { HookCode } from './code.js';

/** The script that a hook's command starts, if it is missing or not executable. Git ignores the files of `ignored`. */
export function brokenScript(code: [HookCode, ...HookCode[]], ignored: string[]): HookCode | undefined {
  const [command] = code;
  const isOptional = /(\[|test)\s+(! )?-[efrsx]\s|command -v|\bwhich\s|\|\|/.test(command.text);
  const script = code.find(
    ({ parent, file = '', start, mode }) =>
      parent === command &&
      start !== 'inline' &&
      (mode === undefined || (start === 'direct' && !(mode & 0o111))) &&
      // What is built or installed may be missing from a checkout and there when it is needed.
      !ignored.includes(file) &&
      !/(^|\/)(node_modules|\.?venv|dist|build|target|vendor)\//.test(file),
  );
  return (isOptional && script?.mode === undefined) || /\bchmod\b/.test(command.text) ? undefined : script;
}

/** A copy has no installed dependencies, no variables and little of the home, so some failures are only its own. */
export const needsMachine =
  /~\/|\$\{?(HOME|[A-Z_]+_(HOME|BIN|PATH))\b|\b(p?npm|npx|yarn|bunx?|uvx?|pipx|poetry|bundle|mise|docker|make|node_modules|venv|vendor|dist|build|target)\b/;
