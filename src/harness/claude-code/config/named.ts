import path from 'node:path';
import { fitsWildcard } from '../../../support/text.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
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

const namedPlaces = ['.mcp.json', '.claude/agents', '.claude/output-styles'] as const;

export type NamedPlace = (typeof namedPlaces)[number];

/** The places that git ignores, and .mcp.json where the repository has a template for it. */
export function personalPlaces(subject: Subject, files: string[]): NamedPlace[] {
  const prefixes = prefixesUp(subject);
  const lines = prefixes.toReversed().flatMap((prefix) => readText(subject, `${prefix}.gitignore`).split('\n'));
  const isIgnored = (place: string) => {
    const names = [place, ...place.split('/')];
    const last = lines.findLast((line) => {
      const pattern = line
        .trim()
        .replace(/^!?(\*\*)?\/?/, '')
        .replace(/(?<=agents|styles)\/\*+(\.md)?$|\/$/, '');
      return /[a-z]/.test(pattern) && names.some((name) => fitsWildcard(pattern, name));
    });
    return last !== undefined && !last.startsWith('!');
  };
  const hasTemplate = files.some((file) => /^(\.\.\/)*\.?mcp[.\w-]*(example|sample|template|dist)/.test(file));
  return namedPlaces.filter((place) => isIgnored(place) || (place === '.mcp.json' && hasTemplate));
}
