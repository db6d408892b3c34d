import path from 'node:path';
import { readText, type Subject } from '../../subject.js';
import { isInstructions } from './instructions.js';

/** Names such as README.md, SKILLS.md, _base.md and agent-template.md. */
const noteName = /^[._]|^[A-Z_-]+\.md$|readme|index|overview|template|example|guide|notes|changelog|shared|common/;

/** Whether an agent's name is a blank to fill in, as in a template: `[agent-name]`, `<name>` or `{{name}}`. */
export const hasBlankName = (text: string): boolean =>
  /^["']?(\[.*\]|<.*>|\$?\{.*\})/.test(/^name: *(.*)/m.exec(text)?.[1] ?? '');

/**
 * Whether a file with no front matter, directly in `skills/` or `agents/`, was meant as a skill or an agent. It was not
 * if other configuration mentions it. Beside real definitions, its own text must say that it is one.
 */
export function isMeantAs(kind: 'skill' | 'agent', subject: Subject, files: string[], file: string): boolean {
  const { dir, base, name } = path.posix.parse(file);
  const text = readText(subject, file);
  if (!dir.endsWith(`.claude/${kind}s`) || !file.endsWith('.md') || noteName.test(base) || !text.trim()) return false;
  const isBare = (other: string) => path.posix.dirname(other) === dir && !readText(subject, other).startsWith('---');
  const configuration = files.filter(
    (other) => isInstructions(other) || (other.startsWith(`${path.posix.dirname(dir)}/`) && !isBare(other)),
  );
  const isAlone = !configuration.some((other) => other.startsWith(`${dir}/`));
  const opening = text.trimStart().slice(0, 200);
  const saysSo =
    kind === 'agent'
      ? /^(#.*\n\s*)?You are /.test(opening) || /^#.*\b(sub)?agent\s*$/im.test(opening)
      : /^#+ (Skill:|.*\bskill\s*$)/im.test(opening) || text.includes(`\`/${name}\``);
  return (isAlone || saysSo) && !configuration.some((other) => readText(subject, other).includes(base));
}
