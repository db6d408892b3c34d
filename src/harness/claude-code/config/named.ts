import path from 'node:path';
import { readFrontMatter } from '../../front-matter.js';
import { prefixesUp, readText, type Subject } from '../../subject.js';

// What a setting can name, other than skills and agents.

export interface OutputStyle {
  file: string;
  name: string;
}

export function outputStylesIn(subject: Subject, files: string[]): OutputStyle[] {
  const folders = [...prefixesUp(subject), '~/'].map((prefix) => `${prefix}.claude/output-styles/`);
  return files
    .filter((file) => file.endsWith('.md') && folders.some((folder) => file.startsWith(folder)))
    .map((file) => ({
      file,
      name: String(readFrontMatter(readText(subject, file)).values.name ?? path.posix.basename(file, '.md')),
    }));
}

/** Whether each person makes their own .mcp.json: git ignores that file, or the repository has a template for it. */
export const hasPersonalServers = (subject: Subject, files: string[]): boolean =>
  prefixesUp(subject).some(
    (prefix) =>
      /^[^#!\n]*mcp\*?(\.json|\.?\*)\*?\s*$/m.test(readText(subject, `${prefix}.gitignore`)) ||
      files.some(
        (file) =>
          file.startsWith(prefix) && /^\.?mcp[.\w-]*(example|sample|template|dist)/.test(file.slice(prefix.length)),
      ),
  );
