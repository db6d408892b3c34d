import { filterMap, type JsonObject } from '../../../../support/json.js';
import { readFrontMatter } from '../../../shared/prose/front-matter.js';
import { agentsIn } from '../definitions.js';
import { isInstructions } from '../instructions.js';
import type { ClaudeSurvey } from '../survey.js';

// Front matter can name hooks, servers and skills, which start with their agent. So where calls are made without
// consent, the only Markdown is what probe writes here.

export const markdown = /\.md$/i;

/** The keys that decide what an agent may do, and start nothing. */
const agentKeys = ['name', 'description', 'tools', 'disallowedTools', 'permissionMode', 'model', 'maxTurns'];

const frontMatterOf = (values: JsonObject, keys: string[]): string => {
  const kept = Object.entries(filterMap(values, (key) => keys.includes(key)));
  // Claude Code ends front matter at any three hyphens.
  const lines = kept.map(([key, value]) => `${key}: ${JSON.stringify(value).replace(/-(?=--)/g, '\\u002d')}\n`);
  return `---\n${lines.join('')}---\n`;
};

/** File -> text, for the agents and for the instructions, whose imports can give the model a file. */
export function inertProse({ definitions, files, imports, texts }: ClaudeSurvey): Record<string, string> {
  const instructions = [...files.filter(isInstructions), ...imports.flatMap(({ arriving }) => arriving ?? [])];
  return Object.fromEntries([
    ...instructions.filter((file) => markdown.test(file)).map((file) => [file, inertInstructions(texts.get(file))]),
    ...agentsIn(definitions).map(({ file, values }) => [file, `${frontMatterOf(values, agentKeys)}Do as asked.\n`]),
  ]);
}

function inertInstructions(text = ''): string {
  if (!/^\s*---/.test(text)) return text;
  return frontMatterOf(readFrontMatter(text).values, ['paths']) + text.replace(/^\s*---.*?\n---/s, '');
}
