import fs from 'node:fs';
import path from 'node:path';
import type { PluginSkill } from '../harness/harness.js';
import { harnesses } from '../harness/registry.js';
import { UsageError } from '../support/errors.js';
import { packagePath, resolvePath, statOf } from '../support/files.js';

export const schemaFile = 'matrix.schema.json';

/** The text of a first matrix in `folder`: the shipped starter, or one that checks a plugin's skills. */
export function starterMatrix(folder: string, plugin?: string): string {
  if (plugin === undefined) return fs.readFileSync(packagePath('matrix.yaml'), 'utf8');
  const location = resolvePath(plugin);
  if (!statOf(location)?.isDirectory()) throw new UsageError(`${plugin} is not a folder. Name the folder of a plugin.`);
  for (const harness of harnesses) {
    const skills = harness.readPlugin?.(location);
    if (skills?.length)
      return pluginMatrix(harness.name, path.relative(folder, location) || '.', path.basename(location), skills);
    if (skills) throw new UsageError(`The plugin ${plugin} has no skills to check: no skills/<name>/SKILL.md.`);
  }
  throw new UsageError(`${plugin} is not a plugin: it has neither a manifest nor a skills folder.`);
}

const quote = (value: string): string => JSON.stringify(value);
const list = (skills: PluginSkill[]): string => `[${skills.map(({ name }) => quote(name)).join(', ')}]`;

function pluginMatrix(harness: string, location: string, title: string, skills: PluginSkill[]): string {
  const offered = skills.filter((skill) => skill.offered);
  const hidden = skills.filter((skill) => !skill.offered);
  const descriptions = offered.flatMap(({ name, description }) => {
    // Listings differ in how they fold white space, escape markup and cut, so the opening words stand for the whole.
    const opening = description
      ?.trim()
      .split(/\s\s|[\n\t<>]/)[0]
      ?.replace(/^(.{60}\S{0,40}).*/su, '$1');
    return opening ? `      ${quote(`skills.description.${name}`)}: {includes: ${quote(opening)}}\n` : [];
  });
  return `# yaml-language-server: $schema=${schemaFile}
# \`probe run\` checks this on the real harness, with no key. \`probe nightly\` checks each new release.
title: ${quote(`The skills of ${title}`)}
harness: ${harness}
versions: [latest]
rows:
  loaded:
    plugins: [${quote(location)}]
    expect:
      plugins.errors: []
      # The harness knows each skill that a user may invoke,
      skills.registered: {includes: ${list(skills.filter((skill) => skill.registered))}}
      # the model is told of each that it may call,
      skills.offered: {includes: ${list(offered)}${hidden.length > 0 ? `, excludes: ${list(hidden)}` : ''}}
      # and each of those keeps its description.
      skills.described: {includes: ${list(offered)}}
${descriptions.join('')}  control:
    note: Without the plugin its skills are absent, so the row above could have failed.
    expect:
      skills.offered: {excludes: ${list(skills)}}
`;
}
