import { groupBy } from '../../support/json.js';
import { readFrontMatter } from '../front-matter.js';
import { proseStarter } from '../prose-starter.js';
import { readText, type Subject } from '../subject.js';

export const starter = proseStarter({
  ownFiles: /^\.github\/((skills|agents|instructions|hooks|copilot)\/|(mcp|lsp)\.json$|copilot-instructions\.md$)/,
  skillFolders: () => ['.github/skills', '.agents/skills', '.claude/skills'],
  instructions(subject) {
    const always = /^(\.github\/copilot-instructions|AGENTS|CLAUDE|GEMINI)\.md$/;
    const files = subject.files.filter((file) => always.test(file) || isUnscoped(file, subject));
    // Copilot sends one text once, and doesn't say from which of its files.
    const byText = groupBy(files, (file) => readText(subject, file).trim());
    return [...byText.values()].flatMap((same) => (same.length === 1 ? same : []));
  },
});

function isUnscoped(file: string, subject: Subject): boolean {
  if (!/^\.github\/instructions\/.+\.instructions\.md$/.test(file)) return false;
  const { applyTo, excludeAgent } = readFrontMatter(readText(subject, file)).values;
  return applyTo === '**' && excludeAgent === undefined;
}
