import path from 'node:path';
import { type HookCode, readHookCode, readsInput, withoutComments } from '../../shared/hooks/code.js';
import { readText, type Subject } from '../../subject.js';
import type { Hook } from './declared.js';

const folder = '.claude/hooks/';
/** Where a script may be registered, installed or explained. */
const mayName =
  /^(\.[^/]+\/.*|(scripts|bin|tools|docs)\/.*)\.(jsonc?|md|sh|py|[cm]?[jt]s|ya?ml|toml|example|template)$|^[^/]+$/;

/** The scripts of the hooks' folder that read a call and refuse it, and whose names are found nowhere else. */
export function unnamedGuards(subject: Subject, hookCode: Map<Hook, HookCode[]>): string[] {
  const started = [...hookCode.values()].flat();
  // Without shared settings, each person registers hooks in a file of their own. A dispatcher may start any script.
  const isDispatcher = ({ text }: HookCode) =>
    /\*\.\w+"?; *do|hooks"?\/\*|\b(glob|listdir|iterdir|readdir|run-parts)/.test(text);
  if (!subject.files.includes('.claude/settings.json') || started.some(isDispatcher)) return [];
  const guards = subject.files
    .filter((file) => file.startsWith(folder) && /^[a-z][\w-]*\.(sh|py|[cm]?js)$/.test(file.slice(folder.length)))
    .filter(
      (file) => !/test|example|sample|template|old|disabled/.test(file) && started.every((code) => code.file !== file),
    )
    .filter((file) => {
      const [, code] = readHookCode(subject, `./${file}`, { cwd: '', variables: {} });
      const text = code ? withoutComments(code) : '';
      return code && readsInput(code) && /\btool_input\b/.test(text) && /\bexit[ (]2\b/.test(text);
    });
  if (guards.length === 0) return [];
  const texts = subject.files
    .filter((file) => mayName.test(file))
    .map((file) => ({ file, text: readText(subject, file) }));
  return guards.filter((guard) => {
    const { name } = path.posix.parse(guard);
    return [...texts, ...started].every(({ file, text }) => file === guard || !text.includes(name));
  });
}
