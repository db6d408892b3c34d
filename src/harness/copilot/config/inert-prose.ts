import { filterMap } from '../../../support/json.js';
import { readFrontMatter } from '../../shared/prose/front-matter.js';
import { folderServedBy } from './instructions.js';
import type { CopilotSurvey } from './survey.js';

// Front matter can name servers and hooks, which start with their agent. So where calls are made without consent, the
// only Markdown is what probe writes here.

/** The keys that say what an agent may do or which files instructions are for, and start nothing. */
const harmlessKey =
  /^(name|description|tools|infer|disable-model-invocation|user-invocable|applyTo|paths|excludeAgent)$/;

function frontMatterOf(text: string): string {
  const kept = Object.entries(filterMap(readFrontMatter(text).values, (key) => harmlessKey.test(key)));
  return `---\n${kept.map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`).join('')}---\n`;
}

const inertInstructions = (text = ''): string =>
  /^\s*---/.test(text) ? frontMatterOf(text) + text.replace(/^\s*---.*?\n---/s, '') : text;

/** File -> inert text. It covers the agents, and the instructions, whose imports can give the model a file. */
export function inertProse({ definitions, instructions, imports, texts }: CopilotSurvey): Record<string, string> {
  const read = [
    ...instructions.flatMap(({ file }) => (folderServedBy(file) === undefined ? [] : file)),
    ...imports.flatMap(({ arriving }) => (arriving && /\.md$/i.test(arriving) ? arriving : [])),
  ];
  return Object.fromEntries([
    ...read.map((file) => [file, inertInstructions(texts.get(file))]),
    ...definitions
      .filter(({ kind }) => kind === 'agent')
      .map(({ file, text }) => [file, `${frontMatterOf(text)}Do as asked.\n`]),
  ]);
}
